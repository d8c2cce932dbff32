/** Copies of a nest's body that share its loops and branches. In each block, one copy runs after the other. */
import { accessedType } from '../../analysis/aliasing';
import { hintsOf, setHints, withAbreast } from '../../analysis/loop-hints';
import type { NestAccess, NestDependence } from '../../analysis/nest';
import type { Builder } from '../../ir/builder';
import { intConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import { appended, range } from '../../ir/lists';
import { Flag } from '../../ir/opcodes';
import { i64 } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Sample } from '../capabilities';
import { anchorOf } from '../loops';
import { advanced, Bypass } from '../nests/bypass';
import { Copies } from '../nests/copies';
import { Divergence } from '../nests/divergence';
import type { RunTimeTests } from '../nests/run-time-tests';
import type { NestShape } from '../nests/shape';
import { isHint } from '../vectorize/analyse/instructions';

export const JAM_DISABLE = 'unroll_and_jam.disable';

export interface Sharing {
  readonly divergence: Divergence;
  /** Accesses of one element that all the copies use, and nothing else in their block. It stays in a register. */
  readonly cells: ReadonlyMap<Instruction, readonly NestAccess[]>;
}

export function findSharing(shape: NestShape, dependences: readonly NestDependence[]): Sharing {
  const ends = dependences.flatMap(({ source, sink }) => [source.instruction, sink.instruction]);
  const stores = shape.nest.accesses.filter(({ isWrite }) => isWrite);
  const divergence = new Divergence(shape, [...ends, ...stores.map(({ instruction }) => instruction)]);
  const close = dependences.filter(
    ({ source, sink, distances }) =>
      source.block === sink.block && distances.slice(1).every(({ min, max }) => min <= 0 && max >= 0),
  );
  const cells = new Map<Instruction, readonly NestAccess[]>();
  for (const store of stores.filter(({ pointer, block }) => !divergence.isVarying(pointer, block))) {
    const members = shape.nest.accesses.filter((other) => other.block === store.block && isSameElement(store, other));
    if (close.every(({ source, sink }) => members.includes(source) === members.includes(sink)))
      for (const { instruction } of members) cells.set(instruction, members);
  }
  return { divergence, cells };
}

/** Whatever their addresses assume. */
export function isSameElement(a: NestAccess, b: NestAccess): boolean {
  const isSameType = accessedType(a.instruction) === accessedType(b.instruction);
  return isSameType && (a.pointer === b.pointer || a.address.value.equals(b.address.value));
}

export class Jam extends Copies {
  /** All the copies that were made of each access. */
  readonly accesses = new Map<Instruction, Instruction[]>();

  constructor(
    shape: NestShape,
    private readonly sharing: Sharing,
    count: number,
    builder: Builder,
    sample?: Sample,
  ) {
    super(shape, sharing.divergence, count, builder, sample);
  }

  build(block: Block): void {
    const { shape, sharing, count } = this;
    const body = block.instructions().filter((each) => each.opcode !== 'phi' && !each.isTerminator && !isHint(each));
    const held = new Map<readonly NestAccess[], Value>();
    for (let copy = 0; copy < count; copy++) {
      if (block === shape.latch && copy > 0 && !this.sample)
        for (const phi of shape.carried) this.set(phi, copy, this.incoming(phi, block, copy - 1));
      for (const instruction of body) {
        if (copy > 0 && !this.divergence.has(instruction)) continue;
        const cell = sharing.cells.get(instruction);
        const isStore = instruction.opcode === 'store';
        const isKept = cell && (isStore ? copy < count - 1 : held.has(cell));
        const value = isKept ? held.get(cell) : this.copyOf(instruction, copy);
        if (!isStore) this.set(instruction, copy, value as Value);
        if (cell) held.set(cell, this.part(isStore ? instruction.operands[0] : instruction, copy));
      }
    }
  }

