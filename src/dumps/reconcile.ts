/**
 * The functions of a module are taken from different prints, and a diff shows no change to a `define` or a variable.
 * LLVM changes those of local symbols alone. This finds where that leaves a function at odds with the rest.
 */
import type { Diagnostic } from '../compiler/ir/diagnostic';
import { type GlobalValue, isLocal, type Module } from '../compiler/ir/module';
import { spellName } from '../compiler/ir/syntax';
import type { Instruction, Value } from '../compiler/ir/values';
import type { Dump, DumpedFunction, Print } from './model';

/** It may split a variable, narrow it, or give it another first value. */
const CHANGES_VARIABLES = /^(GlobalOptPass|globalopt)$/;

/** Those that the reader had to assume. */
export function unprintedVariables({ entities }: Dump, module: Module): GlobalValue[] {
  return [...module.globals.values()].filter(
    (global) => global.kind === 'variable' && !entities.has(`@${spellName(global.name)}`),
  );
}

export function reconcile(dump: Dump, module: Module, prints: ReadonlyMap<DumpedFunction, Print>): Diagnostic[] {
  const diffs = new Set([...prints].flatMap(([{ name }, { isDiff }]) => (isDiff ? name : [])));
  const hidesVariables = new Set(
    [...prints].flatMap(([{ name, steps }, taken]) => {
      const earlier = steps.slice(0, steps.findIndex(({ print }) => print === taken) + 1);
      return earlier.some(({ run, print }) => print?.isDiff && CHANGES_VARIABLES.test(run.name)) ? name : [];
    }),
  );

  // A pass over one function can make a variable, such as the table for a switch, which only a print of the module shows.
  const hasModule = dump.entities.has('source_filename');
  const unprinted = new Set(
    unprintedVariables(dump, module).filter(({ name }) => hasModule || name.startsWith('switch.table.')),
  );

  const outdatedFor = (instruction: Instruction, within: string): string | undefined => {
    const { call, operands } = instruction;
    const callee = call && instruction.callee;
    if (callee?.kind === 'function' && isLocal(callee)) {
      if (call?.type !== callee.signature) return callee.name;
      if (diffs.has(within)) callee.convention = call.convention;
      else instruction.call = { ...call, convention: callee.convention };
    }
    const isUnknown = (value: Value) =>
      value.kind === 'variable' &&
      (unprinted.has(value) || (hidesVariables.has(within) && isLocal(value) && !value.isConstant));
    return operands.flatMap((value) => (value.kind === 'variable' && isUnknown(value) ? value.name : []))[0];
  };

  return module.definitions().flatMap((fn): Diagnostic | [] => {
    for (const instruction of fn.instructions()) {
      const name = outdatedFor(instruction, fn.name);
      if (name === undefined) continue;
      const message = `LLVM may have made or changed @${name} in a way that the dump does not show. Choose an earlier stage, or make the dump with -print-changed -print-module-scope.`;
      return { severity: 'error', line: fn.line + instruction.origin.lines[0], column: 1, message, function: fn.name };
    }
    return [];
  });
}
