import { Flag } from '../../ir/opcodes';
import { functionOrigin } from '../../ir/origin';
import { Node, type NodeFields } from '../generic/node';
import type { Operation } from '../generic/operations';
import { repeatLane } from '../lanes';
import {
  type Address,
  address,
  COPY,
  type MachineFunction,
  MachineInstruction,
  type Operand,
  UNDEFINED,
} from '../machine';
import { type MachineType, mt } from '../machine-types';
import { FIRST_VIRTUAL, isVirtual, NO_REG, type Reg } from '../registers';
import type { Row } from '../row';
import { type RuleTable, rulesOf } from '../rule-table';
import type { AddressShape, Input, Rule, Selector } from '../rules';
import type { Target, VariadicEntry } from '../target';
import { addressShapes } from './addresses';
import { barrierRow } from './barrier';

/** Runs the target's rules on one node at a time, collecting what they emit. */
export class RuleSelector implements Selector {
  node = new Node('undefined', mt.void, [], functionOrigin);
  variadic: VariadicEntry | undefined = undefined;
  /** The current node's instructions so far. */
  readonly emitted: MachineInstruction[] = [];
  /** The physical registers that the current call or return passes. */
  passed: Reg[] = [];
  /** By node id: the register that users name, until the node is selected and gives its own. */
  private readonly placeholders: Reg[];
  /** By virtual register: the id of the node whose placeholder it is, or -1. */
  private readonly owners: number[] = [];
  /** By a node with two results: the register that its `second` has promised. */
  private readonly seconds = new Map<Node, Reg>();
  /** By `asm` node: the registers that its outputs have promised. */
  private readonly outputs = new Map<Node, Reg[]>();
  private readonly rules: RuleTable;

  constructor(
    readonly fn: MachineFunction,
    readonly target: Target,
    nodeLimit: number,
  ) {
    this.placeholders = new Array<number>(nodeLimit).fill(NO_REG);
    this.rules = rulesOf(target);
  }

  /** The id of the node that `reg` stands for, or -1. */
  ownerOf(reg: Reg): number {
    return isVirtual(reg) && reg - FIRST_VIRTUAL < this.owners.length ? this.owners[reg - FIRST_VIRTUAL] : -1;
  }

  /** Tries the node's rules in order. */
  applyRules(node: Node): Reg {
    const outer = this.node;
    this.node = node;
    const { length } = this.emitted;
    const passed = this.passed.length;

    for (const rule of this.rules.candidates(node)) {
      if (rule.when && !rule.when(node)) continue;
      const result = this.tryRule(rule, node.inputs);
      if (result !== undefined || (!rule.isPattern && node.type === mt.void)) {
        this.node = outer;
        return result instanceof Node ? this.reg(result) : (result ?? NO_REG);
      }
      this.emitted.length = length;
      this.passed.length = passed;
    }
    const inputs = node.inputs.map((input) => input.type).join(', ');
    throw new Error(`${this.target.name} has no rule for ${node.type} = ${node.op}(${inputs})`);
  }

  /** What needs no instruction of the target's. */
  selectShared(node: Node): Reg | undefined {
    switch (node.op) {
      case 'undefined':
        return this.undefined(node.type);
      case 'trunc':
        return this.rules.knows('trunc', node.type) ? undefined : this.reg(node.inputs[0]);
      case 'half.low':
        return this.reg(node.inputs[0]);
      case 'bitcast':
        return node.type.isVector ? this.reg(node.inputs[0]) : undefined;
      case 'second': {
        const reg = this.newRegister(node.type);
        this.seconds.set(node.inputs[0], reg);
        return reg;
      }
      case 'barrier':
        return this.emit(barrierRow(node, this.target), ...node.inputs);
      case 'asm.output': {
        const promised = this.outputs.get(node.inputs[0]) ?? [];
        this.outputs.set(node.inputs[0], promised);
        promised[node.immediate] = this.newRegister(node.type);
        return promised[node.immediate];
      }
      case 'asm': {
        const operands = this.emitRow(node.row as Row, [...node.inputs, ...node.targets]);
        this.outputs.get(node)?.forEach((reg, index) => {
          this.copy(reg, operands[index] as Reg);
        });
        return NO_REG;
      }
      case 'register':
        return this.copy(this.newRegister(node.type), node.reg);
      default:
        return undefined;
    }
  }

  emit(row: Row, ...inputs: Input[]): Reg {
    const operands = this.emitRow(row, inputs);
    if (row.defCount === 0) return NO_REG;
    return row.hasFixedOperand ? this.resultsOf(row, operands)[0] : (operands[0] as Reg);
  }

  emitAll(row: Row, ...inputs: Input[]): Reg[] {
    return this.resultsOf(row, this.emitRow(row, inputs));
  }

  pair([first, second]: readonly Reg[]): Reg {
    const promised = this.seconds.get(this.node);
    if (promised !== undefined) this.copy(promised, second);
    return first;
  }

  append(instruction: MachineInstruction): void {
    instruction.origin = this.node.origin;
    this.emitted.push(instruction);
  }

