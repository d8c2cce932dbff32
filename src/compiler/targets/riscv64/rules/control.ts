import type { Node, Transfer } from '../../../codegen/generic/node';
import { address, type MachineSymbol } from '../../../codegen/machine';
import { floatTypes, intTypes } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { type FloatPredicate, invertFloatPredicate, type Predicate, swapPredicate } from '../../../ir/opcodes';
import { isFar } from '../../matching';
import { startVariadicList } from '../abi';
import { GPR, ZERO } from '../registers';
import { fits12 } from '../rows/catalogue';
import {
  branch,
  type Condition,
  call,
  choose,
  conditionNames,
  conditions,
  jump,
  jumpIndirect,
  ret,
  unimp,
} from '../rows/control';
import { floatClass, floatTest } from '../rows/float';
import { load, nearAddress, unary, withImmediate, withRegister } from '../rows/integer';
import { countLanes } from './lanes';
import { extended, operandOf } from './words';

/** Compares, selects, branches and calls. */

interface Test {
  readonly condition: Condition;
  readonly x: Reg;
  readonly y: Reg;
}

const conditionFor = (predicate: Predicate): Condition | undefined =>
  conditionNames.find((name) => conditions[name].predicate === predicate);

function compare(predicate: Predicate, x: Reg, y: Reg): Test {
  const condition = conditionFor(predicate);
  return condition ? { condition, x, y } : compare(swapPredicate(predicate), y, x);
}

/** A compare in another block is not repeated, which would keep its inputs alive. */
function testOf(m: Selector, boolean: Node): Test {
  const { op, predicate, inputs, block } = boolean;
  const [a, b] = inputs;
  if (m.isSole(boolean, 'xor') && b.constant === 1n) {
    const test = testOf(m, a);
    return { ...test, condition: conditions[test.condition].inverse };
  }
  if (m.isSole(boolean, 'mask.any')) return compare('ne', countLanes(m, a), ZERO);
  if (op !== 'icmp' || block !== m.node.block) return compare('ne', extended(m, boolean), ZERO);
  const nearZero =
    predicate === 'sgt' && b.constant === -1n ? 'sge' : predicate === 'slt' && b.constant === 1n && 'sle';
  return nearZero ? compare(nearZero, extended(m, a), ZERO) : compare(predicate, extended(m, a), extended(m, b));
}

const opposite = (m: Selector, boolean: Reg): Reg => m.emit(withImmediate('xor', 64), boolean, 1);

const compareIntegers: RuleBody = (m, a, b) => {
  const { predicate } = m.node;
  const { constant = 1n << 32n } = b;
  const x = extended(m, a);
  if (predicate === 'eq' || predicate === 'ne') {
    const difference =
      constant === 0n
        ? x
        : fits12(constant)
          ? m.emit(withImmediate('xor', 64), x, constant)
          : m.emit(withRegister('xor', 64), x, extended(m, b));
    return m.emit(unary(predicate === 'eq' ? 'seqz' : 'snez'), difference);
  }
  const [name, relation] = [predicate[0] === 'u' ? ('sltu' as const) : ('slt' as const), predicate.slice(1)];
  const asksLess = relation === 'lt' || relation === 'ge';
  const less =
    asksLess && fits12(constant)
      ? m.emit(withImmediate(name, 64), x, constant)
      : m.emit(withRegister(name, 64), ...(asksLess ? [x, extended(m, b)] : [extended(m, b), x]));
  return relation.endsWith('t') ? less : opposite(m, less);
};

function compareFloats(m: Selector, predicate: FloatPredicate, a: Node, b: Node): Reg {
  const { bits } = a.type;
  const direct = floatTest.find(predicate, bits);
  if (direct) return m.emit(direct, a, b);
  if (predicate === 'ogt' || predicate === 'oge')
    return compareFloats(m, swapPredicate(predicate) as FloatPredicate, b, a);
  if (predicate === 'one')
    return m.emit(withRegister('or', 64), compareFloats(m, 'olt', a, b), compareFloats(m, 'olt', b, a));
  if (predicate === 'ord')
    return m.emit(withRegister('and', 64), compareFloats(m, 'oeq', a, a), compareFloats(m, 'oeq', b, b));
  return opposite(m, compareFloats(m, invertFloatPredicate(predicate), a, b));
}

export function pickBy(
  m: Selector,
  { condition, x, y }: Test,
  ifTrue: Node | Reg,
  ifFalse: Node | Reg,
  registers = GPR,
): Reg {
  return m.emit(choose(condition, registers), ifTrue, ifFalse, x, y);
}

export const unsignedLeast = (m: Selector, x: Reg, y: Reg): Reg => pickBy(m, compare('ult', x, y), x, y);

const select: RuleBody = (m, boolean, ifTrue, ifFalse) => {
  const { type } = m.node;
  const registers = type.isFloat ? floatClass(type.bits) : GPR;
  const test = testOf(m, boolean);
  // The value that is overwritten had better be one that dies here.
  if (ifTrue.useCount === 1 || ifFalse.useCount > 1) return pickBy(m, test, ifTrue, operandOf(m, ifFalse), registers);
  return pickBy(
    m,
    { ...test, condition: conditions[test.condition].inverse },
    ifFalse,
    operandOf(m, ifTrue),
    registers,
  );
};

function calling(isTail: boolean): RuleBody {
  return (m) => {
    const { callee } = m.node.call as Transfer;
    const symbol = m.node.symbol as MachineSymbol;
    return callee
      ? m.emit(call(isTail, 'indirect'), callee)
      : m.emit(call(isTail, isFar(symbol) ? 'far' : 'near'), symbol);
  };
}

const jumpByTable: RuleBody = (m, index) => {
  const table = m.emit(nearAddress, { kind: 'table', targets: m.node.targets.slice() });
  const entry = m.emit(withRegister('add', 64), table, m.emit(withImmediate('sll', 64), index, 2));
  return m.emit(jumpIndirect, m.emit(withRegister('add', 64), table, m.emit(load(4, true), address({ base: entry }))));
};

export function controlRules(): Rule[] {
  const extremes = { smin: 'slt', smax: 'sgt', umin: 'ult', umax: 'ugt' } as const;
  return [
    rule('icmp', intTypes, compareIntegers),
    rule('fcmp', floatTypes, (m, a, b) => compareFloats(m, m.node.predicate as FloatPredicate, a, b)),
    rule('select', [...intTypes, ...floatTypes], select),
    ...keysOf(extremes).map((op) =>
      rule(op, intTypes, (m, a, b) => {
        const [x, y] = [extended(m, a), extended(m, b)];
        return pickBy(m, compare(extremes[op], x, y), x, y);
      }),
    ),
    rule('call', 'void', calling(false)),
    rule('tail.call', 'void', calling(true)),
    rule('return', 'void', (m) => m.emit(ret)),
    rule('trap', 'void', (m) => m.emit(unimp)),
    rule('va.start', 'void', startVariadicList),
    rule('jump', 'void', (m) => m.emit(jump, m.node.targets[0])),
    rule('jump.indirect', 'void', (m, to) => m.emit(jumpIndirect, to)),
    rule('jump.table', 'void', jumpByTable),
    rule('branch', 'void', (m, boolean) => {
      const [ifTrue, ifFalse] = m.node.targets;
      const { condition, x, y } = testOf(m, boolean);
      m.emit(branch(condition), x, y, ifTrue);
      return m.emit(jump, ifFalse);
    }),
  ].flat();
}
