/**
 * Runs a function on terms. Both ways of a branch are taken, and their paths are joined where they meet. A loop is
 * unrolled for as long as it is known to go on, and beyond that for a set number of trips. Calls are followed.
 */

import { reversePostOrder } from '../analysis/graph';
import { type Loop, loopsOf } from '../analysis/loops';
import { isExclusive, type Loan, newScopeRuns, withScopesBegun } from '../exec/ir/access-promises';
import { promisesIn, promisesOfArgument, promisesOfResult } from '../exec/ir/value-promises';
import { declaredScopes, isScopeDeclaration } from '../ir/alias-scopes';
import { findAttribute } from '../ir/attributes';
import { isConstant } from '../ir/constants';
import { type Block, type IrFunction, instructionsIn } from '../ir/function';
import { Flag } from '../ir/opcodes';
import type { Type } from '../ir/types';
import type { Instruction, Value } from '../ir/values';
import { Accesses } from './accesses';
import { callOutside } from './calls';
import { defined, fixedLane, type SymbolicValue } from './lanes';
import type { MemoryObject } from './objects';
import { constantValue, hold, operate, scalarsOf, widthOf } from './operations';
import { type Arrival, joinPaths, joinValues } from './paths';
import type { Path, Side } from './side';
import { and, any, equal, isFixed, no, not, or, type Term, Unprovable, yes } from './terms';

const MAX_CALL_DEPTH = 32;

/** A loop of the original goes on for too long to follow. */
export class Endless extends Unprovable {}

/** A loop that is being unrolled. */
interface Unrolling {
  readonly loop: Loop;
  /** Its values that are used after it. */
  readonly results: readonly Instruction[];
  readonly exits: Arrival[];
}

export class Activation {
  private readonly values = new Map<Value, SymbolicValue>();
  private readonly arrivals = new Map<Block, Arrival[]>();
  private readonly returns: Arrival[] = [];
  private readonly unrolling: Unrolling[] = [];
  private readonly locals: MemoryObject[] = [];
  private readonly open: Loan[];
  private scopes = newScopeRuns();
  private readonly depth: number;

  constructor(
    readonly side: Side,
    private readonly fn: IrFunction,
    /** Changed as the function runs, to end as the paths that return. */
    readonly path: Path,
    caller?: Activation,
  ) {
    this.open = [...(caller?.open ?? [])];
    this.depth = caller ? caller.depth + 1 : 0;
    if (this.depth > MAX_CALL_DEPTH) throw new Unprovable(`@${fn.name} is recursive`);
  }

  run(args: readonly SymbolicValue[]): SymbolicValue {
    const { fn, side, path } = this;
    if (loopsOf(fn).irreducibleEdges.length > 0) throw new Unprovable(`@${fn.name} has a loop with several entries`);
    for (const argument of fn.args) {
      const { attributes, type, index } = argument;
      let value = hold(side, path, promisesIn(attributes), type, args[index]);
      const copied = findAttribute(attributes, 'byval')?.type;
      if (copied) {
        const size = side.image.shapes.storeSize(copied);
        const copy = this.allocate(size, findAttribute(attributes, 'align')?.number ?? 1);
        this.accessesOf(fn.entry.first as Instruction).block('move', copy[0], value[0], fixedLane(64, BigInt(size)));
        value = copy;
      }
      const loan = { argument };
      if (isExclusive(loan)) this.open.push(loan);
      this.values.set(argument, isExclusive(loan) ? [{ ...value[0], loans: value[0].loans?.concat(loan) }] : value);
    }
    this.arrivals.set(fn.entry, [{ guard: path.guard, memory: new Map(path.memory), values: [] }]);
    this.runBlocks(reversePostOrder(fn), undefined);
    const [result] = this.enter(this.returns);
    for (const local of this.locals) path.memory.delete(local);
    return result ?? scalarsOf(side, fn.signature.result).map((type) => fixedLane(widthOf(side, type), undefined));
  }

  readonly evaluate = (value: Value): SymbolicValue =>
    isConstant(value) ? constantValue(this.side, this.path, value) : (this.values.get(value) as SymbolicValue);

  accessesOf(instruction: Instruction): Accesses {
    return new Accesses(this.side, this.path, { instruction, open: this.open, scopes: this.scopes });
  }

  call(fn: IrFunction, args: readonly SymbolicValue[]): SymbolicValue {
    return new Activation(this.side, fn, this.path, this).run(args);
  }

  private allocate(size: number, align: number): SymbolicValue {
    const object = this.side.allocate(size, align);
    this.locals.push(object);
    return [{ ...defined(object.base), loans: [] }];
  }

  private enter(arrivals: readonly Arrival[]): SymbolicValue[] {
    const { guard, memory, values } = joinPaths(arrivals);
    this.path.guard = guard;
    this.path.memory = memory;
    return values;
  }

  private runBlocks(blocks: readonly Block[], own: Loop | undefined): void {
    for (const block of blocks) {
      const loop = loopsOf(this.fn).loopOf(block);
      if (!this.arrivals.has(block)) continue;
      if (loop === own) this.runBlock(block);
      else if (loop?.header === block && loop.parent === own) this.runLoop(loop);
    }
  }

