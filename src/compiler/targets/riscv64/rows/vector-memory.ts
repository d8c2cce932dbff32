import type { Family } from '../../../codegen/catalogue';
import { splitLanes } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, use } from '../../../codegen/row';
import { allOnes, wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { laneOf } from '../../semantics';
import { GPR, GROUP, groupSizes, MASK, V0 } from '../registers';
import type { RiscvRow } from './catalogue';
import { family, pointer, pooled } from './catalogue';
import { arranged, decode, lengthOf, registersIn, settingOperands } from './settings';
import type { Policy } from './vector-family';
import { laneWidths, maskOperand, policies, policyDocs, written } from './vector-family';

/** Vector loads and stores. Each names the width of its lanes, or of its indices, so it needs only their number set. */

type Inputs = Readonly<Record<string, bigint>>;
const spans: readonly number[] = groupSizes;

/** Side by side; the same, but stopping at a fault; a register's number of bytes apart; or each at its own offset. */
export type Pattern = 'unit' | 'first' | 'strided' | 'indexed';

const patternDocs: Readonly<Record<Pattern, string>> = {
  unit: '',
  first:
    ' It stops early at any lane but the first that would fault, and lowers the count of lanes to those that it read.',
  strided: ' They lie a given number of bytes apart.',
  indexed: ' Each lies at its own unsigned offset from the base.',
};

/** For an indexed access `bits` is the width of the offsets, and `indexSpan` the size of their group. */
function accessOf(pattern: Pattern, bits: number, span: number, indexSpan: number) {
  const isIndexed = pattern === 'indexed';
  const widths = isIndexed
    ? laneWidths.filter((width) => registersIn((span * bits) / width) === indexSpan && (span * bits) / width <= 8)
    : [bits];
  const steps: Record<Pattern, (inputs: Inputs, lane: bigint) => bigint> = {
    unit: (_, lane) => lane * BigInt(bits / 8),
    first: (_, lane) => lane * BigInt(bits / 8),
    strided: ({ step }, lane) => lane * step,
    indexed: ({ step }, lane) => laneOf(step, bits, lane),
  };
  return {
    exists: isIndexed ? widths.length > 0 || (span === 1 && indexSpan === 1) : indexSpan === 1,
    place: pattern === 'unit' || pattern === 'first' ? '{at}' : '{at}, {step}',
    operands: {
      at: pointer,
      ...(pattern === 'strided' && { step: use(GPR) }),
      ...(isIndexed && { step: use(GROUP[indexSpan]) }),
    },
    settings: settingOperands(span, widths),
    needs: isIndexed ? ('all' as const) : ('ratio' as const),
    laneBitsIn: ({ t }: Inputs): number => (isIndexed ? decode(t).laneBits : bits),
    addressOf: (inputs: Inputs, lane: number): bigint => wrap(64, inputs.at + steps[pattern](inputs, BigInt(lane))),
  };
}

const patterns: readonly Pattern[] = ['unit', 'first', 'strided', 'indexed'];
const stems = { unit: 'e', first: 'e', strided: 'se' } as const;

/** A machine may stop anywhere. This one stops where it cannot read. */
function readableLanes(length: number, read: (lane: number) => bigint): number {
  const isReadable = (lane: number): boolean => {
    try {
      read(lane);
      return true;
    } catch {
      return false;
    }
  };
  return range(length).find((lane) => lane > 0 && !isReadable(lane)) ?? length;
}

export const loadLanes: Family<[Pattern, number, number, number, Policy], RiscvRow> = family(
  [patterns, laneWidths, spans, spans, policies],
  (pattern, bits, span, indexSpan, policy) => {
    const { exists, place, operands, settings, needs, laneBitsIn, addressOf } = accessOf(
      pattern,
      bits,
      span,
      indexSpan,
    );
    const stopsEarly = pattern === 'first';
    if (!exists || (stopsEarly && policy === 'kept')) return undefined;
    const name = `vl${pattern === 'indexed' ? 'uxei' : stems[pattern]}${bits}${stopsEarly ? 'ff' : ''}.v`;
    return {
      asm: `${name} {d}, ${place}${policy === 'masked' ? ', v0.t' : ''}${stopsEarly ? '\ncsrr {count}, vl' : ''}`,
      operands: {
        d: def(GROUP[span], { tiedTo: policy === 'free' ? undefined : 'old', early: pattern === 'indexed' }),
        ...(stopsEarly && { count: def(GPR) }),
        ...operands,
        ...(policy !== 'free' && { old: use(GROUP[span]) }),
        ...(policy === 'masked' && maskOperand),
        ...settings,
      },
      doc: `Loads ${pattern === 'indexed' ? '' : `${bits}-bit `}lanes.${patternDocs[pattern]}${policyDocs[policy]}`,
      lanes: 'sensitive',
      effect: 'load',
      needs,
      ...arranged((name, width) => (name === 'step' ? bits : width)),
      keepsLanes: policy !== 'free',
      lanewise: ['step', 'k'],
      withPolicy: (other) => loadLanes.find(pattern, bits, span, indexSpan, other),
      run(inputs, cpu) {
        const [laneBits, mask] = [laneBitsIn(inputs), inputs.k ?? -1n];
        const read = (lane: number): bigint =>
          laneOf(mask, 1, BigInt(lane)) ? cpu.load(addressOf(inputs, lane), laneBits / 8) : 0n;
        const length = stopsEarly ? readableLanes(lengthOf(inputs, cpu), read) : lengthOf(inputs, cpu);
        const d = written(inputs.old ?? -1n, laneBits, length, mask, read, 64 * span * cpu.vscale);
        return { d, count: BigInt(length) };
      },
    };
  },
);

export const storeLanes = family(
  [patterns, laneWidths, spans, spans, [false, true]],
  (pattern, bits, span, indexSpan, isMasked) => {
    const { exists, place, operands, settings, needs, laneBitsIn, addressOf } = accessOf(
      pattern,
      bits,
      span,
      indexSpan,
    );
    if (!exists || pattern === 'first') return undefined;
    return {
      asm: `vs${pattern === 'indexed' ? 'oxei' : stems[pattern]}${bits}.v {a}, ${place}${isMasked ? ', v0.t' : ''}`,
      operands: { a: use(GROUP[span]), ...operands, ...(isMasked && maskOperand), ...settings },
      doc: `Stores ${pattern === 'indexed' ? '' : `${bits}-bit `}lanes${isMasked ? ', those that are on in v0' : ''}.${patternDocs[pattern]}`,
      lanes: 'sensitive',
      effect: 'store',
      needs,
      ...arranged((name, width) => (name === 'step' ? bits : width)),
      lanewise: ['a', 'step', 'k'],
      run(inputs, cpu) {
        const laneBits = laneBitsIn(inputs);
        splitLanes(inputs.a, laneBits, lengthOf(inputs, cpu)).forEach((value, lane) => {
          if (laneOf(inputs.k ?? -1n, 1, BigInt(lane))) cpu.store(addressOf(inputs, lane), laneBits / 8, value);
        });
      },
    };
  },
);

export const loadPooledLanes = family([laneWidths, spans], (bits, span) => {
  const { operands, run } = loadLanes('unit', bits, span, 1, 'free');
  return {
    asm: `lla t6, {at}\nvle${bits}.v {d}, (t6)`,
    operands: { ...operands, at: pooled },
    doc: `Loads a constant with ${bits}-bit lanes.`,
    lanes: 'sensitive',
    effect: 'load',
    needs: 'ratio',
    ...arranged(),
    run,
  };
});

/** The fields are in groups that follow each other, which the allocator cannot choose. So they are always these. */
const FIRST_FIELD = V0 + 24;

export const segments = family(
  [[false, true], range(7).map((extra) => 2 + extra), laneWidths, spans],
  (isStore, count, bits, span) => {
    if (count * span > 8) return undefined;
    const names = range(count).map((field) => `f${field}`);
    const fields = Object.fromEntries(
      names.map((name, field) => [name, (isStore ? use : def)(GROUP[span], { fixed: FIRST_FIELD + field * span })]),
    );
    return {
      asm: `v${isStore ? 's' : 'l'}seg${count}e${bits}.v {f0}, {at}`,
      operands: { ...fields, at: pointer, ...settingOperands(span, [bits]) },
      doc: `${isStore ? 'Stores' : 'Loads'} records of ${count} ${bits}-bit fields, each field ${isStore ? 'from' : 'to'} a register group of its own.`,
      lanes: 'sensitive',
      effect: isStore ? 'store' : 'load',
      needs: 'ratio',
      ...arranged(),
      lanewise: names,
      run(inputs, cpu) {
        const length = lengthOf(inputs, cpu);
        const addressOf = (field: number, lane: number): bigint =>
          inputs.at + BigInt(((lane * count + field) * bits) / 8);
        const move = (name: string, field: number): bigint =>
          written(
            -1n,
            bits,
            length,
            -1n,
            (lane) => {
              if (!isStore) return cpu.load(addressOf(field, lane), bits / 8);
              cpu.store(addressOf(field, lane), bits / 8, laneOf(inputs[name], bits, BigInt(lane)));
              return undefined;
            },
            64 * span * cpu.vscale,
          );
        return Object.fromEntries(names.map((name, field) => [name, move(name, field)]));
      },
    };
  },
);

const wholeClass = (span: number): RegisterClass => (span === 1 ? MASK : GROUP[span]);

export const loadGroup = family([spans], (span) => ({
  asm: `vl${span}r.v {d}, {at}`,
  operands: { d: def(wholeClass(span)), at: pointer },
  doc: `Loads ${span === 1 ? 'a whole register' : `${span} whole registers`}, whatever the settings.`,
  lanes: 'sensitive',
  effect: 'load',
  run: ({ at }, cpu) => cpu.load(at, 8 * span * cpu.vscale),
}));

export const storeGroup = family([spans], (span) => ({
  asm: `vs${span}r.v {a}, {at}`,
  operands: { a: use(wholeClass(span)), at: pointer },
  doc: `Stores ${span === 1 ? 'a whole register' : `${span} whole registers`}, whatever the settings.`,
  lanes: 'sensitive',
  effect: 'store',
  run: ({ a, at }, cpu) => cpu.store(at, 8 * span * cpu.vscale, a),
}));

export const moveMask = family([[false, true]], (isStore) => ({
  asm: `v${isStore ? 's' : 'l'}m.v {m}, {at}`,
  operands: { m: (isStore ? use : def)(MASK), at: pointer, ...settingOperands(1, [8]) },
  doc: `${isStore ? 'Stores' : 'Loads'} a mask, eight lanes to a byte.`,
  lanes: 'sensitive',
  effect: isStore ? 'store' : 'load',
  needs: 'ratio',
  ...arranged(),
  run(inputs, cpu) {
    const bytes = Math.ceil(lengthOf(inputs, cpu) / 8);
    return isStore
      ? cpu.store(inputs.at, bytes, wrap(8 * bytes, inputs.m))
      : cpu.load(inputs.at, bytes) | ~allOnes(8 * bytes);
  },
}));
