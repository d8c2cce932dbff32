/**
 * Proves an allocation, after regalloc2's checker. It follows, for every register and slot, the set of names whose
 * value is surely there, and demands that each operand is found where the instruction now looks for it. It shares
 * nothing with the allocator's liveness.
 */

import { reversePostOrder } from '../../analysis/graph';
import { unwindsTo } from '../control-flow';
import {
  anyRegister,
  COPY,
  type MachineBlock,
  type MachineFunction,
  MachineInstruction,
  type Operand,
} from '../machine';
import { FIRST_VIRTUAL, groupLength, isVirtual, type Reg, type RegisterClass, registerRange } from '../registers';
import type { Abi } from '../target';
import { isRecipe, type Location, type Move } from './moves';
import { widthOf } from './register-sets';
import type { Schedule } from './schedule';

/** A name is a virtual register, or a physical one as the code before allocation meant it. The lists are never changed. */
type Contents = Map<Location, readonly Reg[]>;

/** The low `n` bytes of a wider value go by its name plus `n` times this. They can still feed a narrower copy or phi. */
const PART = 2 ** 32;
const wholeOf = (name: Reg): Reg => name % PART;
const bytesOf = (name: Reg): number => Math.floor(name / PART) || Number.POSITIVE_INFINITY;

export class AllocationChecker {
  private readonly originals = new Map<MachineInstruction, Operand[]>();

  /** Takes note of the code before allocation. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly abi: Abi,
    private readonly reserved: readonly Reg[],
  ) {
    for (const { instructions } of fn.blocks) {
      for (const instruction of instructions) this.originals.set(instruction, instruction.operands.slice());
    }
  }

  /** Throws if the schedule is wrong. */
  check({ steps, edges }: Schedule): void {
    const edgeMoves = new Map(edges.map(({ to, index, moves }) => [`${to.id} ${index}`, moves]));
    const order = reversePostOrder(this.fn);
    const atEnd = new Map<MachineBlock, Contents>();
    const sizes = new Map<MachineBlock, number>();

    const atStart = (block: MachineBlock): Contents => {
      if (block === this.fn.entry) return new Map(registerRange(0, FIRST_VIRTUAL).map((reg) => [reg, [reg]]));
      const arriving = block.predecessors.flatMap((predecessor, index) => {
        if (!atEnd.has(predecessor)) return [];
        const contents = new Map(atEnd.get(predecessor));
        if (unwindsTo(predecessor) === block)
          for (const reg of this.abi.exceptionRegisters ?? []) this.define(contents, reg, reg);
        for (const move of edgeMoves.get(`${block.id} ${index}`) ?? []) this.move(contents, move);
        if (block.phis.length > 0)
          this.rename(contents, new Map(block.phis.map(({ def, sources }) => [def, sources[index]])));
        return [contents];
      });
      return arriving.reduce(meet);
    };

    // Sets only shrink, so a fault seen on the way to the fixed point is a real one.
    for (let changed = true; changed; ) {
      changed = false;
      for (const block of order) {
        const contents = atStart(block);
        const size = [...contents.values()].reduce((sum, names) => sum + names.length, 0);
        if (sizes.get(block) === size) continue;
        changed = true;
        sizes.set(block, size);
        let hasInvoked = false;
        for (const step of steps.get(block) ?? []) {
          const isInstruction = step instanceof MachineInstruction;
          if (hasInvoked && !(isInstruction && step.row.control === 'jump'))
            throw new Error('The allocation is wrong: code follows an invoke, and its landing pad would miss that');
          hasInvoked ||= isInstruction && step.handler !== undefined;
          if (isInstruction) this.execute(contents, step);
          else this.move(contents, step);
        }
        atEnd.set(block, contents);
      }
    }
  }

  /** What is left of `names` when only so many low bytes are kept. */
  private fitting(names: readonly Reg[] | undefined, bytes: number): readonly Reg[] {
    return bytes === 0 || !names ? [] : names.map((name) => this.cut(wholeOf(name), Math.min(bytes, bytesOf(name))));
  }

  private cut(name: Reg, bytes: number): Reg {
    return isVirtual(name) && bytes < widthOf(this.fn.classOf(name)) ? name + bytes * PART : name;
  }

  /** All at once, each new name goes wherever enough of its source is, and nowhere else. */
  private rename(contents: Contents, sources: ReadonlyMap<Reg, Reg | undefined>): void {
    const copies = new Map<Reg | undefined, Reg[]>();
    for (const [name, source] of sources) copies.set(source, (copies.get(source) ?? []).concat(name));
    for (const [location, names] of contents) {
      if (!names.some((name) => sources.has(wholeOf(name)) || copies.has(wholeOf(name)))) continue;
      const added = names.flatMap(
        (name) => copies.get(wholeOf(name))?.map((copy) => this.cut(copy, bytesOf(name))) ?? [],
      );
      contents.set(location, names.filter((name) => !sources.has(wholeOf(name))).concat(added));
    }
  }