  private runLoop(loop: Loop): void {
    const results = instructionsIn(loop.blocks).filter((each) => each.hasUser(({ block }) => !loop.contains(block)));
    const exits: Arrival[] = [];
    const { mostTrips } = this.side.setting;
    this.unrolling.push({ loop, results, exits });
    for (let trips = 0, open = 0; this.arrivals.has(loop.header); trips++) {
      if (trips > mostTrips)
        throw new (this.side.role === 'original' ? Endless : Unprovable)(`a loop makes over ${mostTrips} trips`);
      const left = exits.length;
      this.runBlocks(loop.blocks, loop);
      if (exits.length === left || ++open <= this.side.setting.trips) continue;
      for (const { guard } of this.arrivals.get(loop.header) ?? []) this.side.cuts.push(guard);
      this.arrivals.delete(loop.header);
    }
    this.unrolling.pop();
    for (const [index, value] of joinValues(exits).entries()) this.values.set(results[index], value);
  }

  private runBlock(block: Block): void {
    this.side.setting.checkTime();
    const incoming = this.enter(this.arrivals.get(block) ?? []);
    this.arrivals.delete(block);
    let phis = 0;
    for (let instruction = block.first; instruction && this.path.guard !== no; instruction = instruction.next) {
      this.side.flags |= instruction.flags;
      if (instruction.opcode === 'phi') this.values.set(instruction, incoming[phis++]);
      else if (!instruction.isTerminator || instruction.call) this.values.set(instruction, this.compute(instruction));
      if (instruction.isTerminator) this.leave(instruction);
    }
  }

  private compute(instruction: Instruction): SymbolicValue {
    const { side, path } = this;
    const { opcode, type, operands, align } = instruction;
    if (instruction.atomic || instruction.has(Flag.volatile)) throw new Unprovable('an access is volatile or atomic');
    if (instruction.call) return hold(side, path, promisesOfResult(instruction), type, this.callFrom(instruction));
    const args = operands.map(this.evaluate);
    if (opcode === 'load')
      return hold(
        side,
        path,
        promisesOfResult(instruction),
        type,
        this.accessesOf(instruction).load(args[0][0], type, align),
      );
    if (opcode === 'store') {
      this.accessesOf(instruction).store(args[1][0], operands[0].type, align, args[0]);
      return [];
    }
    if (opcode !== 'alloca') return operate(side, path, instruction, args);
    const count = args[0]?.[0].bits;
    if (count && !isFixed(count)) throw new Unprovable('a local array has no fixed size');
    return this.allocate(
      side.image.shapes.allocSize(instruction.elementType as Type) * Number(count?.value ?? 1),
      align,
    );
  }

  private callFrom(call: Instruction): SymbolicValue {
    const { callee } = call;
    if (isScopeDeclaration(call)) this.scopes = withScopesBegun(this.scopes, declaredScopes(call));
    const args = call.args.map((arg, index) =>
      hold(this.side, this.path, promisesOfArgument(call, index), arg.type, this.evaluate(arg)),
    );
    if (callee.kind !== 'function')
      throw new Unprovable(callee.kind === 'asm' ? 'there is inline assembly' : 'a call goes through a pointer');
    if (callee.isDeclaration) return callOutside(this, call, callee.name, args);
    if (callee.signature !== call.call?.type || callee.signature.variadic)
      throw new Unprovable(`@${callee.name} takes a variable list of arguments`);
    return this.call(callee, args);
  }

  private leave(terminator: Instruction): void {
    const { side, path, fn } = this;
    const { opcode, targets, block } = terminator;
    const args = terminator.call ? [] : terminator.operands.map(this.evaluate);
    if (opcode === 'unreachable') side.undefinedIf(path, yes);
    else if (opcode === 'ret') {
      const values = args.map((value) => hold(side, path, promisesIn(fn.resultAttributes), fn.signature.result, value));
      this.returns.push({ ...path, values: values.length > 0 ? values : [[]] });
    } else if (opcode === 'br' || opcode === 'switch' || opcode === 'invoke') {
      const [subject, ...cases] = args.map(([lane]) => lane);
      if (subject) side.undefinedIf(path, subject.poison);
      const matches = cases.map(({ bits }) => equal(subject.bits, bits));
      const { decisions, objects } = side.setting;
      const tested = opcode === 'br' && subject ? subject.bits : yes;
      const taken = decisions && !isFixed(tested) ? decisions.decide(tested, objects) : tested;
      const conditions = opcode === 'switch' ? [not(any(matches)), ...matches] : [taken, not(taken)];
      for (const target of new Set(targets)) {
        this.go(block, target, or(...conditions.filter((_, index) => targets[index] === target)));
      }
    } else throw new Unprovable(`the prover does not know \`${opcode}\``);
  }

  private go(from: Block, to: Block, condition: Term): void {
    const guard = and(this.path.guard, condition);
    if (guard === no) return;
    const memory = condition === yes ? this.path.memory : new Map(this.path.memory);
    for (const { loop, results, exits } of this.unrolling) {
      if (!loop.contains(to)) exits.push({ guard, memory, values: results.map((each) => this.values.get(each) ?? []) });
    }
    const values = to.phis().map((phi) => this.evaluate(phi.incomingFrom(from)));
    this.arrivals.set(to, [...(this.arrivals.get(to) ?? []), { guard, memory, values }]);
  }
}
