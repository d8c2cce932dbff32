/** Compares, selects, branches and calls. */
import type { Node, Transfer } from '../../../codegen/generic/node';
import { address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import type { FloatPredicate, IntPredicate } from '../../../ir/opcodes';
import { type Condition, codeOf, floatConditions, intConditions, opposite } from '../../arm/conditions';
import { isModified } from '../rows/catalogue';
import { branch, call, jump, jumpIndirect, ret, tailCall, trap } from '../rows/control';
import { compareFloats, moveFloatIf, type Width } from '../rows/float';
import { compare, moveIf, setIf, withRegister } from '../rows/integer';
import { load, nearAddress } from '../rows/memory';

/** Sets the flags, and gives the condition that then means `test`. No one condition means `one` or `ueq`. */
function emitCompare(m: Selector, { op, predicate, inputs: [a, b] }: Node): Condition | undefined {
  if (op === 'fcmp') {
    m.emit(compareFloats(a.type.bits as Width), a, b);
    return floatConditions[predicate as FloatPredicate];
  }
  const { constant } = b;
  if (constant !== undefined && isModified(constant)) m.emit(compare('cmp', true), a, constant);
  else if (constant !== undefined && isModified(-constant)) m.emit(compare('cmn', true), a, -constant);
  else m.emit(compare('cmp', false), a, b);
  return intConditions[predicate as IntPredicate];
}

/** A compare in another block is not repeated, which would keep its inputs alive. */
function conditionOf(m: Selector, boolean: Node): Condition {
  const { op, predicate, inputs, block } = boolean;
  if (m.isSole(boolean, 'xor') && inputs[1].constant === 1n) return opposite(conditionOf(m, inputs[0]));
  const isSimple = op === 'icmp' || (op === 'fcmp' && predicate in floatConditions);
  if (isSimple && block === m.node.block) return emitCompare(m, boolean) as Condition;
  m.emit(compare('cmp', true), boolean, 0);
  return 'ne';
}

const toBoolean: RuleBody = (m) => {
  const condition = emitCompare(m, m.node);
  if (condition) return m.emit(setIf, codeOf(condition));
  const [first, second]: Condition[] = m.node.predicate === 'one' ? ['mi', 'gt'] : ['eq', 'vs'];
  return m.emit(moveIf(true), m.emit(setIf, codeOf(first)), 1, codeOf(second));
};

const select: RuleBody = (m, boolean, ifTrue, ifFalse) => {
  const { isFloat, bits } = m.node.type;
  const isImmediate = ({ constant }: Node): boolean => !isFloat && constant !== undefined && isModified(constant);
  // The value that is overwritten had better be one that dies here.
  const keepsTrue = !isImmediate(ifTrue) && (isImmediate(ifFalse) || (ifTrue.useCount === 1 && ifFalse.useCount > 1));
  const [kept, moved] = keepsTrue ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const inputs: (Reg | bigint)[] = [m.reg(kept), isImmediate(moved) ? (moved.constant as bigint) : m.reg(moved)];
  const condition = conditionOf(m, boolean);
  const row = isFloat ? moveFloatIf(bits as Width) : moveIf(isImmediate(moved));
  return m.emit(row, ...inputs, codeOf(keepsTrue ? opposite(condition) : condition));
};

const jumpByTable: RuleBody = (m, index) => {
  const table = m.emit(nearAddress, { kind: 'table', targets: m.node.targets.slice() });
  const distance = m.emit(load(4, false), address({ base: table, index: m.reg(index), scale: 4 }));
  return m.emit(jumpIndirect, m.emit(withRegister('add'), table, distance));
};

export function controlRules(): Rule[] {
  return [
    rule('icmp', 'i32', toBoolean),
    rule('fcmp', floatTypes, toBoolean),
    rule('select', ['i32', ...floatTypes], select),
    rule('call', 'void', (m) => {
      const { callee } = m.node.call as Transfer;
      return m.emit(call(callee !== undefined), callee ?? (m.node.symbol as MachineSymbol));
    }),
    // No register is sure to be free for an address once the epilogue has run.
    rule(
      'tail.call',
      'void',
      (m) => m.emit(tailCall, m.node.symbol as MachineSymbol),
      ({ symbol }) => symbol !== undefined,
    ),
    rule('return', 'void', (m) => m.emit(ret)),
    rule('trap', 'void', (m) => m.emit(trap)),
    rule('jump', 'void', (m) => m.emit(jump, m.node.targets[0])),
    rule('jump.indirect', 'void', (m, to) => m.emit(jumpIndirect, to)),
    rule('jump.table', 'void', jumpByTable),
    rule('branch', 'void', (m, boolean) => {
      const [ifTrue, ifFalse] = m.node.targets;
      m.emit(branch(conditionOf(m, boolean)), ifTrue);
      return m.emit(jump, ifFalse);
    }),
  ].flat();
}
