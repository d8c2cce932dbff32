/** Moves under a mask register: between registers, to and from memory, gathers and scatters. */

import { joinLanes, splitLanes } from '../../../../codegen/lanes';
import { def, immediate, use } from '../../../../codegen/row';
import { toSigned, wrap } from '../../../../ir/arithmetic';
import { range } from '../../../../ir/lists';
import { laneOf, withLane } from '../../../semantics';
import { GPR, WRITE_MASK } from '../../registers';
import { family, memory, tableOf } from '../family';
import type { MaskMode } from '../masking';
import { bitsOff, spellMask } from '../masking';
import type { ByWidth, VectorFamily } from '../vector-family';
import {
  bitsOf,
  classFor,
  encoded,
  laneLetters,
  laneWidths,
  noMemoryForm,
  onlyEvex,
  unary,
  vector,
} from '../vector-family';

export type Domain = 'int' | 'float';
type ByDomain<T> = Readonly<Record<Domain, Readonly<Record<number, T>>>>;

const floatEnding = (bits: number): string => (bits === 32 ? 'ps' : 'pd');

/** Floats have no narrow lanes. `define` is given the end of the mnemonic. */
export function byDomain<T>(
  widths: readonly number[],
  define: (bits: number, ending: string, isFloat: boolean) => T,
): ByDomain<T> {
  return {
    int: tableOf(widths, (bits) => define(bits, laneLetters[bits], false)),
    float: tableOf([32, 64], (bits) => define(bits, floatEnding(bits), true)),
  };
}

export function lanesOn(mask: bigint, lanes: number): number[] {
  return range(lanes).filter((lane) => (mask >> BigInt(lane)) & 1n);
}

const moveName = (bits: number, isFloat: boolean): string => (isFloat ? `movu${floatEnding(bits)}` : `movdqu${bits}`);

export const maskedCopy = byDomain(laneWidths, (bits, _, isFloat) =>
  vector({
    ...unary,
    ...noMemoryForm,
    name: moveName(bits, isFloat),
    doc: `Copies ${bits}-bit lanes.`,
    encodings: onlyEvex,
    evex: { lane: bits },
    lanes: 'independent',
    compute: ({ b }) => b,
  }),
);

export const blendm = byDomain(laneWidths, (bits, ending, isFloat) =>
  family(onlyEvex, (encoding) => ({
    ...encoded(encoding, `${isFloat ? '' : 'p'}blendm${ending} {b}, {a}, {d}${spellMask('merge')}`),
    operands: {
      d: def(classFor(encoding)),
      a: use(classFor(encoding)),
      b: use(classFor(encoding)),
      k: use(WRITE_MASK),
    },
    memoryBytes: bitsOf(encoding) / 8,
    doc: `Takes each ${bits}-bit lane from the first source where the mask is on, else from the second.`,
    lanes: 'sensitive',
    run: ({ a, b, k }) => b ^ ((a ^ b) & bitsOff(k, bits, bitsOf(encoding) / bits)),
  })),
);

export const maskedLoad = tableOf<MaskMode, ByDomain<VectorFamily>>(['merge', 'zero'], (mode) =>
  byDomain(laneWidths, (bits, _, isFloat) =>
    family(onlyEvex, (encoding) => ({
      ...encoded(encoding, `${moveName(bits, isFloat)} {from}, {d}${spellMask(mode)}`),
      operands: {
        d: def(classFor(encoding), mode === 'merge' ? { tiedTo: 'old' } : undefined),
        from: memory,
        ...(mode === 'merge' && { old: use(classFor(encoding)) }),
        k: use(WRITE_MASK),
      },
      doc: `Loads the ${bits}-bit lanes that are on. The others ${mode === 'merge' ? 'keep their old value' : 'become zero'}, and cannot fault.`,
      lanes: 'sensitive',
      effect: 'load',
      run: ({ from, old = 0n, k }, cpu) =>
        lanesOn(k, bitsOf(encoding) / bits).reduce(
          (loaded, lane) => withLane(loaded, bits, BigInt(lane), cpu.load(from + BigInt((lane * bits) / 8), bits / 8)),
          old,
        ),
    })),
  ),
);

