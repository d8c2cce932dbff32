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
import { isVirtual, NO_REG, type Reg } from '../../../codegen/registers';
import type { Origin } from '../../../ir/origin';
import { isAltivec, VSX } from '../registers';
import type { PowerRow } from '../rows/define';
import { alignedLxvd2x, alignedStxvd2x, lxvd2x, lxvdsx, stxvd2x } from '../rows/memory';
import { maskOfControl, swapHalves, vperm, xxswapd } from '../rows/permute';
import { DisjointSets } from './disjoint-sets';

/**
 * `load`, `store` and `constant` exchange the halves. A `permute` moves bytes in a known way, and `half` reads one half
 * of its input. `boundary` copies to or from a register of the ABI's, and `scalar` uses just the upper half.
 */
export type Role =
  'swap' | 'load' | 'store' | 'constant' | 'independent' | 'permute' | 'half' | 'boundary' | 'scalar' | 'sensitive';

/** One operand that holds a vector. */
export interface Use {
  readonly reader: Member;
  /** Among the instruction's operands, or the phi's sources. */
  readonly position: number;
  readonly source: Member;
  /** Where the value is needed. For a phi, that is the end of a predecessor. */
  readonly block: MachineBlock;
}

export class Member {
  role: Role = 'independent';
  /** Its result, if that is a vector or is read as one. */
  reg: Reg = NO_REG;
  readonly inputs: Use[] = [];
  readonly readers: Use[] = [];
  /** For a swap: the first value back along its chain that is no swap, and how many swaps lead from there to here. */
  root: Member = this;
  swapsFromRoot = 0;
  /** Whether the halves of its result are equal, so that either order will do. */
  isSymmetric = false;

  constructor(
    readonly code: MachineInstruction | MachinePhi,
    readonly block: MachineBlock,
    /** Among the block's instructions. Phis are before the first. */
    readonly index: number,
  ) {}

  get origin(): Origin {
    return this.code.origin;
  }

  /** Undefined for a phi. */
  get row(): PowerRow | undefined {
    return this.code instanceof MachineInstruction ? this.code.row : undefined;
  }

  get operands(): readonly Operand[] {
    return this.code instanceof MachineInstruction ? this.code.operands : this.code.sources;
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

function roleOf(member: Member, isVector: (operand: Operand) => boolean): Role {
  const { row, operands, code } = member;
  if (!(code instanceof MachineInstruction) || !row)
    return isVector((code as MachinePhi).def) ? 'independent' : 'scalar';
  if (row === COPY || row === UNDEFINED) {
    const physical = (operands as Reg[]).find((reg) => !isVirtual(reg));
    if (physical !== undefined) return isAltivec(physical) ? 'boundary' : 'scalar';
    return isVector(operands[0]) ? 'independent' : 'scalar';
  }
  if (row === xxswapd) return 'swap';
  if (row === lxvd2x || row === alignedLxvd2x) return member.constant ? 'constant' : 'load';
  if (row === stxvd2x || row === alignedStxvd2x) return 'store';
  if (row.moves || (row === vperm && movesOf(member))) return 'permute';
  if (row.otherHalf) return 'half';
  return row.lanes === 'scalar' || row.lanes === 'independent' ? row.lanes : 'sensitive';
}

function touchesVsx(code: MachineInstruction | MachinePhi, fn: MachineFunction): boolean {
  if (!(code instanceof MachineInstruction)) return fn.classOf(code.def).file === VSX.file;
  const { row, operands } = code;
  return (
    row === COPY ||
    row.specs.some((spec, index) => 'class' in spec && fn.classOf(operands[index] as Reg)?.file === VSX.file)
  );
}

/** Only webs with a swap are given, in program order. */
export function gatherWebs(fn: MachineFunction): Web[] {
  if (!fn.blocks.some(({ instructions }) => instructions.some(({ row }) => row === xxswapd))) return [];
  const isVector = (operand: Operand): boolean => isVirtual(operand as Reg) && fn.classOf(operand as Reg).bytes === 16;

  const all: Member[] = [];
  const definers = new Map<Reg, Member>();
  for (const block of dominatorsOf(fn).order) {
    for (const [place, code] of [...block.phis, ...block.instructions].entries()) {
      if (!touchesVsx(code, fn)) continue;
      const member = new Member(code, block, place - block.phis.length);
      const result = code instanceof MachineInstruction ? code.row.defCount > 0 && (code.operands[0] as Reg) : code.def;
      if (result !== false && isVirtual(result)) definers.set(result, member);
      if (result !== false && isVector(result)) member.reg = result;
      all.push(member);
    }
  }

  const indices = new Map(all.map((member, index) => [member, index]));
  const sets = new DisjointSets(all.length);
  all.forEach((reader, index) => {
    const { row, operands, block } = reader;
    operands.forEach((operand, position) => {
      const spec = row?.specs[position];
      if (spec && spec.role !== 'use') return;
      // A scalar counts where it is read as a whole vector.
      const readsVector =
        spec && row !== COPY ? spec.class.bytes === 16 : isVector(row ? operands[0] : (reader.code as MachinePhi).def);
      const source = readsVector || isVector(operand) ? definers.get(operand as Reg) : undefined;
      if (!source) return;
      source.reg = operand as Reg;
      const use = { reader, position, source, block: row ? block : block.predecessors[position] };
      reader.inputs.push(use);
      source.readers.push(use);
      sets.join(index, indices.get(source) as number);
    });
  });

  const webs = new Map<number, { members: Member[]; swaps: Member[] }>();
  all.forEach((member, index) => {
    if (member.inputs.length === 0 && member.readers.length === 0) return;
    const leader = sets.leaderOf(index);
    const web = webs.get(leader) ?? { members: [], swaps: [] };
    webs.set(leader, web);
    web.members.push(member);
    member.role = roleOf(member, isVector);
    if (member.role !== 'swap') return;
    const { source } = member.inputs[0];
    member.root = source.root;
    member.swapsFromRoot = source.swapsFromRoot + 1;
    web.swaps.push(member);
  });
  return [...webs.values()].filter(({ swaps }) => swaps.length > 0);
}
