/** `"zero-call-used-regs"`: zeroes the registers that a callee may overwrite, so that nothing of it is left in them. */

import { attributeValue } from '../../ir/attributes';
import type { IrFunction } from '../../ir/function';
import { functionOrigin } from '../../ir/origin';
import { CompileError } from '../compile-error';
import { leavesFunction } from '../finish/frame';
import { inPlaceOf } from '../finish/splice';
import { prototypeOf, signatureOf } from '../legalise/signature';
import type { MachineFunction } from '../machine';
import { mt } from '../machine-types';
import { groupAt, groupLength, type Reg } from '../registers';
import type { Target } from '../target';
import { generalClassOf, registersRead } from './registers';

/** The step that does it, if `source` asks for it. */
export function registerZeroing(
  source: IrFunction,
  target: Target,
  isPreserved: (reg: Reg) => boolean,
): ((fn: MachineFunction) => void) | undefined {
  const choice = attributeValue(source.attributes, 'zero-call-used-regs') ?? 'skip';
  if (choice === 'skip') return undefined;
  const [, extent, onlyGeneral, onlyArguments] = /^(used|all)(-gpr)?(-arg)?$/.exec(choice) ?? [];
  if (!extent) throw new CompileError(functionOrigin, `"zero-call-used-regs" cannot be "${choice}".`);
  const { hardening } = target;
  const { argumentRegisters, scratchRegisters, vectorRegisters } = hardening;

  const { result, resultRegisters = [] } = signatureOf(target, source.module.layout, prototypeOf(source));
  const results = resultRegisters.flatMap((reg, part) => groupAt(reg, target.classOf(result.parts[part])));
  const hasGroups = groupLength(target.classOf(mt.v4i32)) > 1;

  return (fn) => {
    const used = new Set([...fn.liveIn, ...scratchRegisters]);
    for (const instruction of fn.blocks.flatMap(({ instructions }) => instructions)) {
      const written = instruction.row.defs.flatMap((spec, index) =>
        groupAt(instruction.operands[index] as Reg, spec.class),
      );
      for (const reg of [...registersRead(instruction), ...written, ...instruction.implicitDefs]) used.add(reg);
    }
    const reserved = target.frame.reserved(fn).filter((reg) => !used.has(reg));
    const chosen = [...generalClassOf(target).members, ...scratchRegisters, ...(onlyGeneral ? [] : vectorRegisters)]
      .filter((reg) => !isPreserved(reg) && !reserved.includes(reg))
      .filter((reg) => (extent === 'all' || used.has(reg)) && (!onlyArguments || argumentRegisters.includes(reg)))
      .sort((a, b) => a - b);

    for (const { instructions } of fn.blocks) {
      const exit = instructions.at(-1);
      if (!exit || !leavesFunction(exit)) continue;
      // A value in a group is named by its first register. What a tail call passes is not known here.
      const passed = exit.row.control === 'return' ? results : hasGroups ? vectorRegisters : [];
      const needed = [...registersRead(exit), ...passed];
      const others = (choice === 'all' && hardening.zeroOthers?.(fn)) || [];
      const code = [...others, ...chosen.filter((reg) => !needed.includes(reg)).map(hardening.zero)];
      instructions.splice(-1, 0, ...inPlaceOf(exit, code));
    }
  };
}
