/** The stack of floats. */
import { type Rule, rule, type Selector } from '../../../codegen/rules';
import { type Predicate, swapPredicate } from '../../../ir/opcodes';
import { fild, fisttp, fld, fsqrt, fstp, fucomip, fxch, x87Binaries, x87Binary } from '../rows/x87';
import { type Condition, floatConditions, materialise } from './conditions';
import { addressOf } from './operands';

const bytesOf = ({ node }: Selector) => node.bytes as 4 | 8 | 10;

export function x87Rules(): Rule[] {
  return [
    rule('fstack.push', 'void', (m, from) => m.emit(m.node.signed ? fild : fld(bytesOf(m)), addressOf(m, from))),
    rule('fstack.pop', 'void', (m, to) => m.emit(m.node.signed ? fisttp : fstp(bytesOf(m)), addressOf(m, to))),
    ...x87Binaries.map((name) => rule(`fstack.${name}`, 'void', (m) => m.emit(x87Binary(name)))),
    rule('fstack.swap', 'void', (m) => m.emit(fxch)),
    rule('fstack.sqrt', 'void', (m) => m.emit(fsqrt)),
    rule('fstack.fcmp', 'i32', (m) => {
      const predicate = m.node.predicate as Predicate;
      const direct = floatConditions[predicate];
      if (!direct) m.emit(fxch);
      m.emit(fucomip);
      return materialise(m, direct ?? (floatConditions[swapPredicate(predicate)] as Condition));
    }),
  ].flat();
}
