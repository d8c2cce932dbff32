/**
 * An interpreter that also holds the code to its promises: attributes, metadata, `inbounds` and `noalias`. To judge
 * `noalias`, it follows which arguments each pointer comes from.
 */
import { copiedFields } from '../../analysis/type-aliasing';
import { declaredScopes, isScopeDeclaration } from '../../ir/alias-scopes';
import { fits, floatClass, type IeeeFormat, intBinary, type Lane, toSigned, wrap } from '../../ir/arithmetic';
import type { Block } from '../../ir/function';
import { gepSteps } from '../../ir/gep';
import { intrinsicName } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { nameOf } from '../../ir/printer/names';
import { elementOf, type ScalarType, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { type Datum, flatten } from '../data';
import type { Region } from '../memory';
import { undefinedBehaviour } from '../stop';
import type { World } from '../world';
import {
  type AccessContext,
  isExclusive,
  type Loan,
  newScopeRuns,
  promiseBetween,
  type ScopeRuns,
  withScopesBegun,
} from './access-promises';
import { type Frame, Interpreter, type IrProgram } from './interpreter';
import { laneAt } from './operations';
import type { Routine, Source, Step } from './routine';
import {
  assumedPromises,
  isUndefinedIfBroken,
  promisesIn,
  promisesOfArgument,
  promisesOfResult,
  type ValuePromise,
} from './value-promises';

/** Undefined where it is not known. */
type Loans = readonly Loan[] | undefined;

interface Shadow {
  /** By slot. */
  readonly loans: Loans[];
  readonly open: readonly Loan[];
  scopes: ScopeRuns;
}

/** What has happened to each byte of a region. */
interface History {
  readonly accesses: Map<number, AccessContext[]>;
  readonly pointers: Map<number, Loans>;
}

const NO_LOANS: Loans = [];

function memoised<T>(compute: (instruction: Instruction) => T): (step: Step) => T {
  const known = new WeakMap<Step, T>();
  return (step) => {
    if (!known.has(step)) known.set(step, compute(step.instruction));
    return known.get(step) as T;
  };
}

const resultPromises = memoised(promisesOfResult);
const argumentPromises = memoised((call) => call.args.map((_, index) => promisesOfArgument(call, index)));
const fieldsOf = memoised(copiedFields);
const stepsOf = memoised((gep) => gepSteps(gep, gep.block.parent.module.layout));

class WaryInterpreter extends Interpreter {
  private readonly shadows = new WeakMap<Frame, Shadow>();
  private readonly histories = new WeakMap<Region, History>();
  private shadow: Shadow = { loans: [], open: [], scopes: newScopeRuns() };
  private step: Step | undefined = undefined;
  private args: readonly Datum[] = [];
  /** Those of the operands of the instruction that is running, or of the call that began this frame. */
  private operandLoans: readonly Loans[] | undefined = undefined;

  protected override advance(): void {
    this.shadow = this.shadows.get(this.frame) ?? this.begin(this.frame);
    super.advance();
  }

  protected override perform(step: Step, operands: Datum[]): void {
    const { instruction, sources } = step;
    const { fn } = this.frame.routine;
    this.step = step;
    this.args = operands;
    this.operandLoans = sources.map((source) => this.loansOf(source));
    if (instruction.opcode === 'ret' && operands.length > 0) {
      operands[0] = this.hold(promisesIn(fn.resultAttributes), fn.signature.result, operands[0], 'returns');
    } else if (instruction.call) this.checkCall(step, operands);
    super.perform(step, operands);
  }

  protected override complete(step: Step, computed: Datum): void {
    const { instruction } = step;
    const { opcode, type } = instruction;
    let result = computed;
    if (opcode === 'getelementptr' && instruction.flags !== 0) {
      const checked = (bits: Datum, lane: number) => (this.staysInBounds(step, lane) ? bits : undefined);
      result = typeof result === 'object' ? result.map(checked) : checked(result, 0);
    } else if (opcode === 'load' || instruction.call) result = this.hold(resultPromises(step), type, result, 'gives');
    if (type.kind !== 'void' && step === this.step && !this.world.firstPoison && opcode !== 'shufflevector') {
      if (flatten(result).includes(undefined) && !flatten(this.args).includes(undefined))
        this.world.firstPoison = this.place();
    }
    (this.shadows.get(this.frame) as Shadow).loans[step.slot] = this.loansOfResult(step);
    super.complete(step, result);
  }

  protected override jump(target: Block): void {
    const { slots, sources } = this.frame.routine.edge(this.frame.instruction.block, target);
    for (const [index, loans] of sources.map((source) => this.loansOf(source)).entries()) {
      this.shadow.loans[slots[index]] = loans;
    }
    super.jump(target);
  }

  private begin(frame: Frame): Shadow {
    const loans: Loans[] = [];
    const open = [...this.shadow.open];
    for (const argument of frame.routine.fn.args) {
      const { index, type, attributes } = argument;
      const verb = `is given, as ${nameOf(argument)},`;
      frame.values[index] = this.hold(promisesIn(attributes), type, frame.values[index], verb);
      const passed = this.operandLoans ? this.operandLoans[index] : NO_LOANS;
      const loan = { argument };
      if (isExclusive(loan)) open.push(loan);
      loans[index] = isExclusive(loan) ? passed?.concat(loan) : passed;
    }
    const shadow = { loans, open, scopes: newScopeRuns() };
    this.shadows.set(frame, shadow);
    this.world.memory.auditor = (kind, region, offset, size) => this.audit(kind === 'write', region, offset, size);
    return shadow;
  }

  private loansOf(source: Source): Loans {
    return typeof source === 'number' ? this.shadow.loans[source] : NO_LOANS;
  }

  private loansOfResult(step: Step): Loans {
    const { opcode, type } = step.instruction;
    const loans = this.operandLoans ?? [];
    // After a call, the step that last ran is the callee's `ret`.
    if (step !== this.step || opcode === 'getelementptr' || opcode === 'freeze') return loans[0];
    if (opcode === 'alloca') return NO_LOANS;
    if (opcode === 'select') return typeof this.args[0] === 'object' ? undefined : loans[this.args[0] ? 1 : 2];
    const address = opcode === 'load' && type.kind === 'pointer' ? Number(this.args[0]) : undefined;
    const region = address === undefined ? undefined : this.world.memory.regionBelow(address);
    if (!region) return undefined;
    const { pointers } = this.historyOf(region);
    const offset = Number(address) - region.spec.base;
    return pointers.has(offset) || !region.spec.isVisible ? pointers.get(offset) : NO_LOANS;
  }

  private historyOf(region: Region): History {
    const history = this.histories.get(region) ?? { accesses: new Map(), pointers: new Map() };
    this.histories.set(region, history);
    return history;
  }

  private checkCall(step: Step, operands: Datum[]): void {
    const { instruction } = step;
    for (const [index, promises] of argumentPromises(step).entries()) {
      operands[index] = this.hold(promises, instruction.operands[index].type, operands[index], 'passes');
    }
    if (isScopeDeclaration(instruction)) {
      this.shadow.scopes = withScopesBegun(this.shadow.scopes, declaredScopes(instruction));
    }
    for (const { operand, promise } of intrinsicName(instruction) === 'assume' ? assumedPromises(instruction) : []) {
      const held = promise && this.hold([promise], instruction.operands[operand].type, operands[operand], 'assumes');
      if (promise && held === undefined) throw undefinedBehaviour('assumes what is not so');
    }
  }

  /** The value, with poison in each lane that breaks a promise. */
  private hold(promises: readonly ValuePromise[], type: Type, value: Datum, verb: string): Datum {
    if (promises.length === 0 || type.kind === 'void') return value;
    const lanes = flatten(value).reverse();
    return this.world.shapes.build(type, (scalar) =>
      promises.reduce((lane, promise) => {
        if (lane !== undefined && this.keeps(promise, scalar, lane)) return lane;
        if (!isUndefinedIfBroken(promise)) return undefined;
        const what = lane === undefined ? 'poison' : 'a pointer to too few bytes';
        throw undefinedBehaviour(`${verb} ${what}, which \`${promise.kind}\` forbids`);
      }, lanes.pop()),
    );
  }

  private keeps(promise: ValuePromise, type: ScalarType, lane: bigint): boolean {
    switch (promise.kind) {
      case 'nonnull':
        return lane !== 0n;
      case 'align':
        return Number(lane) % promise.bytes === 0;
      case 'range': {
        const width = this.world.shapes.layout.scalarBits(type);
        return promise.ranges.some(([low, high]) => wrap(width, lane - low) < wrap(width, high - low));
      }
      case 'nofpclass':
        return type.text === 'ppc_fp128' || (floatClass(type.text as IeeeFormat, lane) & promise.classes) === 0;
      case 'dereferenceable': {
        const region = this.world.memory.regionAt(Number(lane), promise.bytes);
        region?.touch(Number(lane) - region.spec.base, promise.bytes);
        return region !== undefined || (promise.orNull && lane === 0n);
      }
      default:
        return true;
    }
  }

  private staysInBounds(step: Step, lane: number): boolean {
    const { instruction } = step;
    const { shapes, memory } = this.world;
    const width = shapes.layout.scalarBits(elementOf(instruction.type));
    const [isSigned, isUnsigned] = [instruction.has(Flag.nusw | Flag.inbounds), instruction.has(Flag.nuw)];
    const flags = (isSigned ? Flag.nsw : 0) | (isUnsigned ? Flag.nuw : 0);
    const start = laneAt(this.args[0], lane) ?? 0n;
    const region = memory.regionAt(Number(start), 0);
    const reached = [start];
    let total: Lane = 0n;
    for (const { position, stride, scalable, isFixed } of stepsOf(step)) {
      const indexWidth = shapes.layout.scalarBits(elementOf(instruction.operands[position].type));
      const index = isFixed ? 1n : toSigned(indexWidth, laneAt(this.args[position], lane) ?? 0n);
      const scale = stride * BigInt(scalable ? shapes.vscale : 1);
      const offset = intBinary('mul', width, wrap(width, index), wrap(width, scale), flags);
      total = offset === undefined || total === undefined ? undefined : intBinary('add', width, total, offset, flags);
      if (total === undefined || !fits(width, index, true)) return false;
      const address = start + (isUnsigned ? total : toSigned(width, total));
      if (!fits(width, address, false)) return false;
      reached.push(address);
    }
    if (!instruction.has(Flag.inbounds) || reached.every((address) => address === start)) return true;
    if (!region || reached.some((address) => memory.regionAt(Number(address), 0) !== region)) return false;
    for (const address of reached) region.touch(Number(address) - region.spec.base, 0);
    return true;
  }

  private audit(isWrite: boolean, region: Region, offset: number, size: number): void {
    const { instruction } = this.step as Step;
    const { opcode, operands } = instruction;
    const pointers = operands.flatMap(({ type }, index) => (/^ptr|x ptr/.test(type.text) ? [index] : []));
    // A copy reads through its second pointer, and a call's last operand is the callee.
    const position = opcode === 'store' ? 1 : pointers[instruction.call && !isWrite && pointers.length > 2 ? 1 : 0];
    const isPlain = !instruction.call || intrinsicName(instruction) !== undefined;
    const history = this.historyOf(region);
    if (isWrite && (opcode !== 'store' || position !== pointers[0])) {
      for (let byte = offset; byte < offset + size; byte++) {
        history.pointers.set(byte, opcode === 'store' ? this.operandLoans?.[0] : undefined);
      }
    }
    // Unoptimised code does little else but use its own variables, and no caller can make those overlap.
    if (!region.spec.isVisible) return;
    const { open, scopes } = this.shadow;
    const basedOn = isPlain ? this.operandLoans?.[position] : undefined;
    const whole = { instruction, isWrite, open, basedOn, scopes };
    const fields = fieldsOf(this.step as Step);
    for (let byte = offset; byte < offset + size; byte++) {
      const fieldTag = fields.find(({ start, end }) => start <= byte - offset && byte - offset < end)?.tag;
      const access = fieldTag ? { ...whole, fieldTag } : whole;
      const earlier = history.accesses.get(byte) ?? [];
      for (const other of earlier) {
        const promise = promiseBetween(access, other);
        if (promise) throw undefinedBehaviour(describeBreach(promise, region.spec.name));
      }
      const others = earlier.filter((other) => other.instruction !== instruction || other.basedOn !== basedOn);
      history.accesses.set(byte, [...others.slice(-MAX_REMEMBERED), access]);
    }
  }
}

/** A byte's latest accesses, which bounds the work for each. */
const MAX_REMEMBERED = 8;

function describeBreach(promise: Loan | 'types' | 'scopes', name: string): string {
  if (promise === 'types') return `uses bytes of ${name} as two types, which strict aliasing forbids`;
  const rule = promise === 'scopes' ? 'its alias scopes' : `\`noalias\` (\`restrict\`) on ${nameOf(promise.argument)}`;
  return `reaches bytes of ${name} that another pointer also reaches, against ${rule}`;
}

/** A wary one if the program's setting says so. */
export function startInterpreter(program: IrProgram, world: World, name: string, args: readonly Datum[]): Interpreter {
  const Kind = program.setting.isWary ? WaryInterpreter : Interpreter;
  return new Kind(program, world, program.routine(name) as Routine, args);
}
