/** Inlining through an `invoke`: whatever the copy throws must reach the invoke's landing pad. */
import { Builder } from '../../ir/builder';
import { addClauses, callToInvoke, landingPadOf, mayUnwind, splitAfterPad } from '../../ir/exceptions';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';

export class UnwindEdge {
  private readonly pad: Instruction;
  /** What each phi beside the pad receives along the edge. */
  private readonly passed: (readonly [phi: Instruction, value: Value])[];

  /** Make it while the invoke still stands. */
  constructor({ targets, block }: Instruction) {
    this.pad = landingPadOf(targets[1]) as Instruction;
    this.passed = targets[1].phis().map((phi) => [phi, phi.incomingFrom(block)]);
  }

  /** Gives the calls and invokes that the copied blocks then have. */
  adopt(blocks: readonly Block[], calls: readonly Instruction[]): Instruction[] {
    for (const block of blocks) {
      const inner = landingPadOf(block);
      if (inner) addClauses(inner, this.pad);
    }
    const resumes = blocks.map(({ terminator }) => terminator).filter(({ opcode }) => opcode === 'resume');
    // Last first, so that each instruction moves to a new block only once.
    const adopted = calls.toReversed().map((call) => this.catchFrom(call));
    if (resumes.length > 0) this.forward(resumes);
    return adopted.reverse();
  }

  private catchFrom(call: Instruction): Instruction {
    if (call.opcode === 'invoke' || !mayUnwind(call)) return call;
    const invoke = callToInvoke(call, this.pad.block);
    for (const [phi, value] of this.passed) phi.addIncoming(value, invoke.block);
    return invoke;
  }

  /** The exception has landed already, so it enters just after the pad. */
  private forward(resumes: readonly Instruction[]): void {
    const { body, twins } = splitAfterPad(this.pad);
    for (const resume of resumes) {
      const { block, origin } = resume;
      twins.get(this.pad)?.addIncoming(resume.operands[0], block);
      // In a loop through the pad, the edge may pass on one of the pad's own values.
      for (const [phi, value] of this.passed)
        twins.get(phi)?.addIncoming(twins.get(value as Instruction) ?? value, block);
      resume.erase();
      Builder.atEnd(block, origin).jump(body);
    }
  }
}
