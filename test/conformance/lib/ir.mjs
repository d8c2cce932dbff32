// What --measure and --census ask of LLVM IR.
import { parseFunctions } from '../../harness/ir.mjs';

/** @typedef {import('../../harness/ir.mjs').Block} Block */

const VECTOR_TYPE = /<vscale x |<(?!1 x )\d+ x /;

export function hasVectorOperation(/** @type {Block[]} */ blocks) {
  return blocks.some(({ instructions }) =>
    instructions.some((text) => !text.startsWith('#dbg_') && VECTOR_TYPE.test(text)),
  );
}

/** The module with a prefix on every function and variable that it defines. */
export function withPrefixedSymbols(/** @type {string} */ ir, /** @type {string} */ prefix) {
  const variables = [...ir.matchAll(/^@([\w.]+) = (?!extern|appending)/gm)].map((match) => match[1]);
  const defined = new Set([...parseFunctions(ir).keys(), ...variables]);
  return ir.replace(/c"[^"]*"|@([\w.]+)/g, (text, name) => (defined.has(name) ? `@${prefix}${name}` : text));
}

/**
 * -fno-unroll-loops leaves a hint on every loop that would also stop a later `opt -O2` from
 * unrolling or interleaving it, which would make LLVM look slower than it is.
 */
export function withoutNoUnrollHints(/** @type {string} */ ir) {
  const hint = /^(!\d+) = !\{!"llvm\.loop\.unroll\.disable"\}$/m.exec(ir)?.[1];
  return hint ? ir.replace(new RegExp(`, ${hint}(?=[,}])`, 'g'), '') : ir;
}
