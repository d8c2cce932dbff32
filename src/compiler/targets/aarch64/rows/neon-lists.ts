/** NEON instructions that name a list of neighbouring registers. Here each list starts at v0, and rules move it. */

import { joinLanes, repeatLane, splitLanes } from '../../../codegen/lanes';
import { type Cpu, def, immediate, type RegisterSpec, use } from '../../../codegen/row';
import { keysOf, range } from '../../../ir/lists';
import { type Size, sizes } from '../../arm/sizes';
import { laneOf, withLane } from '../../semantics';
import { arrangement, laneLetter, V, v, X } from '../registers';
import { booleans, family } from './family';
import { bareAddress } from './memory';
import { laneOperand } from './neon-views';

const vectorBits = [128, 64] as const;
const ORDINALS = ['first', 'second', 'third', 'fourth'];

const listOperands = (names: readonly string[], role: typeof def | typeof use): Record<string, RegisterSpec> =>
  Object.fromEntries(names.map((name, member) => [name, role(V, names.length > 1 ? { fixed: v(member) } : {})]));

const spellList = (names: readonly string[], suffix: string): string =>
  `{ ${names.map((name) => `{${name}}.${suffix}`).join(', ')} }`;

/** By whether an index past the table keeps the old byte, and by the registers in the table. */
export const tableLookup = family([booleans, [1, 2, 3, 4], vectorBits], (keeps, count, bits) => {
  const names = ORDINALS.slice(0, count);
  const lanes = arrangement(8, bits);
  return {
    asm: `${keeps ? 'tbx' : 'tbl'} {d}.${lanes}, ${spellList(names, '16b')}, {indices}.${lanes}`,
    operands: {
      ...(keeps ? { d: def(V, { tiedTo: 'old' }), old: use(V) } : { d: def(V) }),
      ...listOperands(names, use),
      indices: use(V),
    },
    doc: `Looks each byte up in a table of ${16 * count} bytes. An index past its end ${keeps ? 'leaves that byte as it was' : 'gives zero'}.`,
    lanes: 'sensitive',
    run(operands) {
      const table = names.flatMap((name) => splitLanes(operands[name], 8, 16));
      const kept = splitLanes(operands.old ?? 0n, 8, 16);
      return joinLanes(
        splitLanes(operands.indices, 8, bits / 8).map((index, byte) => table[Number(index)] ?? kept[byte]),
        8,
      );
    },
  };
});

/** How the registers' lanes lie in memory. `%` stands for the number of registers. */
const layouts = {
  row: { mnemonic: '1', load: '% neighbouring vectors', store: '% vectors side by side' },
  turns: {
    mnemonic: '%',
    load: 'structures of % members, with each member in its own register',
    store: 'structures of % members, each from its own register',
  },
  splat: { mnemonic: '%r', load: 'one structure of % members, and fills a register with each', store: undefined },
  lane: {
    mnemonic: '%',
    load: 'one structure of % members into one lane of their registers, and keeps the others',
    store: 'one lane of % registers as one structure',
  },
};
export type Layout = keyof typeof layouts;

/** By whether it loads, and whether it then steps its base register past what it moved. */
export const structure = family(
  [booleans, keysOf(layouts), [2, 3, 4], sizes, vectorBits, booleans],
  (loads, layout, count, size, bits, steps) => {
    const { mnemonic, load, store } = layouts[layout];
    const what = loads ? load : store;
    const isWhole = layout === 'row' || layout === 'turns';
    const hasNoSuchWidth = (layout === 'lane' && bits === 64) || (layout === 'turns' && bits === size);
    if (!what || hasNoSuchWidth || (steps && !isWhole)) return undefined;
    const names = ORDINALS.slice(0, count);
    const olds = names.map((name) => `${name}Before`);
    const list =
      layout === 'lane' ? `${spellList(names, laneLetter(size))}[{lane}]` : spellList(names, arrangement(size, bits));
    const total = (count * bits) / 8;
    return {
      asm: `${loads ? 'ld' : 'st'}${mnemonic.replace('%', `${count}`)} ${list}, ${steps ? '[{base}], #{step}' : '{address}'}`,
      operands: {
        ...(loads && listOperands(names, def)),
        ...(steps && { next: def(X, { tiedTo: 'base' }) }),
        ...(!loads && listOperands(names, use)),
        ...(layout === 'lane' && { ...(loads && listOperands(olds, use)), lane: laneOperand(size) }),
        ...(steps ? { base: use(X), step: immediate([total]) } : { address: bareAddress }),
      },
      doc: `${loads ? 'Loads' : 'Stores'} ${what.replace('%', `${count}`)}${steps ? ', and steps the base register afterwards' : ''}.`,
      lanes: 'sensitive',
      effect: loads ? 'load' : 'store',
      run(operands, cpu) {
        const { base, address = base, lane } = operands;
        const results: Record<string, bigint> = steps ? { next: BigInt.asUintN(64, base + BigInt(total)) } : {};
        names.forEach((name, member) => {
          const places = elementPlaces(layout, count, bits / size, member).map(
            (at) => address + BigInt((at * size) / 8),
          );
          if (loads) results[name] = loadMember(cpu, layout, size, bits, places, operands[olds[member]], lane);
          else
            places.forEach(
              (at, own) => void cpu.store(at, size / 8, laneOf(operands[name], size, lane ?? BigInt(own))),
            );
        });
        return results;
      },
    };
  },
);

/** Which elements of memory belong to one register. */
function elementPlaces(layout: Layout, count: number, lanes: number, member: number): number[] {
  if (layout === 'row') return range(lanes).map((lane) => member * lanes + lane);
  return range(layout === 'turns' ? lanes : 1).map((lane) => lane * count + member);
}

function loadMember(cpu: Cpu, layout: Layout, size: Size, bits: number, places: bigint[], old: bigint, lane: bigint) {
  const elements = places.map((at) => cpu.load(at, size / 8));
  if (layout === 'lane') return withLane(old, size, lane, elements[0]);
  return layout === 'splat' ? repeatLane(elements[0], size, bits / size) : joinLanes(elements, size);
}