/** Stores what `narrow` makes of each lane, in `to` bits. */
export function storingLanes(
  name: string,
  doc: string,
  from: number,
  to: number,
  narrow = (lane: bigint) => lane,
): VectorFamily {
  return family(onlyEvex, (encoding) => ({
    ...encoded(encoding, `${name} {a}, {to}${spellMask('merge')}`),
    operands: { a: use(classFor(encoding)), to: memory, k: use(WRITE_MASK) },
    doc,
    lanes: 'sensitive',
    effect: 'store',
    run({ a, to: start, k }, cpu) {
      for (const lane of lanesOn(k, bitsOf(encoding) / from))
        cpu.store(start + BigInt((lane * to) / 8), to / 8, wrap(to, narrow(laneOf(a, from, BigInt(lane)))));
    },
  }));
}

export const maskedStore = byDomain(laneWidths, (bits, _, isFloat) =>
  storingLanes(moveName(bits, isFloat), `Stores the ${bits}-bit lanes that are on.`, bits, bits),
);

/** Last, by the width of the indices. Both clear their mask as they go. */
function scattered(isStore: boolean): ByDomain<ByWidth> {
  return byDomain([32, 64], (bits, ending, isFloat) =>
    tableOf([32, 64], (indexBits) =>
      family(onlyEvex, (encoding) => {
        const lanes = bitsOf(encoding) / Math.max(bits, indexBits);
        const [values, indices] = [bits, indexBits].map((width) => classFor(encoding, lanes * width));
        const name = `${isFloat ? '' : 'p'}${isStore ? 'scatter' : 'gather'}${laneLetters[indexBits]}${ending}`;
        const place = '({base},{indices},{scale})';
        return {
          ...encoded(encoding, `${name} ${isStore ? `{a}, ${place}` : `${place}, {d}`} {{pending}}`),
          operands: {
            // A gather faults if its destination is the register of its indices.
            ...(!isStore && { d: def(values, { early: true, tiedTo: 'a' }) }),
            pending: def(WRITE_MASK, { tiedTo: 'k' }),
            a: use(values),
            base: use(GPR[8]),
            indices: use(indices),
            scale: immediate([1, 2, 4, 8]),
            k: use(WRITE_MASK),
          },
          doc: `${isStore ? 'Stores' : 'Loads'} each ${bits}-bit lane that is on ${isStore ? 'to' : 'from'} its own address: the base plus a scaled index.`,
          lanes: 'sensitive',
          effect: isStore ? 'store' : 'load',
          run({ a, base, indices, scale, k }, cpu) {
            let d = wrap(lanes * bits, a);
            for (const lane of lanesOn(k, lanes).map(BigInt)) {
              const at = wrap(64, base + toSigned(indexBits, laneOf(indices, indexBits, lane)) * scale);
              if (isStore) cpu.store(at, bits / 8, laneOf(a, bits, lane));
              else d = withLane(d, bits, lane, cpu.load(at, bits / 8));
            }
            return { d, pending: 0n };
          },
        };
      }),
    ),
  );
}

export const gatherByMask = scattered(false);
export const scatterByMask = scattered(true);

/** `sourceOf` gives the lane that one of the result takes, if any, from the list of those that are on. */
function packing(stem: string, doc: string, sourceOf: (lane: number, on: readonly number[]) => number | undefined) {
  return tableOf<MaskMode, ByDomain<VectorFamily>>(['merge', 'zero'], (mode) =>
    byDomain([32, 64], (bits, ending, isFloat) =>
      family(onlyEvex, (encoding) => ({
        ...encoded(encoding, `${isFloat ? '' : 'p'}${stem}${ending} {a}, {d}${spellMask(mode)}`),
        operands: {
          d: def(classFor(encoding), mode === 'merge' ? { tiedTo: 'old' } : undefined),
          a: use(classFor(encoding)),
          ...(mode === 'merge' && { old: use(classFor(encoding)) }),
          k: use(WRITE_MASK),
        },
        doc: `${doc.replace('lanes', `${bits}-bit lanes`)} The others ${mode === 'merge' ? 'keep their old value' : 'become zero'}.`,
        lanes: 'sensitive',
        sample: { k: 0x6cb6n },
        run({ a, old = 0n, k }) {
          const count = bitsOf(encoding) / bits;
          const [sources, on] = [splitLanes(a, bits, count), lanesOn(k, count)];
          return joinLanes(
            splitLanes(old, bits, count).map((kept, lane) => sources[sourceOf(lane, on) ?? -1] ?? kept),
            bits,
          );
        },
      })),
    ),
  );
}

export const compress = packing(
  'compress',
  'Packs the lanes that are on into the lowest ones.',
  (lane, on) => on[lane],
);
export const expand = packing('expand', 'Spreads the lowest lanes over those that are on.', (lane, on) =>
  on.indexOf(lane),
);
