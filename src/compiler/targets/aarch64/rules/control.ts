/** Compares, selects, branches and calls. */
import type { Node } from '../../../codegen/generic/node';
import { address, type MachineBlock, MachineInstruction } from '../../../codegen/machine';
import { floatTypes, intTypes } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import type { Branches } from '../../../codegen/target';
import { exactLog2 } from '../../../ir/arithmetic';
import { type Condition, codeOf, opposite } from '../../arm/conditions';
import { inverted } from '../../matching';
import { widthOf } from '../registers';
import { branchIf, branchOnBit, branchOnZero, call, jump, jumpToRegister, ret, tailCall, trap } from '../rows/control';
import { fcsel } from '../rows/float';
import { binary, conditionalChange, conditionalSelect, conditionalSet, type Selection } from '../rows/integer';
import { access, addressOfSymbol } from '../rows/memory';
import { chainInputs, emitChain, emitCompare, emitFlags, fuseFlags, isCompare, withoutNegations } from './flags';
import { negated, width } from './matching';

const emitBoolean = (m: Selector, condition: Condition): Reg => m.emit(conditionalSet('cset', 32), codeOf(condition));

const constantSelections = new Map<bigint | undefined, Selection>([
  [0n, 'csel'],
  [1n, 'csinc'],
  [-1n, 'csinv'],
]);

/** A select whose false side is something that the instruction can make for free. */
function selectAltered(m: Selector, condition: Condition, ifTrue: Node, ifFalse: Node): Reg | undefined {
  const code = codeOf(condition);
  if (ifFalse.constant === 0n && (ifTrue.constant === 1n || ifTrue.constant === -1n)) {
    return m.emit(conditionalSet(ifTrue.constant === 1n ? 'cset' : 'csetm', width(m)), code);
  }
  const ofZero = constantSelections.get(ifFalse.constant);
  if (ofZero && ifTrue.constant !== 0n) return m.emit(conditionalSelect(ofZero, width(m), true), ifTrue, code);
  if (!m.isSole(ifFalse, ifFalse.op)) return undefined;

  const incremented = ifFalse.op === 'add' && ifFalse.inputs[1].constant === 1n ? ifFalse.inputs[0] : undefined;
  const source = incremented ?? inverted(ifFalse) ?? negated(ifFalse);
  if (!source) return undefined;
  const name = incremented ? 'csinc' : ifFalse.op === 'xor' ? 'csinv' : 'csneg';
  if (source !== ifTrue || name === 'csinv')
    return m.emit(conditionalSelect(name, width(m), false), ifTrue, source, code);
  return m.emit(conditionalChange(incremented ? 'inc' : 'neg', width(m)), source, codeOf(opposite(condition)));
}

const selectInteger: RuleBody = (m, boolean, ifTrue, ifFalse) => {
  const condition = emitFlags(m, boolean);
  return (
    selectAltered(m, condition, ifTrue, ifFalse) ??
    selectAltered(m, opposite(condition), ifFalse, ifTrue) ??
    m.emit(conditionalSelect('csel', width(m), false), ifTrue, ifFalse, codeOf(condition))
  );
};

/** The compare that `node` is, widened or not, if nothing else needs its value. */
function soleCompare(m: Selector, node: Node): Node | undefined {
  const boolean = m.isSole(node, 'zext') ? node.inputs[0] : node;
  return isCompare(m, boolean) && boolean.useCount === 1 ? boolean : undefined;
}

const addBoolean: RuleBody = (m, a, b) => {
  const [value, boolean] = soleCompare(m, b) ? [a, soleCompare(m, b)] : [b, soleCompare(m, a)];
  return boolean && m.emit(conditionalChange('inc', width(m)), value, codeOf(emitFlags(m, boolean)));
};

const negateBoolean: RuleBody = (m, a, b) => {
  const boolean = a.constant === 0n ? soleCompare(m, b) : undefined;
  return boolean && m.emit(conditionalSet('csetm', width(m)), codeOf(emitFlags(m, boolean)));
};

const chainBooleans: RuleBody = (m) => {
  const chain = chainInputs(m, m.node);
  return chain && emitBoolean(m, emitChain(m, m.node, chain));
};

