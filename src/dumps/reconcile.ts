/**
 * The functions of a module are taken from different prints, and a diff shows no change to a `define` or a variable.
 * LLVM changes those of local symbols alone. This finds where that leaves a function at odds with the rest.
 */
import type { Diagnostic } from '../compiler/ir/diagnostic';
import { isLocal, type Module } from '../compiler/ir/module';
import type { Instruction } from '../compiler/ir/values';
import type { DumpedFunction, Print } from './model';

/** It may split a variable, narrow it, or give it another first value. */
const CHANGES_VARIABLES = /^(GlobalOptPass|globalopt)$/;

export function reconcile(module: Module, prints: ReadonlyMap<DumpedFunction, Print>): Diagnostic[] {
  const diffs = new Set([...prints].flatMap(([{ name }, { isDiff }]) => (isDiff ? name : [])));
  const hidesVariables = new Set(
    [...prints].flatMap(([{ name, steps }, taken]) => {
      const earlier = steps.slice(0, steps.findIndex(({ print }) => print === taken) + 1);
      return earlier.some(({ run, print }) => print?.isDiff && CHANGES_VARIABLES.test(run.name)) ? name : [];
    }),
  );

  const outdatedFor = (instruction: Instruction, within: string): string | undefined => {
    const { call, operands } = instruction;
    const callee = call && instruction.callee;
    if (callee?.kind === 'function' && isLocal(callee)) {
      if (call?.type !== callee.signature) return callee.name;
      if (diffs.has(within)) callee.convention = call.convention;
      else instruction.call = { ...call, convention: callee.convention };
    }
    if (!hidesVariables.has(within)) return undefined;
    return operands.flatMap((value) =>
      value.kind === 'variable' && isLocal(value) && !value.isConstant ? value.name : [],
    )[0];
  };

  return module.definitions().flatMap((fn): Diagnostic | [] => {
    for (const instruction of fn.instructions()) {
      const name = outdatedFor(instruction, fn.name);
      if (name === undefined) continue;
      const message = `LLVM may have changed @${name} in a way that the dump does not show by this stage. Choose another, or make the dump with -print-changed -print-module-scope.`;
      return { severity: 'error', line: fn.line + instruction.origin.lines[0], column: 1, message, function: fn.name };
    }
    return [];
  });
}
