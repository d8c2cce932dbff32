/** Operands for a probe, and what the row's `run` makes of them. Both are images of the arena. */
import { joinLanes } from '../../src/compiler/codegen/lanes';
import type { Reg } from '../../src/compiler/codegen/registers';
import type { Cpu, RegisterSpec } from '../../src/compiler/codegen/row';
import type { Target } from '../../src/compiler/codegen/target';
import { floatFromNumber, formatShapes, wrap } from '../../src/compiler/ir/arithmetic';
import type { Random } from '../support/random';
import { type Adapter, ARENA, LABEL_ADDRESS, layout, TARGET_ADDRESS } from './adapter';
import { type Probe, slotAt, slotOf } from './probe';

const BLOCK = layout.registerBytes;
const BLOCKS_OF_A_STYLE = 48;

export function readBits(image: Buffer, offset: number, bytes: number): bigint {
  return BigInt(
    `0x${Buffer.from(image.subarray(offset, offset + bytes))
      .reverse()
      .toString('hex')}`,
  );
}

export function bytesOf(value: bigint, bytes: number): Buffer {
  return Buffer.from(
    wrap(bytes * 8, value)
      .toString(16)
      .padStart(2 * bytes, '0'),
    'hex',
  ).reverse();
}

/** Blocks of 64 bytes, in styles: noise, extreme or small integers of each width, and awkward or plain floats. */
export function makeStyles(random: Random): Buffer[][] {
  const lanesOf = (width: number, lane: () => bigint): Buffer[] =>
    Array.from({ length: BLOCKS_OF_A_STYLE }, () =>
      bytesOf(joinLanes(Array.from({ length: (8 * BLOCK) / width }, lane), width), BLOCK),
    );
  const integers = [8, 16, 32, 64].flatMap((width) => [
    lanesOf(width, () => random.extremeInt(width)),
    lanesOf(width, () => BigInt(random.int(-1, width))),
  ]);
  const floats = (['float', 'double'] as const).flatMap((format) => {
    const { width, infinity, defaultNaN, signBit } = formatShapes[format];
    const specials = [infinity, defaultNaN, defaultNaN + 5n, infinity + 1n, 1n, infinity - 1n];
    const special = (): bigint => random.pick(specials) | random.pick([0n, signBit]);
    return [
      lanesOf(width, () => (random.chance(0.3) ? special() : floatFromNumber(format, random.awkwardNumber()))),
      lanesOf(width, () => floatFromNumber(format, random.int(-4000, 4000) / 7)),
    ];
  });
  return [lanesOf(64, () => random.bits(64)), ...integers, ...floats];
}

export function makeSample(probe: Probe, adapter: Adapter, style: Buffer[], noise: Buffer[], random: Random): Buffer {
  const { row, quirks, registers, slots, immediates, addresses } = probe;
  const blockCount = Math.max(row.effect ? layout.bytes : 0, slotAt(probe, slots.length)) / BLOCK;
  const slotBytes = probe.wideSlotBytes ?? BLOCK;
  // Now and then all operands are equal, which compares care about.
  const same = random.chance(0.1) ? random.pick(style) : undefined;
  const image = Buffer.concat(
    Array.from({ length: blockCount }, () => same ?? random.pick(random.chance(0.9) ? style : noise)),
  );
  image.fill(0, 0, layout.registers).writeUInt32LE(Number(random.bits(32) & BigInt(adapter.flagBits)), layout.flags);

  const values: Record<string, bigint> = {};
  for (const [name, { scale = 0 }] of Object.entries(addresses)) {
    values[`${name}.index`] = BigInt(random.int(-8, 8));
    values[`${name}.base`] = TARGET_ADDRESS - values[`${name}.index`] * BigInt(scale);
  }
  for (const name of quirks.holdsLabel ?? []) values[name] = LABEL_ADDRESS;
  if (quirks.adjust) {
    for (const [name, reg] of Object.entries(registers))
      values[name] ??= readBits(image, slotOf(probe, reg), slotBytes);
    quirks.adjust({ values, immediates, random });
  }
  // Defs are named first, so a use that shares a def's register has the last word.
  const inOrder = Object.keys(registers).sort(
    (a, b) => Number(row.operands[b]?.role === 'def') - Number(row.operands[a]?.role === 'def'),
  );
  for (const name of inOrder)
    if (name in values) bytesOf(values[name], slotBytes).copy(image, slotOf(probe, registers[name]));
  return image;
}

