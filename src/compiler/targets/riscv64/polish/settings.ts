/**
 * Puts in the `vsetvli`s, as few as it can. It follows the settings along the edges, lets one `vsetvli` serve all the
 * instructions that it can be made to suit, and moves that of a loop before the loop where every trip wants the same.
 */

import { loopsOf } from '../../../analysis/loops';
import { invokeIn, terminatorStart } from '../../../codegen/control-flow';
import type { MachineBlock, MachineFunction } from '../../../codegen/machine';
import { MachineInstruction, machine } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import { NO_REG } from '../../../codegen/registers';
import type { Origin } from '../../../ir/origin';
import { T5, ZERO } from '../registers';
import type { Need } from '../rows/catalogue';
import { rowOf } from '../rows/catalogue';
import { li } from '../rows/integer';
import type { Settings } from '../rows/settings';
import {
  AGNOSTIC,
  ALL,
  COUNTED,
  decode,
  encode,
  keepLength,
  ratioOf,
  setAll,
  setCount,
  setLength,
  takeLength,
} from '../rows/settings';

interface State extends Settings {
  /** With `COUNTED`: a register that equals `vl`, if one does. */
  readonly counter: Reg;
  readonly keepsLanes: boolean;
}

/** Nothing is known, and the settings may not even be valid. */
const UNKNOWN = undefined;
type Known = State | typeof UNKNOWN;

const MAX_IMMEDIATE_COUNT = 31;

const typeOperand = (state: State): number => encode({ ...state, count: 0 }) | (state.keepsLanes ? 0 : AGNOSTIC);
const hasSameLength = (a: State, b: State): boolean =>
  ratioOf(a) === ratioOf(b) &&
  a.count === b.count &&
  (a.count !== COUNTED || (a.counter === b.counter && a.counter !== NO_REG));
const isSame = (a: Known, b: Known): boolean => JSON.stringify(a) === JSON.stringify(b);

function wishOf(instruction: MachineInstruction): State {
  const { needs, keepsLanes = false } = rowOf(instruction);
  if (needs === 'any') return { laneBits: 8, group: 1, count: 1, counter: NO_REG, keepsLanes };
  const { laneBits, group, count } = decode(instruction.operand('t'));
  return { laneBits, group, count, counter: count === COUNTED ? instruction.operand<Reg>('vl') : NO_REG, keepsLanes };
}

/** But for which lanes are kept, since keeping them suits every instruction. */
function suits(state: State, instruction: MachineInstruction): boolean {
  const { needs, defs } = rowOf(instruction);
  const wish = wishOf(instruction);
  if (needs === 'width')
    return state.laneBits === wish.laneBits && (state.count !== COUNTED || defs[0].class.file !== 'vector');
  return needs === 'any' || (hasSameLength(state, wish) && (needs === 'ratio' || state.laneBits === wish.laneBits));
}

function establish(wish: State, before: Known): MachineInstruction[] {
  const type = typeOperand(wish);
  if (before && hasSameLength(before, wish)) return [machine(keepLength, type)];
  if (wish.count === ALL) return [machine(setAll, type)];
  if (wish.count === COUNTED)
    return wish.counter === ZERO ? [machine(setCount, 0, type)] : [machine(setLength, wish.counter, type)];
  return wish.count <= MAX_IMMEDIATE_COUNT
    ? [machine(setCount, wish.count, type)]
    : [machine(li, T5, wish.count), machine(setLength, T5, type)];
}

/** Goes through one block. */
class Walk {
  readonly code: MachineInstruction[] = [];
  /** The `vsetvli` of this block that is in force. Until an instruction counts on its width, that can still change. */
  private latest: MachineInstruction | undefined = undefined;
  private isPinned = true;
  /** It was put in only so that there be valid settings. */
  private isIdle = false;

  constructor(public state: Known) {}

  pass(instruction: MachineInstruction): void {
    const { row, operands } = instruction;
    const { needs } = rowOf(instruction);
    if (needs) this.prepare(instruction, needs);
    if (row === takeLength) {
      const own = new MachineInstruction(row, operands.slice(), instruction.origin);
      own.id = instruction.id;
      this.start([own], { ...decode(operands[2]), counter: operands[0] as Reg, keepsLanes: false });
      return;
    }
    this.code.push(instruction);
    if (row.control === 'call' || row.inline) this.state = UNKNOWN;
    else if (this.state && row.names.includes('count'))
      this.state = { ...this.state, count: COUNTED, counter: instruction.operand('count') };
    else if (this.state && operands.slice(0, row.defCount).includes(this.state.counter))
      this.state = { ...this.state, counter: NO_REG };
  }

