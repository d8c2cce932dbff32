/** A copy of the scalar loop that does a few iterations before or between vector loops. */
import type { Builder } from '../../../ir/builder';
import { Flag } from '../../../ir/opcodes';
import { i64 } from '../../../ir/types';
import type { Value } from '../../../ir/values';
import { cloneLoop, decideExit } from '../../loops';
import { joinProgress, markVectorised, type Progress, type Surroundings } from './surroundings';

/** Goes on from `from` to the iteration `end`, which no counted exit comes before. Gives the block that comes next. */
export function buildScalarRun(
  s: Surroundings,
  builder: Builder,
  from: Progress,
  end: Value,
  name: string,
): { next: Builder; progress: Progress } {
  const { form } = s;
  const copy = cloneLoop(form, name, form.header);
  const step = s.addBlock(`${name}.step`);
  const next = s.addBlock(`${name}.done`);
  for (const block of s.facts.exits.counted) decideExit(copy.map.block(block), form, false);
  const back = copy.latch.terminator;
  back.metadata = [];
  back.replaceTarget(copy.header, step.block);
  const entry = s.builderIn(copy.preheader);
  for (const phi of form.header.phis()) {
    const own = copy.map.value(phi) as typeof phi;
    own.setIncomingFrom(copy.preheader, from.phis.get(phi) ?? s.inductionAt(phi, from.index, entry));
    own.replaceIncomingBlock(copy.latch, step.block);
  }

  const counter = s.builderIn(copy.header).phi(i64, `${name}.index`);
  const counted = step.named(`${name}.next`, step.add(counter, 1, Flag.nuw));
  counter.addIncoming(from.index, copy.preheader);
  counter.addIncoming(counted, step.block);
  markVectorised(step.branch(step.icmp('eq', counted, end), next.block, copy.header));
  builder.branch(builder.icmp('eq', from.index, end), next.block, copy.preheader);

  const phis = new Map([...from.phis.keys()].map((phi) => [phi, copy.map.value(phi.incomingFrom(form.latch))]));
  const ways = [
    { ...from, index: end, block: builder.block },
    { index: end, phis, block: step.block },
  ];
  return { next, progress: joinProgress(next, ways) };
}
