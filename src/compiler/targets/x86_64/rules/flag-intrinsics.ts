/** The intrinsics whose answer is in the flags. `conditions.ts` branches on them, or turns them into a number. */
import type { Operation } from '../../../codegen/generic/operations';
import { comiPredicates } from '../../../ir/intrinsics/machines/x86/floats';
import type { FloatPredicate } from '../../../ir/opcodes';
import type { ConditionCode } from '../rows/flags';
import type { VectorFamily } from '../rows/vector-family';
import { comi, scalarKinds, ucomi } from '../rows/vector-float';
import { pcmpstr, ptest, vtest } from '../rows/vector-tests';

export interface FlagIntrinsic {
  readonly family: VectorFamily;
  readonly bits: number;
  readonly needsAvx?: boolean;
  /** The condition that is its answer, or for a compare of floats the predicate. */
  readonly answer: { readonly code: ConditionCode } | { readonly predicate: FloatPredicate };
}

function* listFlagIntrinsics(): Generator<[string, FlagIntrinsic]> {
  for (const [ending, code] of Object.entries({ z: 'e', c: 'b', nzc: 'a' } as const)) {
    const answer = { code };
    yield [`sse41.ptest${ending}`, { family: ptest, bits: 128, answer }];
    yield [`avx.ptest${ending}.256`, { family: ptest, bits: 256, needsAvx: true, answer }];
    for (const [kind, family] of Object.entries(vtest)) {
      yield [`avx.vtest${ending}.${kind}`, { family, bits: 128, needsAvx: true, answer }];
      yield [`avx.vtest${ending}.${kind}.256`, { family, bits: 256, needsAvx: true, answer }];
    }
  }
  for (const [letter, code] of Object.entries({ a: 'a', c: 'b', o: 'o', s: 's', z: 'e' } as const)) {
    for (const [ending, families] of Object.entries(pcmpstr))
      yield [`sse42.pcmp${ending}stri${letter}128`, { family: families.i, bits: 128, answer: { code } }];
  }
  for (const [relation, predicate] of Object.entries(comiPredicates)) {
    for (const kind of scalarKinds) {
      for (const [stem, families] of Object.entries({ comi, ucomi })) {
        const name = `${kind === 'ss' ? 'sse' : 'sse2'}.${stem}${relation}.${kind}`;
        yield [name, { family: families[kind], bits: 128, answer: { predicate } }];
      }
    }
  }
}

export const flagIntrinsics: ReadonlyMap<Operation, FlagIntrinsic> = new Map(
  [...listFlagIntrinsics()].map(([name, intrinsic]) => [`intrinsic.x86.${name}`, intrinsic]),
);