function branchOnValue(m: Selector, value: Node, isZero: boolean, target: MachineBlock): Reg {
  const size = widthOf(value.type);
  const mask = value.op === 'and' && value.block === m.node.block ? value.inputs[1].constant : undefined;
  const bit = mask === undefined ? undefined : exactLog2(BigInt.asUintN(size, mask));
  if (bit === undefined) return m.emit(branchOnZero(isZero, size), value, target);
  return m.emit(branchOnBit(isZero, bit < 32 ? 32 : 64), value.inputs[0], bit, target);
}

/** `cbz` and `tbz`, for a compare that needs no flags. */
function branchWithoutFlags(m: Selector, test: Node, sense: boolean, target: MachineBlock): Reg | undefined {
  if (test.op !== 'icmp' || !isCompare(m, test)) return undefined;
  const [value, { constant }] = test.inputs;
  const { predicate } = test;
  if (constant === 0n && (predicate === 'eq' || predicate === 'ne')) {
    return branchOnValue(m, value, (predicate === 'eq') === sense, target);
  }
  const testsSign = constant === 0n ? ['slt', 'sge'] : constant === -1n ? ['sle', 'sgt'] : [];
  if (!testsSign.includes(predicate)) return undefined;
  const size = widthOf(value.type);
  return m.emit(branchOnBit((predicate === testsSign[1]) === sense, size), value, size - 1, target);
}

const branch: RuleBody = (m, boolean) => {
  const [ifTrue, ifFalse] = m.node.targets;
  const [test, sense] = withoutNegations(boolean);
  if (branchWithoutFlags(m, test, sense, ifTrue) === undefined) {
    const condition = fuseFlags(m, test);
    if (condition) m.emit(branchIf(sense ? condition : opposite(condition)), ifTrue);
    else branchOnValue(m, test, !sense, ifTrue);
  }
  return m.emit(jump, ifFalse);
};

const jumpThroughTable: RuleBody = (m, index) => {
  const table = m.emit(addressOfSymbol(false), { kind: 'table', targets: m.node.targets.slice() });
  const distance = m.emit(access('load.signed64.4', 'lsl'), address({ base: table, index: m.reg(index), scale: 4 }));
  return m.emit(jumpToRegister, m.emit(binary('add', 64), table, distance));
};

const calling =
  (row: (isDirect: boolean) => Row): RuleBody =>
  (m) => {
    const { symbol, call: transfer } = m.node;
    return m.emit(row(!transfer?.callee), transfer?.callee ?? (symbol as NonNullable<typeof symbol>));
  };

export const controlRules = (): Rule[] => [
  ...rule('icmp', intTypes, (m) => emitBoolean(m, emitCompare(m, m.node))),
  ...rule('fcmp', floatTypes, (m) => emitBoolean(m, emitCompare(m, m.node))),
  ...rule('select', intTypes, selectInteger),
  ...rule('select', floatTypes, (m, boolean, a, b) => m.emit(fcsel(width(m)), a, b, codeOf(emitFlags(m, boolean)))),
  ...pattern('add', intTypes, addBoolean),
  ...pattern('sub', intTypes, negateBoolean),
  ...pattern('and', 'i32', chainBooleans),
  ...pattern('or', 'i32', chainBooleans),

  ...rule('jump', 'void', (m) => m.emit(jump, m.node.targets[0])),
  ...rule('branch', 'void', branch),
  ...rule('jump.table', 'void', jumpThroughTable),
  ...rule('jump.indirect', 'void', (m, target) => m.emit(jumpToRegister, target)),
  ...rule('call', 'void', calling(call)),
  ...rule('tail.call', 'void', calling(tailCall)),
  ...rule('return', 'void', (m) => m.emit(ret)),
  ...rule('trap', 'void', (m) => m.emit(trap)),
];

function oppositeBranch(row: Row): Row | undefined {
  const [condition] = branchIf.keysOf(row) ?? [];
  if (condition) return branchIf(opposite(condition));
  const family = branchOnZero.keysOf(row) ? branchOnZero : branchOnBit;
  const keys = family.keysOf(row);
  return keys && family(!keys[0], keys[1]);
}

export const branches: Branches = {
  jump,
  invert({ row, operands, origin }, target) {
    const inverse = oppositeBranch(row);
    return inverse && new MachineInstruction(inverse, [...operands.slice(0, -1), target], origin);
  },
};
