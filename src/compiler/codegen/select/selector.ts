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
import { type MachineType, shapeOf } from '../machine-types';
import { NO_REG, type Reg } from '../registers';
import type { RegisterSpec, Row } from '../row';
import { rulesOf } from '../rule-table';
import type { AddressShape, Input, Selector } from '../rules';
import type { Target, VariadicEntry } from '../target';
import { addressShapes } from './addresses';

/** Runs the target's rules on one node at a time, collecting what they emit. */
export class RuleSelector implements Selector {
  node = new Node('undefined', 'void', [], functionOrigin);
  variadic: VariadicEntry | undefined = undefined;
  /** The current node's instructions so far. */
  emitted: MachineInstruction[] = [];
  /** The physical registers that the current call or return passes. */
  passed: Reg[] = [];
  /** By node id: the register that users name, until the node is selected and gives its own. */
  readonly placeholders: Int32Array;
  /** The node of each placeholder. */
  readonly owners = new Map<Reg, Node>();

  constructor(
    readonly fn: MachineFunction,
    private readonly target: Target,
    nodeLimit: number,
  ) {
    this.placeholders = new Int32Array(nodeLimit).fill(NO_REG);
  }

  /** Tries the node's rules in order. */
  applyRules(node: Node): Reg {
    const outer = this.node;
    this.node = node;
    const { length } = this.emitted;
    const passed = this.passed.length;
    const named = node.inputs.length > MAX_NAMED_INPUTS ? node.inputs.slice(0, MAX_NAMED_INPUTS) : node.inputs;
    for (const rule of rulesOf(this.target).candidates(node)) {
      if (rule.when && !rule.when(node)) continue;
      const result = rule.lower(this, ...named);
      if (result !== undefined || (!rule.isPattern && node.type === 'void')) {
        this.node = outer;
        return result instanceof Node ? this.reg(result) : (result ?? NO_REG);
      }
      while (this.emitted.length > length) this.emitted.pop();
      while (this.passed.length > passed) this.passed.pop();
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
      case 'half.low':
        return this.reg(node.inputs[0]);
      case 'bitcast':
        return shapeOf[node.type].isVector ? this.reg(node.inputs[0]) : undefined;
      case 'register':
        return this.copy(this.newRegister(node.type), node.reg);
      default:
        return undefined;
    }
  }

  emit(row: Row, ...inputs: Input[]): Reg {
    return this.emitRow(row, inputs)[0] ?? NO_REG;
  }

  emitAll(row: Row, ...inputs: Input[]): Reg[] {
    return this.emitRow(row, inputs);
  }

  append(instruction: MachineInstruction): void {
    instruction.origin = this.node.origin;
    this.emitted.push(instruction);
  }

  comment(text: string): void {
    this.emitted[this.emitted.length - 1].comment = text;
  }

  reg(node: Node): Reg {
    // A node that a rule made up has no place in the block, so it is selected on the spot.
    if (node.id < 0) return node.op === 'register' ? node.reg : (this.selectShared(node) ?? this.applyRules(node));
    if (this.placeholders[node.id] === NO_REG) {
      this.placeholders[node.id] = this.newRegister(node.type);
      this.owners.set(this.placeholders[node.id], node);
    }
    return this.placeholders[node.id];
  }

  constant(type: MachineType, bits: bigint): Reg {
    return this.lower('constant', type, [], { bits: BigInt.asUintN(shapeOf[type].bits, bits) });
  }

  splat(type: MachineType, lane: bigint | number): Reg {
    const { laneBits, lanes } = shapeOf[type];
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

  private emitRow(row: Row, inputs: readonly Input[]): Reg[] {
    const { specs, defCount } = row;
    if (inputs.length !== specs.length - defCount) {
      throw new Error(`${row.mnemonic} takes ${specs.length - defCount} inputs, not ${inputs.length}`);
    }
    const operands = new Array<Operand>(specs.length);
    for (let index = defCount; index < specs.length; index++) {
      const input = inputs[index - defCount];
      operands[index] = input instanceof Node ? this.reg(input) : input;
    }
    for (let index = 0; index < specs.length; index++) {
      const spec = specs[index];
      if (spec.role === 'def') operands[index] = spec.fixed ?? this.fn.newRegister(spec.class);
      else if (spec.role === 'use' && spec.fixed !== undefined && operands[index] !== spec.fixed) {
        operands[index] = this.copy(spec.fixed, operands[index] as Reg);
      }
    }
    this.append(new MachineInstruction(row, operands));

    const results = operands.slice(0, defCount) as Reg[];
    for (let index = 0; index < defCount; index++) {
      const spec = specs[index] as RegisterSpec;
      if (spec.fixed !== undefined) results[index] = this.copy(this.fn.newRegister(spec.class), spec.fixed);
    }
    return results;
  }
}

/** Enough for a `build` of bytes. A call may have more, which its rule never names. */
const MAX_NAMED_INPUTS = 32;
