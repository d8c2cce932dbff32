/** A probe is one row with its registers and immediates chosen, wrapped in a function. */
import { InstructionPrinter } from '../../src/compiler/codegen/emit/instructions';
import { address, MachineBlock, MachineInstruction, type Operand } from '../../src/compiler/codegen/machine';
import { groupAt, type Reg, type RegisterClass } from '../../src/compiler/codegen/registers';
import type { Row } from '../../src/compiler/codegen/row';
import type { Target } from '../../src/compiler/codegen/target';
import type { ListingLine } from '../../src/compiler/ir/diagnostic';
import type { Random } from '../support/random';
import { type Adapter, type AddressForm, layout, type Quirks } from './adapter';

export interface Probe {
  readonly row: Row;
  readonly quirks: Quirks;
  /** By the names that `Draft` uses. */
  readonly registers: Readonly<Record<string, Reg>>;
  /** Each once, in the order of their slots. */
  readonly slots: readonly Reg[];
  readonly wideSlotBytes: number | undefined;
  /** The registers that start a group, with its class. */
  readonly groups: ReadonlyMap<Reg, RegisterClass>;
  readonly immediates: Readonly<Record<string, bigint>>;
  readonly addresses: Readonly<Record<string, AddressForm>>;
}

type Constraints = Pick<Adapter, 'reserved' | 'addressForms' | 'quirks' | 'wideSlotBytes'>;

/** Enough probes to use each example of an immediate, and each form of an address. */
export function probesFor(row: Row, adapter: Constraints, random: Random): Probe[] {
  const choices = row.specs.map((spec, index) => {
    if (spec.role === 'immediate') return spec.examples.length;
    return spec.role === 'address' ? adapter.addressForms(row, row.names[index]).length : 1;
  });
  return Array.from({ length: Math.max(1, ...choices) }, (_, variant) => probeFor(row, adapter, random, variant));
}

function probeFor(row: Row, adapter: Constraints, random: Random, variant: number): Probe {
  const quirks = adapter.quirks?.(row) ?? {};
  const implicit = quirks.implicit ?? [];
  const registers: Record<string, Reg> = Object.fromEntries(implicit.map((reg) => [reg, reg]));
  const immediates: Record<string, bigint> = {};
  const addresses: Record<string, AddressForm> = {};
  const fixed = row.specs.flatMap((spec) =>
    'fixed' in spec && spec.fixed !== undefined ? groupAt(spec.fixed, spec.class) : [],
  );
  const groups = new Map<Reg, RegisterClass>();
  const taken = new Set([...adapter.reserved, ...implicit, ...fixed]);
  const hasLongGroups = row.specs.some((spec) => 'class' in spec && spec.class.span === 8);
  const choose = (...classes: RegisterClass[]): Reg => {
    const isFree = (first: Reg) => !groupAt(first, classes[0]).some((each) => taken.has(each));
    const free = classes[0].members.filter(
      (each) => isFree(each) && classes.every(({ members }) => members.includes(each)),
    );
    // Where there are groups, single registers keep out of the way of the longest.
    const tidy = free.filter((each) => classes[0].span === 8 || each % 32 < 8);
    const reg = random.pick(hasLongGroups && tidy.length > 0 ? tidy : free);
    for (const each of groupAt(reg, classes[0])) taken.add(each);
    return reg;
  };

  // Defs come first, so a tied use finds its register chosen.
  for (const [name, spec] of Object.entries(row.operands)) {
    if (spec.role === 'immediate') immediates[name] = BigInt(spec.examples[variant % spec.examples.length]);
    if (spec.role === 'def' || spec.role === 'use') {
      const partner = row.operands[spec.tiedTo ?? name] as typeof spec;
      registers[name] ??= spec.fixed ?? partner.fixed ?? choose(spec.class, partner.class);
      if (spec.class.span) groups.set(registers[name], spec.class);
      if (spec.tiedTo) registers[spec.tiedTo] = registers[name];
    }
    if (spec.role === 'address') {
      const forms = adapter.addressForms(row, name);
      const form = forms[variant % forms.length];
      addresses[name] = form;
      if (form.base ?? !form.symbol) registers[`${name}.base`] = choose(spec.base);
      if (form.scale) registers[`${name}.index`] = choose(spec.index);
    }
  }
  const slots = [...new Set(Object.values(registers))];
  return { row, quirks, registers, slots, wideSlotBytes: adapter.wideSlotBytes, groups, immediates, addresses };
}