  ensure(wish: State, origin: Origin): void {
    const code = establish(wish, this.state);
    for (const each of code) each.origin = origin;
    this.start(code, wish);
  }

  private start(code: MachineInstruction[], state: State): void {
    this.code.push(...code);
    [this.state, this.latest, this.isPinned, this.isIdle] = [state, code.at(-1), false, false];
  }

  private amend(changes: Partial<State>): void {
    const { operands } = this.latest as MachineInstruction;
    this.state = { ...(this.state as State), ...changes };
    operands[operands.length - 1] = typeOperand(this.state);
  }

  private prepare(instruction: MachineInstruction, needs: Need): void {
    const wish = wishOf(instruction);
    const { state, latest } = this;
    if (needs === 'any' && state) return;
    if (state && !suits(state, instruction) && !this.isPinned && needs === 'all' && hasSameLength(state, wish))
      this.amend({ laneBits: wish.laneBits, group: wish.group });
    const lacksPolicy = wish.keepsLanes && !this.state?.keepsLanes;
    if (this.state && suits(this.state, instruction) && !(lacksPolicy && !latest)) {
      if (lacksPolicy) this.amend({ keepsLanes: true });
    } else if (this.isIdle && state && wish.count !== COUNTED && wish.count <= MAX_IMMEDIATE_COUNT) {
      (latest as MachineInstruction).operands[0] = wish.count;
      this.amend(wish);
    } else this.ensure(wish, instruction.origin);
    this.isIdle = needs === 'any';
    this.isPinned ||= needs === 'all' || needs === 'width';
  }
}

/** `parting` is what the block is to leave in force, for a loop that follows. */
function walk(block: MachineBlock, before: Known, parting: Known): Walk {
  const walker = new Walk(before);
  const end = terminatorStart(block);
  for (const [index, instruction] of block.instructions.entries()) {
    if (index === end && parting && !isSame(walker.state, parting)) walker.ensure(parting, instruction.origin);
    walker.pass(instruction);
  }
  return walker;
}

/** As far as the blocks that lead straight to this one, from `first` on, tell. */
function settingsAfter(block: MachineBlock, first: MachineBlock): Known {
  const [only, other] = block.predecessors;
  return walk(block, block === first || other ? UNKNOWN : settingsAfter(only, first), UNKNOWN).state;
}

/** For the block before each loop whose trips end with the settings that they start with: those settings. */
function hoistedSettings(fn: MachineFunction): Map<MachineBlock, State> {
  const hoisted = new Map<MachineBlock, State>();
  for (const { header, latches } of loopsOf(fn).innerToOuter) {
    const first = header.instructions.find(
      (each) => rowOf(each).needs || each.row === takeLength || each.row.control === 'call',
    );
    const atEnd = first && rowOf(first).needs && latches.length === 1 ? settingsAfter(latches[0], header) : UNKNOWN;
    if (!first || !atEnd || atEnd.count === COUNTED || !suits(atEnd, first)) continue;
    for (const block of header.predecessors)
      if (!latches.includes(block) && !invokeIn(block)) hoisted.set(block, atEnd);
  }
  return hoisted;
}

export function insertSettings(fn: MachineFunction): void {
  if (!fn.blocks.some(({ instructions }) => instructions.some((instruction) => rowOf(instruction).needs))) return;
  const hoisted = hoistedSettings(fn);
  const atStart = new Map<MachineBlock, Known>([[fn.entry, UNKNOWN]]);
  const walks = new Map<MachineBlock, Walk>();
  const pending = new Set([fn.entry]);
  for (const block of pending) {
    pending.delete(block);
    const walker = walk(block, atStart.get(block), hoisted.get(block));
    walks.set(block, walker);
    for (const next of block.successors) {
      const met = !atStart.has(next) || isSame(atStart.get(next), walker.state) ? walker.state : UNKNOWN;
      if (!atStart.has(next) || !isSame(atStart.get(next), met)) pending.add(next);
      atStart.set(next, met);
    }
  }
  for (const [block, { code }] of walks) block.instructions = code;
}
