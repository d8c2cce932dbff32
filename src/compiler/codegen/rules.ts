/** Lowering rules: how a target turns one generic operation into its instructions. The first match wins. */
import type { Node, NodeFields } from './generic/node';
import type { Operation } from './generic/operations';
import type { Address, MachineFunction, MachineInstruction, MachineSymbol, Operand, Slot } from './machine';
import { type MachineType, mt, type TypeName } from './machine-types';
import type { Reg } from './registers';
import type { Row } from './row';
import type { Target, VariadicEntry } from './target';

/** One way to see a pointer as `base + index * scale + offset`, where a symbol or slot may stand for `base`. */
export interface AddressShape {
  readonly base?: Node;
  readonly index?: Node;
  /** A power of two. */
  readonly scale: number;
  /** Fits 32 signed bits. */
  readonly offset: number;
  readonly symbol?: MachineSymbol;
  readonly slot?: Slot;
}

/** A node stands for the register that holds its value. */
export type Input = Operand | Node;

/**
 * What a rule works with. Nodes are selected from last to first, and one without effects only if some instruction
 * reads its register. So a rule folds an input by looking through it and not using it.
 */
export interface Selector {
  /** The node being selected. */
  readonly node: Node;
  readonly fn: MachineFunction;
  readonly target: Target;
  /** In a function that calls `va_start`. */
  readonly variadic: VariadicEntry | undefined;
  /** `inputs` are the row's operands but its defs. Gives a new register for the first def, or `NO_REG`. */
  emit(row: Row, ...inputs: Input[]): Reg;
  /** Gives every def. */
  emitAll(row: Row, ...inputs: Input[]): Reg[];
  /** For an operation with two results: hands the second register to its `second` node, and gives the first. */
  pair(registers: readonly Reg[]): Reg;
  /** Adds an instruction whose operands are all given, such as one that writes the stack pointer. */
  append(instruction: MachineInstruction): void;
  /** Takes back the last instruction, if that defines `reg`, so that the rule can emit another form of it. */
  retract(reg: Reg): MachineInstruction | undefined;
  /** Explains the last instruction in listings. */
  comment(text: string): void;
  reg(node: Node): Reg;
  /** Selects a constant or another generic operation here and now. The target must have a rule for it. */
  constant(type: MachineType, bits: bigint): Reg;
  /** Likewise, with `lane` in every lane. */
  splat(type: MachineType, lane: bigint | number): Reg;
  /** A bare register among `inputs` is taken to have the result's type; `typed` says otherwise. */
  lower(op: Operation, type: MachineType, inputs: readonly (Node | Reg)[], fields?: NodeFields): Reg;
  typed(reg: Reg, type: MachineType): Node;
  undefined(type: MachineType): Reg;
  newRegister(type: MachineType): Reg;
  /** Gives `to`. A copy into a longer group fills only its first registers. */
  copy(to: Reg, from: Reg): Reg;
  /** In a `call` rule: also passes `value` in a physical register. */
  pass(reg: Reg, value: Node | Reg): void;
  /** Whether `node` is this operation, in this block and used only once, so that folding it saves its instruction. */
  isSole(node: Node, op: Operation): boolean;
  /** Whether `node` is a plain `load` or `load.low` that is used only once and may move to here. */
  canFoldLoad(node: Node): boolean;
  /** The ways to see `pointer`, those that fold the most first. The last is always the pointer alone, as `base`. */
  addressShapes(pointer: Node): readonly AddressShape[];
  address(shape: AddressShape): Address;
}

/** Gives the register with the node's value (which may be an input's), or anything but undefined if it has none. */
export type RuleBody = (m: Selector, ...inputs: Node[]) => Reg | Node | undefined;

export interface Rule {
  readonly op: Operation;
  readonly types: readonly MachineType[];
  /** A pattern may decline by returning undefined, and what it emitted is dropped. It makes nothing legal. */
  readonly isPattern: boolean;
  /** Limits the rule by the node's own fields and its inputs' types, never by what the inputs are. */
  readonly when: ((node: Node) => boolean) | undefined;
  readonly lower: RuleBody;
}

/** One type or several, each as it is or by its name. */
export type Types = MachineType | TypeName | readonly (MachineType | TypeName)[];

const listOf = (types: Types): MachineType[] =>
  [types].flat().map((type) => (typeof type === 'string' ? mt[type] : type));

/** Makes `op` legal on `types`. Constants of commutative operations and compares are always the second input. */
export function rule(op: Operation, types: Types, lower: RuleBody, when?: (node: Node) => boolean): Rule[] {
  return [{ op, types: listOf(types), isPattern: false, when, lower }];
}

/** A better lowering for special inputs: an immediate, a folded load, a fused pair. */
export function pattern(op: Operation, types: Types, lower: RuleBody): Rule[] {
  return [{ op, types: listOf(types), isPattern: true, when: undefined, lower }];
}

/** One instruction that takes the inputs as they are. */
export function direct(op: Operation, rows: Partial<Record<TypeName, Row>>, when?: (node: Node) => boolean): Rule[] {
  return Object.entries(rows).flatMap(([type, row]) =>
    rule(op, type as TypeName, (m, ...inputs) => m.emit(row, ...inputs), when),
  );
}

/** A `when` on the type of the last input: a conversion's source, or the narrow lanes of `sad` and `dot`. */
export function from(...sources: (MachineType | TypeName)[]): (node: Node) => boolean {
  const types = listOf(sources);
  return ({ inputs }) => types.includes(inputs[inputs.length - 1].type);
}
