/**
 * Turns a `match` on an ordering into tests of what was compared.
 *
 *   switch (a < b ? -1 : a != b) { case -1: …; case 0: …; default: … }   =>   if (a < b) …; else if (a == b) …; else …
 */
import { Builder } from '../../ir/builder';
import type { IrFunction } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { simplifyInstructions } from '../simplify';
import { isChoiceOfConstants } from '../simplify/match';

const MAX_CASES = 4;

function splitIntoTests(terminator: Instruction): Value[] {
  const { block: head, origin } = terminator;
  const [[subject, ...values], [otherwise, ...targets]] = [terminator.operands.slice(), terminator.targets.slice()];
  const incoming = new Map(head.successors.flatMap((next) => next.phis()).map((phi) => [phi, phi.incomingFrom(head)]));
  for (const phi of incoming.keys()) phi.removeIncoming(head);
  terminator.erase();
  let block = head;
  return values.map((value, index) => {
    const b = Builder.atEnd(block, origin);
    const next = index === values.length - 1 ? otherwise : head.parent.addBlock('', block.next);
    const test = b.icmp('eq', subject, value);
    b.branch(test, targets[index], next);
    for (const [phi, own] of incoming) if (block.successors.includes(phi.block)) phi.addIncoming(own, block);
    block = next;
    return test;
  });
}

/** Gives how many there were. */
export function splitOrderingSwitches(fn: IrFunction): number {
  const switches = fn
    .blocks()
    .map(({ terminator }) => terminator)
    .filter(({ opcode, operands }) => opcode === 'switch' && operands.length > 2 && operands.length <= MAX_CASES + 1)
    .filter(
      ({ operands: [subject], metadata }) =>
        subject.kind === 'instruction' && isChoiceOfConstants(subject) && metadata.length === 0,
    );
  if (switches.length > 0) simplifyInstructions(switches.flatMap(splitIntoTests));
  return switches.length;
}
