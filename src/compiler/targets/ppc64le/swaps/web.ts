/** Gathers the instructions that touch vectors, and joins them into webs by the values that they pass. */

import { dominatorsOf } from '../../../analysis/dominators';
import { repeatLane } from '../../../codegen/lanes';
import {
  type Address,
  COPY,
  type ConstantSymbol,
  type MachineBlock,
  type MachineFunction,
  MachineInstruction,
  type MachinePhi,
  type Operand,
  UNDEFINED,
} from '../../../codegen/machine';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg } from '../../../codegen/registers';
import type { Origin } from '../../../ir/origin';
import { isAltivec, VSX } from '../registers';
import type { PowerRow } from '../rows/define';
import { alignedLxvd2x, alignedStxvd2x, lxvd2x, lxvdsx, stxvd2x } from '../rows/memory';
import { maskOfControl, swapHalves, vperm, xxswapd } from '../rows/permute';
import type { Site } from './costs';
import { DisjointSets } from './disjoint-sets';

/**
 * `load`, `store` and `constant` exchange the halves. A `permute` moves bytes in a known way, and `half` reads one half
 * of its input. A `pack` makes each half from one input, and a `lookup` keeps the order of its control. `boundary`
 * copies to or from a register of the ABI's, and `scalar` uses just the upper half.
 */
export type Role =
  | 'swap'
  | 'load'
  | 'store'
  | 'constant'
  | 'independent'
  | 'permute'
  | 'half'
  | 'pack'
  | 'lookup'
  | 'boundary'
  | 'scalar'
  | 'sensitive';

/** Among the operands of a `vperm`, or of another lookup. */
export const CONTROL_POSITION = 3;

/** One operand that holds a vector. */
export interface Use {
  readonly reader: Member;
  /** Among the instruction's operands, or the phi's sources. */
  readonly position: number;
  readonly source: Member;
  /** Where the value is needed. For a phi, that is the end of a predecessor. */
  readonly block: MachineBlock;
  /** Set by the model. A use without a switch, -1, can take its value in either order. */
  switch: number;
}

export class Member {
  role: Role = 'independent';
  /** Its result, if that is a vector or is read as one. */
  reg: Reg = NO_REG;
  inputs: Use[] = [];
  readers: Use[] = [];
  /** For a swap: the first value back along its chain that is no swap, and how many swaps lead from there to here. */
  root: Member = this;
  swapsFromRoot = 0;
  /** Whether the halves of its result are equal, so that either order will do. */
  isSymmetric = false;
  /** Whether it reads a vector that is no member's result: a second output of inline assembly. */
  readsStranger = false;
  /** Set by the model: the switch of its result, or -1, and where a swap of that could stand if some use minds its order. */
  switch = -1;
  site: Site | undefined = undefined;
  /** Undefined for a phi. */
  readonly row: PowerRow | undefined;
  readonly operands: readonly Operand[];

  constructor(
    readonly code: MachineInstruction | MachinePhi,
    readonly block: MachineBlock,
    /** Among the block's instructions. Phis are before the first. */
    readonly index: number,
    /** Among the function's members. */
    readonly number: number,
  ) {
    this.row = code instanceof MachineInstruction ? code.row : undefined;
    this.operands = code instanceof MachineInstruction ? code.operands : code.sources;
  }

  get origin(): Origin {
    return this.code.origin;
  }

  get mnemonic(): string {
    return this.row?.mnemonic ?? 'phi';
  }

  /** What it loads from the pool, if it does. */
  get constant(): ConstantSymbol | undefined {
    const symbol = this.row?.effect === 'load' ? (this.operands[1] as Address).symbol : undefined;
    return symbol?.kind === 'constant' ? symbol : undefined;
  }
}

export interface Web {
  /** Each after those that it reads, but for phis. */
  readonly members: readonly Member[];
  readonly swaps: readonly Member[];
}

/** 1 if the use sees its root's value with the halves exchanged. */
export const parityOf = ({ source }: Use): number => source.swapsFromRoot & 1;

/** The bits that a use sees, if they come from the pool. */
function constantAt(use: Use): bigint | undefined {
  const { row, constant } = use.source.root;
  if (!constant) return undefined;
  if (row === lxvdsx) return repeatLane(constant.bits, 64, 2);
  return row !== lxvd2x ? undefined : parityOf(use) ? constant.bits : swapHalves(constant.bits);
}

/** The source of each byte of a permute's result. */
export function movesOf({ row, operands, inputs }: Member): readonly number[] | undefined {
  if (row !== vperm) return row?.moves?.(Number(operands[operands.length - 1]));
  const control = constantAt(inputs[2]);
  return control === undefined ? undefined : maskOfControl(control);
}

function isVector(operand: Operand, fn: MachineFunction): boolean {
  return isVirtual(operand as Reg) && fn.classOf(operand as Reg).bytes === 16;
}

