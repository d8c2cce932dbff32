/** Accesses that tell the caches something, and the instructions that wait. */

import { splitLanes } from '../../../codegen/lanes';
import { def, use } from '../../../codegen/row';
import { wrap } from '../../../ir/arithmetic';
import { GPR, RDI, XMM } from '../registers';
import { family, memory, single, suffixes, wordSizes } from './family';
import type { Encoding } from './vector-family';
import { bitsOf, classFor, encoded, encodings, only128, type VectorFamily, withEvex } from './vector-family';
import type { Twins } from './vector-integer';
import { checkAligned } from './vector-moves';

const bypassing = 'without keeping them in the cache';

function streamingStore(name: string): VectorFamily {
  return withEvex(encodings, (encoding) => {
    const bytes = bitsOf(encoding) / 8;
    return {
      ...encoded(encoding, `${name} {a}, {to}`),
      operands: { a: use(classFor(encoding)), to: memory },
      doc: `Stores ${bytes} aligned bytes ${bypassing}.`,
      lanes: 'sensitive',
      effect: 'store',
      memoryAlign: bytes,
      run: ({ a, to }, cpu) => cpu.store(checkAligned(to, bytes, cpu), bytes, wrap(8 * bytes, a)),
    };
  });
}

export const movnt: Twins = { int: streamingStore('movntdq'), float: streamingStore('movntps') };

export const movnti = family(wordSizes, (size) => ({
  asm: `movnti${suffixes[size]} {a}, {to}`,
  operands: { a: use(GPR[size]), to: memory },
  doc: `Stores ${size} bytes ${bypassing}.`,
  lanes: 'scalar',
  effect: 'store',
  run: ({ a, to }, cpu) => cpu.store(to, size, wrap(8 * size, a)),
}));

function specialLoad(name: string, how: string, isAligned: boolean): VectorFamily {
  return (isAligned ? withEvex : family)(encodings, (encoding: Encoding) => {
    const bytes = bitsOf(encoding) / 8;
    const align = isAligned ? bytes : 1;
    return {
      ...encoded(encoding, `${name} {from}, {d}`),
      operands: { d: def(classFor(encoding)), from: memory },
      doc: `Loads ${bytes} ${how}.`,
      lanes: 'sensitive',
      effect: 'load',
      memoryAlign: align,
      run: ({ from }, cpu) => cpu.load(checkAligned(from, align, cpu), bytes),
    };
  });
}

export const movntdqa = specialLoad('movntdqa', 'aligned bytes, with a hint that they are read only once', true);
export const lddqu = specialLoad('lddqu', 'bytes from any address', false);

export const maskmovdqu = family(only128, (encoding) => ({
  ...encoded(encoding, 'maskmovdqu {mask}, {a}'),
  operands: { a: use(XMM), mask: use(XMM), to: use(GPR[8], { fixed: RDI }) },
  doc: `Stores at %rdi the bytes whose sign bit is set in the mask, ${bypassing}.`,
  lanes: 'sensitive',
  effect: 'store',
  run({ a, mask, to }, cpu) {
    const signs = splitLanes(mask, 8, 16);
    splitLanes(a, 8, 16).forEach((byte, at) => {
      if (signs[at] >= 128n) cpu.store(to + BigInt(at), 1, byte);
    });
  },
}));

const cacheLevels = {
  nta: 'the nearest cache, to be used once',
  t2: 'the third-level cache',
  t1: 'the second-level cache',
  t0: 'every cache',
} as const;

/** By LLVM's locality. */
export const prefetches = Object.entries(cacheLevels).map(([level, where]) =>
  single({
    asm: `prefetch${level} {from}`,
    operands: { from: memory },
    doc: `Starts to bring a line into ${where}. It never faults.`,
    lanes: 'scalar',
    effect: 'other',
    run: () => undefined,
  }),
);

const waiting = (asm: string, doc: string) =>
  single({ asm, operands: {}, doc, lanes: 'scalar', effect: 'other', run: () => undefined });

export const sfence = waiting(
  'sfence',
  'Makes all earlier stores, streaming ones too, visible before any later store.',
);
export const lfence = waiting('lfence', 'Starts no later instruction until all earlier ones are complete.');
export const pause = waiting('pause', 'Waits for a moment, as a loop should that spins on a lock.');
