/** Writes webs and their outcomes down for the pane. It runs before the code is changed. */

import type { MachineLoop } from '../../../codegen/control-flow';
import { type MachineBlock, MachineInstruction, type MachinePhi, type Operand } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import type { PowerRow } from '../rows/define';
import { countSwaps, type Decision, plural, verdictOf } from './decide';
import { type Edit, resultOf } from './edit';
import type {
  LaneOrder,
  NodeChange,
  SwapMode,
  WebEdge,
  WebLoop,
  WebNode,
  WebNodeKind,
  WebOutcome,
  WebStep,
} from './insight';
import type { Model } from './model';
import { boundaryKind } from './obstacles';
import type { Member, Role } from './web';

type Speller = (code: MachineInstruction | MachinePhi, block: MachineBlock) => string;

const kinds: Readonly<Record<Role, WebNodeKind>> = {
  swap: 'swap',
  load: 'load',
  store: 'store',
  constant: 'constant',
  independent: 'operation',
  permute: 'lane-operation',
  half: 'lane-operation',
  pack: 'lane-operation',
  lookup: 'lane-operation',
  scalar: 'lane-operation',
  sensitive: 'lane-operation',
  boundary: 'boundary',
};

const idsOf = (members: readonly Member[]): number[] => members.map(({ code }) => code.id);
const sentence = (clause: string): string => `Because ${clause}.`;

/** An instruction or phi of the graph before or after. */
interface Vertex {
  readonly id: number;
  readonly block: MachineBlock;
  readonly row: PowerRow | undefined;
  readonly reg: Reg;
  readonly operands: readonly Operand[];
  readonly order: LaneOrder;
}

export class Describer {
  readonly loops: WebLoop[] = [];
  private readonly loopIndices = new Map<MachineLoop, number>();
  private unusedId = -1;

  constructor(private readonly spell: Speller) {}

  nodesOf({ web, costs }: Model): WebNode[] {
    return web.members.map((member) => {
      const { code, block, role, row } = member;
      const isConstant = row?.symmetric && (row.effect === undefined || member.constant) && row.names.at(-1) !== 'a';
      const kind = !row && role !== 'scalar' ? 'phi' : isConstant ? 'constant' : kinds[role];
      const node = this.node(code, block, kind, costs.loops.loopOf(block));
      return role === 'boundary'
        ? { ...node, mnemonic: boundaryKind(member), doc: 'The ABI passes vectors in true lane order.' }
        : node;
    });
  }

  /** The edges after `edit`, or as they are without one. */
  edgesOf({ web, costs }: Model, edit?: Edit, insertedIds?: ReadonlyMap<unknown, number>): WebEdge[] {
    const moved = new Set(edit?.insertions.map(({ kept }) => kept));
    const orderOf = (reg: Reg): LaneOrder => (edit?.swappedRegisters.has(reg) ? 'swapped' : 'true');
    const vertices: Vertex[] = web.members
      .filter((member) => !edit?.removed.has(member) && !moved.has(member))
      .map((member) => {
        const { row, operands } = edit?.replacements.get(member) ?? member;
        const { code, block, reg, role, readers } = member;
        const isSwapped =
          role === 'load' ||
          role === 'constant' ||
          (role === 'swap' && readers.every(({ reader }) => reader.role === 'store'));
        const order = member.isSymmetric ? 'either' : edit ? orderOf(reg) : isSwapped ? 'swapped' : 'true';
        return { id: code.id, block, row, reg, operands, order };
      });
    for (const insertion of edit?.insertions.filter(({ why }) => why) ?? []) {
      const { id, row, operands } = resultOf(insertion);
      const reg = operands[0] as Reg;
      vertices.push({
        id: insertedIds?.get(insertion) ?? id,
        block: insertion.block,
        row,
        reg,
        operands,
        order: orderOf(reg),
      });
    }

    const usualBits = web.members.find(({ row, role }) => role !== 'swap' && row?.laneBits)?.row?.laneBits ?? 64;
    const bitsOf = ({ row }: Vertex): number | undefined => (row?.mnemonic === 'xxswapd' ? undefined : row?.laneBits);
    const makers = new Map(vertices.map((vertex) => [vertex.reg, vertex]));
    return vertices.flatMap((to) => {
      const reads = to.operands.filter((_, position) => !to.row || to.row.specs[position].role === 'use');
      return [...new Set(reads)].flatMap((reg): WebEdge[] => {
        const from = makers.get(reg as Reg);
        if (!from) return [];
        const loop = to.row ? undefined : costs.loops.loopOf(to.block);
        const isBackEdge = loop?.header === to.block && loop.contains(from.block);
        const lanes = 128 / (bitsOf(from) ?? bitsOf(to) ?? usualBits);
        return [{ from: from.id, to: to.id, order: from.order, lanes, ...(isBackEdge && { isBackEdge }) }];
      });
    });
  }

