import { expect } from 'vitest';
import { Evolution, formatExpr } from '../../src/compiler/analysis/induction';
import { readAndVerify } from '../../src/compiler/analysis/verifier';
import { nameOf } from '../../src/compiler/ir/printer';

/** The last function of `source`, its analysis, and its innermost loop. */
export function analyse(source) {
  const { module, diagnostics } = readAndVerify(source);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const fn = module.definitions().at(-1);
  const evolution = new Evolution(fn);
  const named = (name) => [...fn.args, ...fn.instructions()].find((value) => value.name === name);
  return { fn, evolution, loop: evolution.loops.innerToOuter[0], named };
}

export const show = (expr) => expr && formatExpr(expr, (value) => nameOf(value).slice(1));