class Trap extends Error {}

/** A register's place in the arena, or that of the part which an operand's class covers. */
export function placeOf(probe: Probe, target: Target, vscale: number, reg: Reg, spec?: RegisterSpec) {
  const { bytes, scalable, offset = 0 } = spec?.class ?? probe.groups.get(reg) ?? target.classOfPhysical(reg);
  return { at: slotOf(probe, reg) + offset, bytes: bytes * (scalable ? vscale : 1) };
}

/** The arena after `run`, or undefined if it traps or strays outside the memory. */
export function simulate(probe: Probe, sample: Buffer, target: Target, vscale: number): Buffer | undefined {
  const { row, registers, slots, immediates, addresses } = probe;
  const image = Buffer.from(sample);
  const inMemory = (address: bigint, bytes: number): number => {
    if (!row.effect) throw new Error(`${row.asm} touches memory, but declares no effect`);
    const offset = Number(address) - ARENA;
    return offset >= layout.memory && offset + bytes <= layout.bytes ? offset : cpu.trap('stray');
  };
  const whole = (reg: Reg) => {
    if (!slots.includes(reg)) throw new Error(`${row.asm} uses register ${reg}, which is not among its implicit ones`);
    return placeOf(probe, target, vscale, reg);
  };
  const jump = (): void => void image.writeUInt32LE(1, layout.jumped);
  const jumpTo = (address: bigint): void => (address === LABEL_ADDRESS ? jump() : cpu.trap('stray'));
  const cpu: Cpu = {
    flags: image.readUInt32LE(layout.flags),
    vscale,
    load: (address, bytes) => readBits(image, inMemory(address, bytes), bytes),
    store: (address, bytes, value) => void bytesOf(value, bytes).copy(image, inMemory(address, bytes)),
    read: (reg) => readBits(image, whole(reg).at, whole(reg).bytes),
    write: (reg, value) => void bytesOf(value, whole(reg).bytes).copy(image, whole(reg).at),
    jump: jumpTo,
    call: jumpTo,
    return: jump,
    trap(reason) {
      throw new Trap(reason);
    },
  };

  const inputs: Record<string, bigint> = { ...immediates };
  for (const [name, spec] of Object.entries(row.operands)) {
    if (spec.role === 'use') inputs[name] = cpu.read(registers[name]) >> BigInt(8 * (spec.class.offset ?? 0));
    if (spec.role === 'label' || spec.role === 'symbol')
      inputs[name] = row.control && !probe.quirks.isThreadLocal ? LABEL_ADDRESS : TARGET_ADDRESS;
    if (spec.role !== 'address') continue;
    const [base, index] = ['base', 'index']
      .map((part) => registers[`${name}.${part}`])
      .map((reg) => (reg === undefined ? 0n : cpu.read(reg)));
    const { scale = 1, offset = 0, symbol } = addresses[name];
    const parts = { base, index, scale: BigInt(scale), offset: BigInt(offset), symbol: symbol ? TARGET_ADDRESS : 0n };
    inputs[name] = wrap(64, spec.evaluate?.(parts, cpu) ?? base + index * parts.scale + parts.offset + parts.symbol);
  }

  try {
    const result = row.run(inputs, cpu);
    for (const name of row.names.slice(0, row.defCount)) {
      const { at, bytes } = placeOf(probe, target, vscale, registers[name], row.operands[name] as RegisterSpec);
      const value = typeof result === 'bigint' ? result : result?.[name];
      if (value === undefined) throw new Error(`${row.asm} gives no value for ${name}`);
      bytesOf(value, bytes).copy(image, at);
    }
  } catch (error) {
    if (error instanceof Trap) return undefined;
    throw error;
  }
  image.writeUInt32LE(cpu.flags >>> 0, layout.flags);
  return image;
}