  private copyOf(instruction: Instruction, copy: number): Instruction {
    const { builder, sample, shape } = this;
    const access = shape.nest.accesses.find((each) => each.instruction === instruction);
    // Strength reduction will make such an address free.
    const isFree = access && sample && shape.evolution.split(access.address.value, shape.loopOf(access.block));
    const operands = instruction.operands.map((operand) =>
      isFree && operand === access.pointer ? sample.varying(operand.type) : this.part(operand, copy),
    );
    builder.origin = instruction.origin;
    const made = builder.insert(instruction.copy(operands));
    if (access) this.accesses.set(instruction, appended(this.accesses.get(instruction), made));
    return made;
  }
}

/** The nest as written does the iterations that are left over. */
export function buildJam(shape: NestShape, sharing: Sharing, count: number, tests: RunTimeTests): () => Block[] {
  const { root, latch, evolution } = shape;
  const flags = new Map([...shape.inductions.keys()].map((phi) => [phi, evolution.cycleOf(phi, root)?.flags ?? 0]));
  return () => {
    const bypass = new Bypass(shape, tests, count, 'jam');
    const { builder, outside, trips } = bypass;
    const jam = new Jam(shape, sharing, count, builder);
    const groups = outside.named('groups', outside.binary('udiv', trips, count));
    const entry = bypass.openLoop(root.header);
    const blocks = new Map(
      shape.blocks.map((block) => [block, block === root.header ? builder.block : bypass.addBlock(block)]),
    );
    const blockFor = (block: Block) => blocks.get(block) as Block;
    const group = bypass.carry(intConstant(i64, 0), entry, 'group');
    const phis = new Map(root.header.phis().map((phi) => [phi, bypass.carry(bypass.initialOf(phi), entry, phi.name)]));
    const later = (phi: Instruction, by: number) =>
      advanced(builder, phis.get(phi) as Value, by, bypass.stepOf(phi), flags.get(phi) as number);
    for (const [phi, first] of phis) {
      first.origin = phi.origin;
      jam.parts.set(phi, flags.has(phi) ? range(count).map((copy) => later(phi, copy)) : [first]);
    }

    for (const block of shape.blocks) {
      builder.moveTo(blockFor(block));
      for (const phi of block === root.header ? [] : block.phis()) {
        builder.origin = phi.origin;
        jam.define(phi, (type) => builder.phi(type, phi.name));
      }
      jam.build(block);
      if (block === latch) continue;
      const { terminator } = block;
      const operands = terminator.operands.map((operand) => jam.part(operand));
      builder.origin = terminator.origin;
      const branch = builder.insert(terminator.copy(operands, terminator.type, terminator.targets.map(blockFor)));
      const repeated = shape.loops.find((loop) => anchorOf(loop) === terminator);
      if (repeated) setHints(branch, withAbreast(hintsOf(repeated), count));
    }
    for (const phi of shape.instructions.filter(({ opcode, block }) => opcode === 'phi' && block !== root.header)) {
      for (const [copy, part] of (jam.parts.get(phi) as Instruction[]).entries())
        for (const from of phi.incoming) part.addIncoming(jam.incoming(phi, from, copy), blockFor(from));
    }

    builder.moveTo(blockFor(latch));
    const nextOf = (phi: Instruction) => (flags.has(phi) ? later(phi, count) : jam.incoming(phi, latch, count - 1));
    const nexts = new Map([...phis.keys()].map((phi) => [phi, nextOf(phi)]));
    for (const [phi, first] of phis) first.addIncoming(nexts.get(phi) as Value, builder.block);
    const nextGroup = builder.add(group, 1, Flag.nuw);
    group.addIncoming(nextGroup, builder.block);
    const hints = new Map([...hintsOf(root), [JAM_DISABLE, 1]]);
    bypass.closeLoop(group.block, builder.icmp('ne', nextGroup, groups), root, hints);
    setHints(anchorOf(root), hints);
    tests.record(outside, (access) => jam.accesses.get(access) ?? []);
    const done = outside.mul(groups, count);
    return bypass.finish((value) => jam.part(value, count - 1), { done, resumed: (phi) => nexts.get(phi) as Value });
  };
}