  retract(reg: Reg): MachineInstruction | undefined {
    const last = this.emitted.at(-1);
    return last?.row.defCount === 1 && last.operands[0] === reg ? this.emitted.pop() : undefined;
  }

  comment(text: string): void {
    this.emitted[this.emitted.length - 1].comment = text;
  }

  reg(node: Node): Reg {
    // A node that a rule made up has no place in the block, so it is selected on the spot.
    if (node.id < 0) return node.op === 'register' ? node.reg : (this.selectShared(node) ?? this.applyRules(node));
    if (this.placeholders[node.id] === NO_REG) {
      this.placeholders[node.id] = this.newRegister(node.type);
      while (this.owners.length < this.fn.registerCount - 1) this.owners.push(-1);
      this.owners.push(node.id);
    }
    return this.placeholders[node.id];
  }

  constant(type: MachineType, bits: bigint): Reg {
    return this.lower('constant', type, [], { bits: BigInt.asUintN(type.bits, bits) });
  }

  splat(type: MachineType, lane: bigint | number): Reg {
    const { laneBits, lanes } = type;
    return this.constant(type, repeatLane(BigInt(lane), laneBits, lanes));
  }

  lower(op: Operation, type: MachineType, inputs: readonly (Node | Reg)[], fields?: NodeFields): Reg {
    const nodes = inputs.map((input) => (input instanceof Node ? input : this.typed(input, type)));
    const node = new Node(op, type, nodes, this.node.origin, fields);
    node.block = this.node.block;
    node.epoch = this.node.epoch;
    return this.reg(node);
  }

  typed(reg: Reg, type: MachineType): Node {
    return new Node('register', type, [], this.node.origin, { reg });
  }

  undefined(type: MachineType): Reg {
    const reg = this.newRegister(type);
    this.append(new MachineInstruction(UNDEFINED, [reg]));
    return reg;
  }

  pass(reg: Reg, value: Node | Reg): void {
    this.copy(reg, value instanceof Node ? this.reg(value) : value);
    this.passed.push(reg);
  }

  isSole(node: Node, op: Operation): boolean {
    return node.op === op && node.useCount === 1 && node.block === this.node.block;
  }

  canFoldLoad(node: Node): boolean {
    const isSoleLoad = this.isSole(node, 'load') || this.isSole(node, 'load.low');
    return isSoleLoad && node.epoch === this.node.epoch && (node.flags & Flag.volatile) === 0;
  }

  addressShapes(pointer: Node): readonly AddressShape[] {
    return addressShapes(pointer, this.node.block);
  }

  address({ base, index, scale, offset, symbol, slot }: AddressShape): Address {
    return address({ base: base && this.reg(base), index: index && this.reg(index), scale, offset, symbol, slot });
  }

  newRegister(type: MachineType): Reg {
    return this.fn.newRegister(this.target.classOf(type));
  }

  copy(to: Reg, from: Reg): Reg {
    this.append(new MachineInstruction(COPY, [to, from]));
    return to;
  }

  /** A spread is slow, and nearly every node has few inputs. */
  private tryRule({ lower }: Rule, inputs: readonly Node[]): Reg | Node | undefined {
    if (inputs.length === 0) return lower(this);
    if (inputs.length === 1) return lower(this, inputs[0]);
    return inputs.length === 2 ? lower(this, inputs[0], inputs[1]) : lower(this, ...inputs.slice(0, MAX_NAMED_INPUTS));
  }

  /** Gives its operands. */
  private emitRow(row: Row, inputs: readonly Input[]): Operand[] {
    const { specs, defCount } = row;
    if (inputs.length !== specs.length - defCount) {
      throw new Error(`${row.mnemonic} takes ${specs.length - defCount} inputs, not ${inputs.length}`);
    }
    const operands = new Array<Operand>(specs.length);
    for (let index = defCount; index < specs.length; index++) {
      const input = inputs[index - defCount];
      operands[index] = input instanceof Node ? this.reg(input) : input;
    }
    for (let index = 0; index < defCount; index++) {
      const spec = row.defs[index];
      operands[index] = spec.fixed ?? this.fn.newRegister(spec.class);
    }
    for (let index = defCount; row.hasFixedOperand && index < specs.length; index++) {
      const spec = specs[index];
      if (spec.role === 'use' && spec.fixed !== undefined && operands[index] !== spec.fixed) {
        operands[index] = this.copy(spec.fixed, operands[index] as Reg);
      }
    }
    this.emitted.push(new MachineInstruction(row, operands, this.node.origin));
    return operands;
  }

  private resultsOf({ defs }: Row, operands: readonly Operand[]): Reg[] {
    return defs.map((spec, index) =>
      spec.fixed === undefined ? (operands[index] as Reg) : this.copy(this.fn.newRegister(spec.class), spec.fixed),
    );
  }
}

/** Enough for a `build` of bytes. A call may have more, which its rule never names. */
const MAX_NAMED_INPUTS = 32;