function roleOf(member: Member, fn: MachineFunction): Role {
  const { row, operands, code } = member;
  if (!(code instanceof MachineInstruction) || !row)
    return isVector((code as MachinePhi).def, fn) ? 'independent' : 'scalar';
  if (row === COPY || row === UNDEFINED) {
    const physical = (operands as Reg[]).find((reg) => !isVirtual(reg));
    if (physical !== undefined) return isAltivec(physical) ? 'boundary' : 'scalar';
    return isVector(operands[0], fn) ? 'independent' : 'scalar';
  }
  if (row === xxswapd) return 'swap';
  if (row === lxvd2x || row === alignedLxvd2x) return member.constant ? 'constant' : 'load';
  if (row === stxvd2x || row === alignedStxvd2x) return 'store';
  if (row.moves || (row === vperm && movesOf(member))) return 'permute';
  if (row.otherHalf) return 'half';
  if (row.joinsHalves) return 'pack';
  if (row.followsControl) return 'lookup';
  if (row.isIndependentWith?.(Number(operands[operands.length - 1]))) return 'independent';
  return row.lanes === 'scalar' || row.lanes === 'independent' ? row.lanes : 'sensitive';
}

function touchesVsx({ row, operands }: MachineInstruction, fn: MachineFunction): boolean {
  if (row === COPY) return true;
  for (let def = 0; def < row.defCount; def++) if (isInVsx(operands[def] as Reg, fn)) return true;
  for (const { part, operand } of row.reads) if (part === 'whole' && isInVsx(operands[operand] as Reg, fn)) return true;
  return false;
}

function isInVsx(reg: Reg, fn: MachineFunction): boolean {
  return isVirtual(reg) && fn.classOf(reg).file === VSX.file;
}

/** Gives them in an order where each follows what it reads, and by virtual register the one that defines it. */
function findMembers(fn: MachineFunction): { all: Member[]; definers: (Member | undefined)[] } {
  const all: Member[] = [];
  const definers = new Array<Member | undefined>(fn.registerCount);
  const add = (code: Member['code'], block: MachineBlock, index: number, result: Reg): void => {
    const member = new Member(code, block, index, all.length);
    if (isVirtual(result)) definers[result - FIRST_VIRTUAL] = member;
    if (isVector(result, fn)) member.reg = result;
    all.push(member);
  };
  for (const block of dominatorsOf(fn).order) {
    const { phis, instructions } = block;
    for (let index = 0; index < phis.length; index++) {
      if (isInVsx(phis[index].def, fn)) add(phis[index], block, index - phis.length, phis[index].def);
    }
    for (let index = 0; index < instructions.length; index++) {
      const code = instructions[index];
      if (touchesVsx(code, fn)) add(code, block, index, code.row.defCount > 0 ? (code.operands[0] as Reg) : NO_REG);
    }
  }
  return { all, definers };
}

function linkInputs(reader: Member, definers: readonly (Member | undefined)[], fn: MachineFunction): void {
  const { row, operands, block, code } = reader;
  for (let position = 0; position < operands.length; position++) {
    const spec = row?.specs[position];
    const reg = operands[position] as Reg;
    if ((spec && spec.role !== 'use') || !isVirtual(reg)) continue;
    // A scalar counts where it is read as a whole vector.
    const readsVector =
      spec && row !== COPY ? spec.class.bytes === 16 : isVector(row ? operands[0] : (code as MachinePhi).def, fn);
    if (!readsVector && !isVector(reg, fn)) continue;
    const source = definers[reg - FIRST_VIRTUAL];
    reader.readsStranger ||= !source && isInVsx(reg, fn);
    if (!source) continue;
    source.reg = reg;
    const use = { reader, position, source, block: row ? block : block.predecessors[position], switch: -1 };
    reader.inputs.push(use);
    source.readers.push(use);
  }
}

/** Only webs with a swap are given, in program order. */
export function gatherWebs(fn: MachineFunction): Web[] {
  if (!fn.blocks.some(({ instructions }) => instructions.some(({ row }) => row === xxswapd))) return [];
  const { all, definers } = findMembers(fn);
  const sets = new DisjointSets(all.length);
  for (const reader of all) {
    linkInputs(reader, definers, fn);
    for (const { source } of reader.inputs) sets.join(reader.number, source.number);
  }

  const webs = new Map<number, { members: Member[]; swaps: Member[] }>();
  for (const member of all) {
    if (member.inputs.length === 0 && member.readers.length === 0) continue;
    const leader = sets.leaderOf(member.number);
    const web = webs.get(leader) ?? { members: [], swaps: [] };
    if (web.members.push(member) === 1) webs.set(leader, web);
    if (member.readsStranger) continue;
    member.role = roleOf(member, fn);
    if (member.role !== 'swap') continue;
    const { source } = member.inputs[0];
    member.root = source.root;
    member.swapsFromRoot = source.swapsFromRoot + 1;
    web.swaps.push(member);
  }
  return [...webs.values()].filter(
    ({ members, swaps }) => swaps.length > 0 && !members.some(({ readsStranger }) => readsStranger),
  );
}
