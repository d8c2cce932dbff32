/**
 * Moves a loop's test from its top to its bottom, behind a guard.
 *
 *   while (c) body;   =>   if (c) do body; while (c);
 *
 * That saves a branch in each iteration, and whatever enters the loop is then certain to run its body.
 */

import { Facts } from '../../analysis/facts';
import type { Loop } from '../../analysis/loops';
import { forgetScopes } from '../../ir/alias-scopes';
import { setWeights, weightsOf } from '../../ir/branch-weights';
import { Builder } from '../../ir/builder';
import { CloneMap } from '../../ir/clone';
import { isConstant } from '../../ir/constants';
import { replaceWithJump, splitEdge } from '../../ir/edges';
import { isPure } from '../../ir/effects';
import type { Block } from '../../ir/function';
import { intrinsicName } from '../../ir/intrinsics';
import type { Instruction, Value } from '../../ir/values';
import { asOpcode } from '../../ir/values';
import {
  anchorOf,
  blockOfUse,
  derivedName,
  establishForm,
  type LoopForm,
  moveHints,
  structuralRemarkCodes,
  transformLoops,
} from '../loops';
import { strictAliasingNote } from '../loops/strict-aliasing';
import type { FunctionPass } from '../pass';
import { chooseOnEdge } from '../propagate/choices';
import { foldInstruction, simplifyInstructions } from '../simplify';

export const loopRotate: FunctionPass = {
  name: 'loop-rotate',
  description: 'Turns loops that test at the top into guarded loops that test at the bottom.',
  after: 'LLVM',
  options: {
    'max-header': { default: 16, range: [0, 1000], description: 'The most instructions to copy into the guard.' },
  },
  counters: { loopsRotated: 'Loops that now test at the bottom.' },
  remarkCodes: {
    ...structuralRemarkCodes,
    rotated: 'The test moved to the bottom of the loop.',
    'header-too-large': 'Too much comes before the test to copy it into a guard.',
    'no-test-at-top': 'The loop tests neither in its first block nor in its last.',
  },
  run(fn, context) {
    const { remarks, options } = context;
    const bodies: Block[] = [];
    transformLoops(fn, context, {
      takesInvokes: true,
      plan(loop, evolution) {
        const { header, latches } = loop;
        if (latches.every((latch) => loop.canLeaveFrom(latch))) return undefined;
        const test = header.terminator;
        const landing = latches.length === 1 ? emptyLatchSource(latches[0], loop) : undefined;
        if (!landing && (test.opcode !== 'br' || !loop.canLeaveFrom(header))) {
          const message =
            'The first block does not end in a two-way branch out of the loop, so there is no test to move.';
          remarks.missed(anchorOf(loop), 'no-test-at-top', message);
          return undefined;
        }
        const size = header.instructions().length - header.phis().length - 1;
        if (!landing && size > Number(options['max-header'])) {
          const message = `The guard would need a copy of the ${size} instructions before this test.`;
          remarks.missed(test, 'header-too-large', message, { kind: 'option', option: 'max-header', value: size });
          return undefined;
        }
        context.count('loopsRotated');
        const result = landing ? 'The test now branches straight back to the top.' : 'The test now ends the loop.';
        const isSteady = (load: Instruction) =>
          load.opcode === 'load' && evolution.invarianceIn(loop).isInvariant(load);
        const steady = landing ? [] : header.instructions().filter(isSteady);
        const hoisting = steady.length > 0 ? ' What it loads never changes, and is loaded only for the guard.' : '';
        remarks.applied(
          landing?.terminator ?? test,
          'rotated',
          result + hoisting + strictAliasingNote(loop, evolution, steady),
        );
        if (landing) return () => bypassLatch(latches[0], landing, header);
        return () => {
          const { body, untidy } = rotate(establishForm(loop), steady);
          bodies.push(body);
          return untidy;
        };
      },
    });
    // A body now comes straight after its test, whose outcome may settle what its variables receive.
    for (const body of bodies) {
      for (const from of body.isErased ? [] : body.predecessors)
        simplifyInstructions([...chooseOnEdge(from, body, new Facts())].flat());
    }
  },
};

/** The exit test that is already last, but for a latch that only jumps. */
function emptyLatchSource(latch: Block, loop: Loop): Block | undefined {
  const [source, other] = latch.predecessors;
  const isEmpty = latch.first === latch.last && latch.terminator.operands.length === 0;
  return isEmpty && !other && loop.canLeaveFrom(source) && source.terminator.opcode === 'br' ? source : undefined;
}