export function slotAt({ wideSlotBytes }: Probe, index: number): number {
  return wideSlotBytes ? layout.bytes + index * wideSlotBytes : layout.registers + index * layout.registerBytes;
}

export const slotOf = (probe: Probe, reg: Reg): number => slotAt(probe, probe.slots.indexOf(reg));

/** The instruction as the emitter would print it. */
export function spell(probe: Probe, target: Target, label: string): string[] {
  const { row, registers, immediates, addresses } = probe;
  const symbol = { kind: 'global', name: '', isFunction: false, isNear: true, align: 64 } as const;
  const operands = Object.entries(row.operands).map(([name, { role }]): Operand => {
    if (role === 'label') return new MachineBlock(0, label);
    if (role === 'symbol') return symbol;
    if (role !== 'address') return role === 'immediate' ? immediates[name] : registers[name];
    const { scale, offset, symbol: hasSymbol } = addresses[name];
    const [base, index] = [registers[`${name}.base`], registers[`${name}.index`]];
    return address({ base, index, scale, offset, symbol: hasSymbol ? symbol : undefined });
  });
  const data = probe.quirks.isThreadLocal ? 'thread_target' : 'arena_target';
  const names = {
    label: () => label,
    symbol: () => (row.control && !probe.quirks.isThreadLocal ? label : data),
    slot: String,
  };
  const lines: ListingLine[] = [];
  new InstructionPrinter(target, names).print(new MachineInstruction(row, operands), lines);
  return lines.map(({ text }) => text.trim().replace(/\s+/, ' '));
}

function probeFunction(probe: Probe, index: number, target: Target, adapter: Adapter): string[] {
  const { row, quirks, registers, slots, groups, immediates } = probe;
  const label = `jumped_${index}`;
  const spanOf = (reg: Reg): number => groups.get(reg)?.span ?? 1;
  const finish = (result: number): string[] => [
    ...(quirks.after?.(registers) ?? []),
    ...slots.flatMap((reg) => adapter.store(reg, slotOf(probe, reg), spanOf(reg))),
    ...adapter.storeFlags,
    ...adapter.leave(result),
  ];
  return [
    `probe_${index}:`,
    ...adapter.enter,
    ...adapter.loadFlags,
    ...slots.flatMap((reg) => adapter.load(reg, slotOf(probe, reg), spanOf(reg))),
    ...(quirks.before?.(registers, label, immediates) ?? []),
    ...spell(probe, target, label),
    ...finish(0),
    ...(row.control ? [`${label}:`, ...finish(1)] : []),
  ];
}

export function programFor(probes: readonly Probe[], target: Target, adapter: Adapter): string {
  return [
    target.syntax.header,
    '.text',
    probes.flatMap((probe, index) => probeFunction(probe, index, target, adapter)),
    ['.data', '.p2align 3', '.globl probes', 'probes:'],
    probes.map((_, index) => `.dc.a probe_${index}`),
    ['.section .tbss,"awT",%nobits', '.p2align 3', 'thread_target:', '.zero 64'],
    ['.section .arena,"aw",%nobits', '.globl arena', 'arena:', `.zero ${layout.target}`],
    ['arena_target:', `.zero ${layout.bytes - layout.target + layout.wideSlots}`, ''],
  ]
    .flat()
    .join('\n');
}