  /** A name stands at the first register of its group, and goes when any of them is written. */
  private overwrite(contents: Contents, first: Location, span: number): void {
    if (!this.fn.hasGroups || typeof first !== 'number') return;
    for (const [at, names] of contents) {
      if (typeof at !== 'number' || at >= first + span) continue;
      const endOf = (name: Reg) => at + (isVirtual(wholeOf(name)) ? groupLength(this.fn.classOf(wholeOf(name))) : 1);
      contents.set(
        at,
        names.filter((name) => endOf(name) <= first),
      );
    }
  }

  private define(contents: Contents, reg: Reg, name: Reg, span = 1): void {
    if (!isVirtual(name)) this.rename(contents, new Map([[name, undefined]]));
    this.overwrite(contents, reg, span);
    contents.set(reg, [name]);
  }

  private move(contents: Contents, { from, to, registers }: Move): void {
    const names = isRecipe(from) ? [from.value] : this.fitting(contents.get(from), widthOf(registers));
    this.overwrite(contents, to, groupLength(registers));
    contents.set(to, names);
  }

  private execute(contents: Contents, instruction: MachineInstruction): void {
    const { row, operands } = instruction;
    const original = new MachineInstruction(row, this.originals.get(instruction) as Operand[]);
    const names = original.operands as Reg[];
    if (row === COPY) {
      this.rename(contents, new Map([[names[0], names[1]]]));
      return;
    }

    const fault = this.faultIn(contents, instruction, original);
    if (fault && this.faultIn(contents, instruction, exchanged(original))) {
      throw new Error(`The allocation is wrong at ${row.mnemonic}: ${fault}`);
    }
    if (row.control === 'call') {
      for (const [location, held] of contents) {
        if (typeof location !== 'number') continue;
        contents.set(location, this.fitting(held, this.abi.preservedBytes(location, false)));
      }
    }
    // No location has a virtual register's name before its definition, since none has on the way in from the entry.
    for (let def = 0; def < row.defCount; def++)
      this.define(contents, operands[def] as Reg, names[def], groupLength(row.defs[def].class));
    for (const reg of instruction.implicitDefs) this.define(contents, reg, reg);
  }

  private faultIn(contents: Contents, now: MachineInstruction, original: MachineInstruction): string | undefined {
    const names = usesOf(original).map(({ reg }) => reg);
    const uses = usesOf(now);
    const mayHave = (reg: Reg, { members }: RegisterClass) => members.includes(reg) && !this.reserved.includes(reg);
    for (const [index, { reg, registers }] of uses.entries()) {
      const name = names[index];
      if (isVirtual(name) && !mayHave(reg, registers)) return `register ${reg} is no ${registers.name}`;
      if (isVirtual(name) && !contents.get(reg)?.includes(name)) return `%${name - FIRST_VIRTUAL} is not in ${reg}`;
    }
    for (const reg of names.filter((name) => !isVirtual(name)).concat(now.implicitUses)) {
      const held = contents.get(reg) ?? [];
      if (!held.includes(reg) && held.some(isVirtual)) return `register ${reg} was overwritten`;
    }
    const defs = now.operands.slice(0, now.row.defCount) as Reg[];
    for (const [index, reg] of defs.entries()) {
      const spec = now.row.specs[index];
      if (spec.role !== 'def' || !isVirtual(original.operands[index] as Reg)) continue;
      const tied = now.row.ties[index];
      if (spec.class !== anyRegister && !mayHave(reg, spec.class)) return `register ${reg} is no ${spec.class.name}`;
      if (defs.indexOf(reg) !== defs.lastIndexOf(reg)) return 'two results share a register';
      if (tied >= 0 && now.operands[tied] !== reg) return 'tied operands differ';
      const readers = uses.filter((use) => use.reg === reg).length;
      if (spec.early && readers > (tied >= 0 ? 1 : 0)) return 'an early result overwrites an input';
    }
    return undefined;
  }
}

function usesOf(instruction: MachineInstruction): { reg: Reg; registers: RegisterClass }[] {
  const uses: { reg: Reg; registers: RegisterClass }[] = [];
  instruction.forEachUse((reg, registers) => uses.push({ reg, registers }));
  return uses;
}

/** The same with its commuting operands the other way round, if it has any. */
function exchanged({ row, operands }: MachineInstruction): MachineInstruction {
  if (!row.commuting) return new MachineInstruction(row, operands);
  const [a, b] = row.commuting;
  return new MachineInstruction(row, operands.with(a, operands[b]).with(b, operands[a]));
}

function meet(a: Contents, b: Contents): Contents {
  for (const [location, names] of a) {
    const others = b.get(location) ?? [];
    if (others !== names)
      a.set(
        location,
        names.filter((name) => others.includes(name)),
      );
  }
  return a;
}
