/** The blocks of one real vector loop, as the frame of its body. */
import type { Access } from '../../../analysis/dependence';
import type { Expr } from '../../../analysis/induction';
import type { Builder } from '../../../ir/builder';
import type { Block } from '../../../ir/function';
import { type IntType, i1 } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { Condition } from '../carried/assignment';
import type { Aftermath, Carried, Frame } from '../widen/frame';
import { joinValues, markVectorised, type Progress, type Surroundings } from './surroundings';

export class LoopFrame implements Frame {
  readonly isReal = true;
  readonly inside: Builder;
  readonly first: Value;
  /** Where a trip that gives up goes, if one can. */
  givenUp: Builder | undefined = undefined;
  private readonly counter: Instruction;
  private readonly header: Builder;
  private readonly initials: Map<Instruction, Value>;
  /** The block after the loop, and the one in which its last trip ended. */
  private exit: { readonly block: Block; readonly latch: Block } | undefined = undefined;

  constructor(
    private readonly s: Surroundings,
    readonly outside: Builder,
    from: Progress,
    private readonly name: string,
  ) {
    this.inside = s.addBlock(`${name}.body`);
    this.header = s.builderIn(this.inside.block);
    this.first = from.index;
    this.initials = new Map(from.phis);
    this.counter = this.header.phi(from.index.type, 'index');
  }

  invariant(value: Value): Value {
    return this.s.expander.value(value);
  }

  expand(invariant: Expr, type: IntType): Value {
    return this.s.expander.int(invariant, type);
  }

  pointer(address: Expr, base: Value): Value {
    return this.s.expander.pointer(address, base);
  }

  initial(phi: Instruction): Value {
    const initial = this.initials.get(phi) ?? this.s.inductionAt(phi, this.first, this.outside);
    this.initials.set(phi, initial);
    return initial;
  }

  step(phi: Instruction): Value {
    return this.s.stepOf(phi);
  }

  address(access: Access): ReturnType<Frame['address']> {
    return this.s.addressAt(access, this.counter, this.inside);
  }

  firstAddress(access: Access): Value {
    return this.s.addressAt(access, this.first, this.outside).pointer;
  }

  index(): Value {
    return this.counter;
  }

  carry(initial: Value, name: string): Carried {
    const phi = this.header.phi(initial.type, name);
    phi.addIncoming(initial, this.outside.block);
    let final: Value | undefined;
    return {
      value: phi,
      close: (next) => phi.addIncoming(next, this.inside.block),
      final: () => {
        final ??= this.joinAtExit(`${phi.name || 'carried'}.final`, phi.operands[1], phi);
        return final;
      },
    };
  }

  leaveIfAny(mask: Value): void {
    const { inside, s, name } = this;
    const goesOn = s.addBlock(`${name}.go`).block;
    this.givenUp = s.addBlock(`${name}.leave`);
    inside.branch(inside.named('leaves', inside.intrinsic('vector.reduce.or', i1, [mask])), this.givenUp.block, goesOn);
    inside.moveTo(goesOn);
  }

  /** Ends the body, and enters it from `outside`. `stop` is where a trip that gives up leaves the scalar loop to start. */
  close(advanced: Value, isDone: Condition, done: Value, stop: Value, lastLane: (after: Builder) => Value): Aftermath {
    const { s, inside, outside, counter } = this;
    const builder = s.addBlock(`${this.name}.exit`);
    counter.addIncoming(this.first, outside.block);
    counter.addIncoming(advanced, inside.block);
    const [ifTrue, ifFalse] = isDone.holds ? [builder, this.header] : [this.header, builder];
    markVectorised(inside.branch(isDone.value, ifTrue.block, ifFalse.block));
    this.givenUp?.jump(builder.block);
    outside.jump(this.header.block);
    // What resumes the scalar loop may still ask for invariants.
    outside.moveTo(outside.block);
    this.exit = { block: builder.block, latch: inside.block };
    return {
      builder,
      done: this.joinAtExit('done', done, stop),
      lastLane: () => lastLane(builder),
      addBlock: (name) => s.addBlock(name),
      inductionAt: (phi, iteration) => s.inductionAt(phi, iteration, builder),
    };
  }

  /** After the loop: one value if it ran to its end, and another if it gave up. */
  joinAtExit(name: string, atEnd: Value, onGivingUp: Value): Value {
    const { exit, givenUp } = this;
    if (!exit || !givenUp) return atEnd;
    const ways = [
      { block: exit.latch, value: atEnd },
      { block: givenUp.block, value: onGivingUp },
    ];
    return joinValues(this.s.builderIn(exit.block), name, ways);
  }
}
