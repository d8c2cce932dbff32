/** Shuffles: the machine's own permutes where a few will do, and `vperm` otherwise. */

import { loopsOf } from '../../../analysis/loops';
import { mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Selector } from '../../../codegen/rules';
import { type Mask, narrowMask } from '../../../codegen/select/shuffle-masks';
import { emitShufflePlan, type Permute, ShuffleSearch } from '../../../codegen/select/shuffle-search';
import { controlOfMask, listNativePermutes, type NativePermute, vperm } from '../rows/permute';

/** `sources` is asked only for those that are read. */
export type Shuffle = (m: Selector, mask: Mask, sources: (source: 0 | 1) => Reg) => Reg;

function permutesOf({ row, immediate, sources, mask }: NativePermute): Permute[] {
  const last = immediate === undefined ? [] : [immediate];
  if (sources === 1) return [{ mask, emit: (m, x) => m.emit(row, x, ...last) }];
  return [{ mask, emit: (m, x, y) => m.emit(row, x, y, ...last) }];
}

export function shuffler(isPower9: boolean): Shuffle {
  const search = new ShuffleSearch(() =>
    listNativePermutes()
      .filter(({ row }) => isPower9 || !row.power9)
      .flatMap(permutesOf),
  );
  return (m, mask, sources) => {
    // A control vector takes three instructions to load, but a loop pays for them only once.
    const { block } = m.node;
    const isInLoop = block !== undefined && loopsOf(m.fn).loopOf(block) !== undefined;
    const plan = search.find(mask, (lanes) => (isInLoop ? 1 : lanes <= 4 ? 3 : 2));
    if (plan) return emitShufflePlan(m, plan, sources);

    const bytes = narrowMask(mask, 16 / mask.length);
    const [a, b] = ([0, 1] as const).map((source) =>
      bytes.some((byte) => byte >> 4 === source) ? sources(source) : undefined,
    );
    return m.emit(vperm, a ?? (b as Reg), b ?? (a as Reg), m.constant(mt.v16i8, controlOfMask(bytes)));
  };
}