  /** `isMade` says whether the edit is the one that goes into the code. */
  outcomeOf(model: Model, mode: SwapMode, decision: Decision, edit: Edit | undefined, isMade: boolean): WebOutcome {
    const { web, costs } = model;
    const { status, after, obstacles } = decision;
    const changes: NodeChange[] = [];
    const inserted: WebNode[] = [];
    const insertedIds = new Map<unknown, number>();
    const reasonsToKeep = new Map<Member, string>();
    for (const insertion of edit?.insertions ?? []) {
      const { block, why, kept } = insertion;
      if (!why) continue;
      if (kept) {
        reasonsToKeep.set(kept, why);
        continue;
      }
      const code = resultOf(insertion);
      const id = isMade ? code.id : this.unusedId--;
      insertedIds.set(insertion, id);
      inserted.push({
        ...this.node(code, block, code.row.effect ? 'constant' : 'swap', costs.loops.loopOf(block)),
        id,
      });
      changes.push({ id, fate: 'inserted', why });
    }

    const stays =
      status === 'rejected'
        ? 'Its web is rejected.'
        : status === 'forced'
          ? 'No load or store put it there.'
          : 'No other placement is cheaper.';
    for (const member of web.members) {
      const { id } = member.code;
      const { row, operands = [], why } = edit?.replacements.get(member) ?? {};
      if (edit?.removed.has(member)) changes.push({ id, fate: 'removed', why: whyRemoved(member, decision) });
      else if (member.role === 'swap') changes.push({ id, fate: 'kept', why: reasonsToKeep.get(member) ?? stays });
      else if (row && why)
        changes.push({
          id,
          fate: 'rewritten',
          why,
          text: this.spell(new MachineInstruction(row, operands), member.block),
        });
    }

    const swapped = idsOf(edit?.swappedMembers ?? []);
    return {
      status,
      verdict: verdictOf(decision, countSwaps(model, web.swaps)),
      after,
      blame: obstacles.map(({ member, code, clause }) => ({ node: member.code.id, code, reason: sentence(clause) })),
      changes,
      inserted,
      edges: this.edgesOf(model, edit, insertedIds),
      swapped,
      steps: stepsOf(model, mode, decision, changes, swapped),
    };
  }

  private node(
    code: MachineInstruction | MachinePhi,
    block: MachineBlock,
    kind: WebNodeKind,
    loop: MachineLoop | undefined,
  ): WebNode {
    const row = code instanceof MachineInstruction ? code.row : undefined;
    return {
      id: code.id,
      kind,
      mnemonic: row?.mnemonic ?? 'phi',
      text: this.spell(code, block),
      doc: row?.doc ?? 'Takes the value that belongs to the block that control came from.',
      origin: code.origin,
      block: block.name,
      ...(loop && { loop: this.indexOf(loop) }),
    };
  }

  private indexOf(innermost: MachineLoop): number {
    const unknown: MachineLoop[] = [];
    for (let loop: MachineLoop | undefined = innermost; loop && !this.loopIndices.has(loop); loop = loop.parent)
      unknown.push(loop);
    for (const loop of unknown.reverse()) {
      const { header, parent, depth } = loop;
      this.loopIndices.set(loop, this.loops.length);
      this.loops.push({
        header: header.name || `bb${header.id}`,
        depth,
        ...(parent && { parent: this.loopIndices.get(parent) }),
      });
    }
    return this.loopIndices.get(innermost) as number;
  }
}

function whyRemoved({ role, isSymmetric }: Member, { status }: Decision): string {
  if (status === 'forced') return 'It is removed on purpose, though the web needs it.';
  if (role !== 'swap') return 'No vperm reads this control vector any more.';
  return isSymmetric
    ? 'The halves of its input are equal.'
    : 'Its readers can take the value in the order that it comes.';
}

function stepsOf(
  { web }: Model,
  mode: SwapMode,
  { status, obstacles, after }: Decision,
  changes: readonly NodeChange[],
  swapped: readonly number[],
): WebStep[] {
  const { members, swaps } = web;
  const withFate = (...fates: NodeChange['fate'][]): number[] =>
    changes.filter(({ fate }) => fates.includes(fate)).map(({ id }) => id);
  const accesses = members.filter(({ role }) => role === 'load' || role === 'store' || role === 'constant');
  const [removed, rewritten, inserted] = [withFate('removed'), withFate('rewritten'), withFate('inserted')];
  const blamed = idsOf(obstacles.map(({ member }) => member));
  const isRejected = status === 'rejected' || status === 'forced';

  const judge: WebStep =
    mode === 'classic' || isRejected
      ? {
          phase: 'reject',
          text: isRejected
            ? `The whole web is rejected, because ${obstacles[0].clause}.`
            : 'Nothing in the web needs true lane order, so it is accepted.',
          nodes: isRejected ? blamed : [],
        }
      : {
          phase: 'cut',
          text: `Each value gets the order that makes the swaps cheapest, counting a loop's ten times. The cut leaves ${plural(swapped.length, 'instruction')} on swapped values, and needs ${plural(after.total, 'swap')}.`,
          nodes: swapped,
        };
  return [
    {
      phase: 'gather',
      text: `Each instruction that touches a vector is noted. These ${members.length} include ${plural(accesses.length, 'memory operation')} that exchange the halves, and ${plural(swaps.length, 'swap')}.`,
      nodes: idsOf(accesses.concat(swaps)),
    },
    {
      phase: 'join',
      text: 'Each instruction is joined to those that make its operands, which gives one web.',
      nodes: idsOf(members),
    },
    judge,
    {
      phase: 'mark',
      text:
        removed.length > 0
          ? `The pass marks ${plural(removed.length, 'instruction')} for removal.`
          : 'Nothing is marked for removal.',
      nodes: removed,
    },
    {
      phase: 'rewrite',
      text:
        removed.length + rewritten.length + inserted.length === 0
          ? 'The web stays as it is.'
          : `It removes ${removed.length}, rewrites ${rewritten.length} and inserts ${inserted.length}, which leaves ${plural(after.total, 'swap')}.`,
      nodes: withFate('rewritten', 'inserted', 'kept'),
    },
  ];
}
