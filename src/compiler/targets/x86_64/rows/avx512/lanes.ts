import { joinLanes, mapLanes, repeatLane, splitLanes } from '../../../../codegen/lanes';
import { saturate, toSigned } from '../../../../ir/arithmetic';
import { laneOf, withLane } from '../../../semantics';
import { GPR } from '../../registers';
import { tableOf } from '../family';
import type { ByWidth } from '../vector-family';
import { binary, laneLetters, laneWidths, noMemoryForm, onlyEvex, unary, vector, wideEvex } from '../vector-family';
import { permuting, vpermd } from '../vector-shuffle';
import { byDomain, storingLanes } from './accesses';

/** AVX-512's instructions that move lanes, or change their width. */

const moving = { encodings: onlyEvex, lanes: 'sensitive' } as const;

/** One source, and a vector of indices. */
export const vperm = byDomain([16, 32, 64], (bits, ending, isFloat) => {
  if (bits === 32) return isFloat ? vpermd.float : vpermd.int;
  return vector({ ...permuting(bits), ...moving, name: `perm${ending}`, encodings: bits === 16 ? onlyEvex : wideEvex });
});

function fromTwoTables(stem: string, table: 'a' | 'c', indices: 'a' | 'c', overwritten: string) {
  return byDomain([16, 32, 64], (bits, ending) =>
    vector({
      ...binary,
      ...moving,
      c: 'full',
      accumulates: true,
      name: stem + ending,
      doc: `Picks ${bits}-bit lanes from anywhere in two vectors, by a third of indices. It overwrites ${overwritten}.`,
      evex: { lane: bits },
      compute(inputs, total) {
        const both = joinLanes([inputs[table], inputs.b], total);
        const pick = (index: bigint) => laneOf(both, bits, index % BigInt((2 * total) / bits));
        return mapLanes({ bits, signed: false }, total, [inputs[indices]], pick);
      },
    }),
  );
}

/** [low table, indices, high table], and [indices, low table, high table]. */
export const vpermt2 = fromTwoTables('permt2', 'a', 'c', 'the first of the two');
export const vpermi2 = fromTwoTables('permi2', 'c', 'a', 'the indices');

export const valign: ByWidth = tableOf([32, 64], (bits) =>
  vector({
    ...binary,
    ...moving,
    name: `align${laneLetters[bits]}`,
    i: [1, 3, 14],
    doc: `Joins two vectors, and takes one that starts so many ${bits}-bit lanes into the first source.`,
    evex: { lane: bits },
    compute: ({ a, b, i }, total) => joinLanes([b, a], total) >> ((i * BigInt(bits)) % BigInt(total)),
  }),
);

const letterOf = (isFloat: boolean): string => (isFloat ? 'f' : 'i');

export const shuffleQuarters = byDomain([32, 64], (bits, _, isFloat) =>
  vector({
    ...binary,
    ...moving,
    encodings: ['evex512'],
    name: `shuf${letterOf(isFloat)}${bits}x${128 / bits}`,
    i: [0x1b, 0x44, 0xee, 0x8d],
    doc: 'Picks two 128-bit quarters of the second source and then two of the first, by two bits of the immediate each.',
    evex: { lane: bits },
    compute: ({ a, b, i }) =>
      joinLanes(
        [a, a, b, b].map((source, at) => laneOf(source, 128, laneOf(i, 2, BigInt(at)))),
        128,
      ),
  }),
);

const halves = { ...moving, encodings: ['evex512'], i: [0, 1] } as const;

export const vinsert256 = byDomain([32, 64], (bits, _, isFloat) =>
  vector({
    ...binary,
    ...halves,
    b: 1 / 2,
    name: `insert${letterOf(isFloat)}${bits}x${256 / bits}`,
    doc: 'Replaces one 256-bit half of a vector.',
    evex: { lane: bits },
    compute: ({ a, b, i }) => withLane(a, 256, i, b),
  }),
);

export const vextract256 = byDomain([32, 64], (bits, _, isFloat) =>
  vector({
    ...unary,
    ...halves,
    ...noMemoryForm,
    d: 1 / 2,
    name: `extract${letterOf(isFloat)}${bits}x${256 / bits}`,
    doc: 'Copies out one 256-bit half of a vector.',
    evex: { lane: bits },
    compute: ({ b, i }) => laneOf(b, 256, i),
  }),
);

export const broadcastGeneral: ByWidth = tableOf(laneWidths, (bits) =>
  vector({
    ...moving,
    ...noMemoryForm,
    name: `pbroadcast${laneLetters[bits]}`,
    d: 'full',
    b: GPR[bits === 64 ? 8 : 4],
    doc: `Copies the low ${bits} bits of a general register to every lane.`,
    evex: { lane: bits },
    compute: ({ b }, total) => repeatLane(b, bits, total / bits),
  }),
);

const narrowings = {
  '': ['Truncates', (lane: bigint) => lane],
  s: ['Saturates signed', (lane: bigint, from: number, to: number) => saturate(to, toSigned(from, lane), true)],
  us: ['Saturates unsigned', (lane: bigint, _: number, to: number) => saturate(to, lane, false)],
} as const;
export type Narrowing = keyof typeof narrowings;

/** By what becomes of a lane that does not fit, by the width of the source's lanes, and then of the result's. */
export const pmov = tableOf(Object.keys(narrowings) as Narrowing[], (kind) =>
  tableOf(laneWidths.slice(1) as number[], (from) =>
    tableOf(laneWidths.filter((to) => to < from) as number[], (to) => {
      const [verb, narrow] = narrowings[kind];
      const name = `pmov${kind}${laneLetters[from]}${laneLetters[to]}`;
      const doc = `${verb} ${from}-bit lanes to ${to} bits`;
      return {
        register: vector({
          ...unary,
          ...moving,
          ...noMemoryForm,
          d: to / from,
          name,
          doc: `${doc}.`,
          evex: { lane: to, lanes: (total) => total / from },
          compute: ({ b }, total) =>
            joinLanes(
              splitLanes(b, from, total / from).map((lane) => narrow(lane, from, to)),
              to,
            ),
        }),
        store: storingLanes(name, `${doc}, and stores those that are on.`, from, to, (lane) => narrow(lane, from, to)),
      };
    }),
  ),
);