function bypassLatch(latch: Block, source: Block, header: Block): undefined {
  for (const phi of header.phis()) phi.replaceIncomingBlock(latch, source);
  moveHints(latch.terminator, source.terminator);
  source.terminator.replaceTarget(latch, header);
  latch.erase();
}

function rotate({ preheader, header, latch, exits, blocks }: LoopForm, steadyLoads: readonly Instruction[]) {
  forgetScopes(header.instructions());
  const test = header.terminator;
  const exit = test.targets.find((target) => exits.includes(target)) as Block;
  let body = test.targets.find((target) => target !== exit) as Block;
  if (body.predecessors.length > 1) body = splitEdge(header, body, derivedName(header, 'body'));
  for (const phi of body.phis()) phi.replaceWith(phi.operands[0]);

  const first = copyIntoGuard(header, preheader, steadyLoads);
  const usesBeyond = (value: Instruction) => value.uses().filter((use) => blockOfUse(use) !== header);
  for (const value of header.instructions().reverse()) {
    const uses = isCheaperThanPhi(value, blocks) ? usesBeyond(value) : [];
    const copy = uses.length > 0 ? body.insert(value.copy(), body.first) : value;
    for (const { user, index } of uses) user.setOperand(index, copy);
  }
  for (const value of header.instructions()) {
    const uses = usesBeyond(value);
    if (uses.length === 0) continue;
    const phi = Builder.atEnd(body, value.origin).phi(value.type, value.name);
    for (const { user, index } of uses) user.setOperand(index, phi);
    phi.addIncoming(first.value(value), preheader);
    phi.addIncoming(value, header);
  }
  for (const phi of exit.phis()) phi.addIncoming(first.value(phi.incomingFrom(header)), preheader);
  for (const phi of header.phis()) {
    phi.replaceAllUsesWith(phi.incomingFrom(latch));
    phi.erase();
  }

  const condition = first.value(test.operands[0]);
  const [ifTrue, ifFalse] = test.targets.map((target) => (target === exit ? exit : body));
  preheader.terminator.erase();
  setWeights(Builder.atEnd(preheader, test.origin).branch(condition, ifTrue, ifFalse), weightsOf(test));
  if (condition.kind === 'int') replaceWithJump(preheader, condition.bits === 1n ? ifTrue : ifFalse);
  moveHints(latch.terminator, test);
  header.parent.moveBlock(header, latch.next);
  return { body, untidy: [preheader, header, body, exit] };
}

/** Carrying `i + 1`, `sext i` or `min(n - 4 * i, 4)` round the loop beside `i` would look like a second variable. */
function isCheaperThanPhi(instruction: Instruction, blocks: readonly Block[]): boolean {
  const { opcode, operands } = instruction;
  if (!/^([sz]ext|trunc|add|sub|shl|or|getelementptr|umin)$/.test(intrinsicName(instruction) ?? opcode)) return false;
  if (operands.slice(1).every(isConstant)) return true;
  const [varying, other] = operands.filter((each) => each.kind === 'instruction' && blocks.includes(each.block));
  const scaled = other ? undefined : varying && (asOpcode(varying, 'shl') ?? asOpcode(varying, 'mul'));
  return scaled !== undefined && asOpcode(scaled.operands[0], 'phi')?.block === instruction.block;
}

/** Runs the header once in the preheader. What is invariant moves there, so that guard and loop speak of one value. */
function copyIntoGuard(header: Block, preheader: Block, steadyLoads: readonly Instruction[]): CloneMap {
  const first = new CloneMap();
  const builder = Builder.atEnd(preheader).folding(foldInstruction);
  const isLocal = (value: Value) => value.kind === 'instruction' && value.block === header;
  for (const instruction of header.instructions().slice(0, -1)) {
    if (instruction.opcode === 'phi') first.values.set(instruction, instruction.incomingFrom(preheader));
    else if ((isPure(instruction) || steadyLoads.includes(instruction)) && !instruction.operands.some(isLocal)) {
      instruction.moveBefore(preheader.terminator);
    } else {
      builder.origin = instruction.origin;
      first.values.set(
        instruction,
        builder.fold(instruction.copy(instruction.operands.map((operand) => first.value(operand)))),
      );
    }
  }
  return first;
}
