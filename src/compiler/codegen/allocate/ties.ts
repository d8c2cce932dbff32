import type { MachineInstruction } from '../machine';
import { isVirtual, type Reg } from '../registers';
import { firstWhere } from './interval-set';
import { type BlockSpan, type Liveness, type LiveValue, positionOf } from './model';
import { intersect } from './register-sets';

export interface Tie {
  readonly to: Reg;
  readonly from: Reg;
  readonly position: number;
  readonly span: BlockSpan;
}

/** Rewrites the tied uses, and adjusts `liveness` to suit. */
export function resolveTies(liveness: Liveness): Tie[] {
  const ties: Tie[] = [];
  if (!liveness.spans.some(hasTie)) return ties;
  /** For the result of a chain of tied instructions, what the chain began with. */
  const chainStarts = new Map<Reg, Reg>();
  /** Values that would best share a register with a phi, or with a physical register. */
  const copied = new Map<Reg, Reg>();
  for (const { to, from } of liveness.affinities) {
    if (isVirtual(from)) copied.set(from, to);
    else if (isVirtual(to) && !copied.has(to)) copied.set(to, from);
  }

  const merit = (source: Reg, result: Reg, position: number, span: BlockSpan): number => {
    if (!isVirtual(source) || liveness.value(source).segmentAt(position).to > position + 1) return 0;
    const start = chainStarts.get(source) ?? source;
    const wanted = copied.get(result);
    if (wanted !== undefined && (wanted === start || wanted === copied.get(start))) return 3;
    const [definition] = liveness.value(start).mentions;
    return definition.position === span.from ? 2 : 1;
  };

  for (const span of liveness.spans) {
    for (let index = 0; index < span.block.instructions.length; index++) {
      const instruction = span.block.instructions[index];
      const { row } = instruction;
      const regs = instruction.operands as Reg[];
      for (let def = 0; def < row.defCount; def++) {
        const use = row.ties[def];
        const to = regs[def];
        if (use < 0 || !isVirtual(to)) continue;
        const position = positionOf(span, index);
        const other = exchangeableWith(instruction, use);
        if (other >= 0 && merit(regs[other], to, position, span) > merit(regs[use], to, position, span)) {
          [regs[use], regs[other]] = [regs[other], regs[use]];
        }
        const from = regs[use];
        const result = liveness.value(to);
        regs[use] = to;
        result.mentions[0].position = result.segments[0].from = position;
        if (isVirtual(from)) {
          releaseSource(instruction, def, liveness.value(from), result, position);
          chainStarts.set(to, chainStarts.get(from) ?? from);
        }
        ties.push({ to, from, position, span });
        liveness.affinities.push({ to, from, frequency: span.frequency });
      }
    }
  }
  return ties;
}

function hasTie({ block }: BlockSpan): boolean {
  for (const { row } of block.instructions) for (const use of row.ties) if (use >= 0) return true;
  return false;
}

function exchangeableWith({ row }: MachineInstruction, use: number): number {
  const pair = row.commuting;
  return pair?.includes(use) ? pair[0] + pair[1] - use : -1;
}

/** The source is now read in the gap. Its other uses in the instruction read the result's register where they can. */
function releaseSource(
  instruction: MachineInstruction,
  def: number,
  source: LiveValue,
  result: LiveValue,
  position: number,
): void {
  const { allowed } = result.web;
  const isShareable =
    !instruction.row.defs[def].early &&
    result.registers.bytes >= source.registers.bytes &&
    result.registers.span === source.registers.span;
  let isStillRead = false;
  instruction.mapUses((reg, { members }) => {
    if (reg !== source.reg) return reg;
    if (isShareable && intersect(allowed, members) === allowed) return result.reg;
    isStillRead = true;
    return reg;
  });
  if (isStillRead) return;

  const { mentions } = source;
  const first = firstWhere(mentions.length, (index) => mentions[index].position >= position);
  for (let index = first; mentions[index]?.position === position; index++) {
    mentions[index].position--;
    mentions[index].needsRegister = false;
  }
  const segment = source.segmentAt(position);
  if (segment.to === position + 1) segment.to = position;
}
