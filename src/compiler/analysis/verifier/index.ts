/** Checks that a function is well formed: on input, and after every pass in tests. */

import type { Diagnostic } from '../../ir/diagnostic';
import type { IrFunction } from '../../ir/function';
import { type ReadResult, readModule } from '../../ir/reader';
import { dropBody } from '../../ir/reader/body';
import type { Instruction } from '../../ir/values';
import { DominatorTree } from '../dominators';
import { intrinsicProblem } from './intrinsics';
import { checkBlocks, checkUseLists, dominanceProblem, linkProblem } from './structure';
import { typeProblem } from './types';

const MAX_ERRORS = 20;

/** Text cannot spell a broken use list, so those are checked only if a pass may have broken one. */
export function verifyFunction(fn: IrFunction, isAsRead = false): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  if (fn.isDeclaration) return diagnostics;
  const report = (at: Instruction | undefined, message: string | undefined): void => {
    if (message === undefined || diagnostics.length >= MAX_ERRORS) return;
    const line = fn.line + (at?.origin.lines[0] ?? 0);
    diagnostics.push({ severity: 'error', line, column: at?.origin.column ?? 1, message, function: fn.name });
  };

  const instructions = fn.instructions();
  checkBlocks(fn, report);
  if (!isAsRead) checkUseLists(fn, report);
  for (const instruction of instructions) {
    report(
      instruction,
      (isAsRead ? undefined : linkProblem(instruction, fn)) ??
        typeProblem(instruction) ??
        intrinsicProblem(instruction),
    );
  }
  // Dominators mean nothing on a broken graph.
  if (diagnostics.length > 0) return diagnostics;
  // Not cached: a source function lasts, and is never asked again.
  const tree = new DominatorTree(fn);
  for (const instruction of instructions) report(instruction, dominanceProblem(instruction, tree));
  return diagnostics;
}

/** A function that the verifier refuses becomes a declaration, with its errors. */
export function withVerified(result: ReadResult, functions: readonly IrFunction[]): ReadResult {
  const { diagnostics } = result;
  for (const fn of functions) {
    const errors = verifyFunction(fn, true);
    for (const error of errors) diagnostics.push(error);
    if (errors.length > 0) dropBody(fn);
  }
  diagnostics.sort((a, b) => a.line - b.line);
  return result;
}

export function readAndVerify(source: string): ReadResult {
  const result = readModule(source);
  return withVerified(result, result.module.definitions());
}
