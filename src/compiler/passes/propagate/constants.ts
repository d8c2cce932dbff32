/**
 * Finds the integers that are constant on every edge that can run, assuming the best until shown otherwise. So it sees
 * through cycles, which folding cannot. After Wegman and Zadeck.
 */
import type { Constant } from '../../ir/constants';
import { targetFor } from '../../ir/edges';
import type { Block, IrFunction } from '../../ir/function';
import { isCast, isIntBinary } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';
import { foldConstants } from '../simplify/fold-constants';

/** Undefined until the instruction is reached. */
type State = Constant | 'varies' | undefined;

/** A phi is worked out anew for each edge that reaches it, so a wider one is taken to vary. */
export const MAX_PHI_WIDTH = 32;

const isFoldable = ({ opcode }: Instruction) => isIntBinary(opcode) || isCast(opcode) || opcode === 'icmp';

export function findConstants(fn: IrFunction): [Instruction, Constant][] {
  const states = new Map<Instruction, State>();
  /** By block id, the predecessors that can lead there. */
  const sources = new Array<Set<Block> | undefined>(fn.blockIdLimit);
  const blocks = [fn.entry];
  const pending: Instruction[] = [];
  sources[fn.entry.id] = new Set();

  const stateOf = (value: Value): State => {
    if (value.kind === 'int') return value;
    return value.kind === 'instruction' && isTracked(value) ? states.get(value) : 'varies';
  };
  const isTracked = (instruction: Instruction) =>
    instruction.type.kind === 'int' &&
    (instruction.opcode === 'phi' || instruction.opcode === 'select' || isFoldable(instruction));
  const join = (a: State, b: State): State => (a === undefined ? b : b === undefined || a === b ? a : 'varies');

  const evaluate = (instruction: Instruction): State => {
    const { opcode, operands, block, incoming } = instruction;
    if (opcode === 'phi') {
      if (operands.length > MAX_PHI_WIDTH) return 'varies';
      const live = operands.filter((_, index) => sources[block.id]?.has(incoming[index]));
      return live.map(stateOf).reduce(join, undefined);
    }
    const known = operands.map(stateOf);
    if (known.includes(undefined)) return undefined;
    const [first] = known;
    if (opcode === 'select') {
      return typeof first === 'object' && first.kind === 'int' ? known[first.bits ? 1 : 2] : join(known[1], known[2]);
    }
    const folded = !known.includes('varies') && foldConstants(instruction, known as Constant[], fn.module.layout);
    return folded && folded.kind === 'int' ? folded : 'varies';
  };

  const follow = (terminator: Instruction) => {
    const { block, opcode, operands } = terminator;
    const subject = (opcode === 'br' || opcode === 'switch') && operands.length > 0 ? stateOf(operands[0]) : 'varies';
    if (subject === undefined) return;
    for (const target of subject === 'varies' ? block.successors : [targetFor(terminator, subject) as Block]) {
      const known = sources[target.id] ?? new Set();
      if (known.has(block)) continue;
      if (known.size === 0) blocks.push(target);
      else for (const phi of target.phis()) pending.push(phi);
      sources[target.id] = known.add(block);
    }
  };

  const visit = (instruction: Instruction) => {
    if (instruction.isTerminator) return follow(instruction);
    const old = stateOf(instruction);
    const state = old === 'varies' ? old : join(old, evaluate(instruction));
    if (state === old) return;
    states.set(instruction, state);
    for (let use = instruction.firstUse; use; use = use.next) if (sources[use.user.block.id]) pending.push(use.user);
  };

  for (const block of blocks) {
    for (let instruction = block.first; instruction; instruction = instruction.next) visit(instruction);
    for (let next = pending.pop(); next; next = pending.pop()) visit(next);
  }
  return [...states].filter((entry): entry is [Instruction, Constant] => typeof entry[1] === 'object');
}
