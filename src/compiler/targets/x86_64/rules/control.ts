/** Branches, calls and returns. */
import type { Node, Transfer } from '../../../codegen/generic/node';
import { address, type MachineSymbol } from '../../../codegen/machine';
import { mt } from '../../../codegen/machine-types';
import { type Rule, type RuleBody, rule } from '../../../codegen/rules';
import { isFar } from '../../matching';
import { startVariadicList } from '../abi';
import { RAX, XMM0 } from '../registers';
import { call, jcc, jmp, jmpIndirect, ret, tailCall, ud2 } from '../rows/control';
import { inMemory } from '../rows/family';
import { lea } from '../rows/integer';
import { movsxTo64 } from '../rows/moves';
import { setFlags } from './conditions';
import type { Unit } from './unit';

const passesWideVectors = ({ inputs }: Node): boolean => inputs.some(({ type }) => type.bits > 128);

function calling(families: typeof call): RuleBody {
  return (m) => {
    const { callee, isVariadic, arguments: registers } = m.node.call as Transfer;
    // A variadic callee is told in %al how many vector registers it need save.
    if (isVariadic) m.pass(RAX, m.constant(mt.i32, BigInt(registers.filter((reg) => reg >= XMM0).length)));
    const family = passesWideVectors(m.node) ? families.wide : families.plain;
    if (callee) return m.emit(family('indirect'), callee);
    const symbol = m.node.symbol as MachineSymbol;
    return m.emit(family(isFar(symbol) ? 'far' : 'near'), symbol);
  };
}

export function controlRules(unit: Unit): Rule[] {
  return [
    rule('call', 'void', calling(call)),
    rule('tail.call', 'void', calling(tailCall)),
    rule('return', 'void', (m) => m.emit(ret(passesWideVectors(m.node)))),
    rule('trap', 'void', (m) => m.emit(ud2)),
    rule('va.start', 'void', startVariadicList),
    rule('jump', 'void', (m) => m.emit(jmp, m.node.targets[0])),
    rule('jump.indirect', 'void', (m, to) => m.emit(jmpIndirect, to)),
    rule('branch', 'void', (m, boolean) => {
      const [ifTrue, ifFalse] = m.node.targets;
      const { code, mindsParity } = setFlags(m, unit, boolean);
      if (mindsParity) m.emit(jcc('p'), code === 'e' ? ifFalse : ifTrue);
      m.emit(jcc(code), ifTrue);
      return m.emit(jmp, ifFalse);
    }),
    rule('jump.table', 'void', (m, index) => {
      const table = m.emit(lea(8), address({ symbol: { kind: 'table', targets: m.node.targets.slice() } }));
      const distance = m.emit(inMemory(movsxTo64(4)), address({ base: table, index: m.reg(index), scale: 4 }));
      return m.emit(jmpIndirect, m.emit(lea(8), address({ base: distance, index: table })));
    }),
  ].flat();
}
