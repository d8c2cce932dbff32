// Whether a kernel is vectorised.
import { loopBlocks, parseFunctions } from '../../harness/ir.mjs';

// A pair that fits in 64 bits does not count: clang passes two floats as one, optimised or not.
const VECTOR_TYPE = /<(?!1 x |2 x (?!i64|double|ptr))\d+ x /;

const calleeOf = (/** @type {string} */ text) =>
  /\b(?:call|invoke) [^@]*@("[^"]*"|[-\w$.]+)/.exec(text)?.[1].replaceAll('"', '');

/** Whether a vector operation is inside a loop, in `kernel` or in a function of the module that it calls. */
export function isVectorised(/** @type {string} */ ir, /** @type {string} */ kernel) {
  const functions = parseFunctions(ir);
  const visited = new Set();
  /** @returns {boolean} */
  const visit = (/** @type {string} */ name, /** @type {boolean} */ calledInLoop) => {
    const blocks = functions.get(name);
    if (!blocks || visited.has(`${calledInLoop} ${name}`)) return false;
    visited.add(`${calledInLoop} ${name}`);
    const looping = new Set(calledInLoop ? blocks : loopBlocks(blocks));
    return blocks.some((block) =>
      block.instructions.some(
        (text) => (looping.has(block) && VECTOR_TYPE.test(text)) || visit(calleeOf(text) ?? '', looping.has(block)),
      ),
    );
  };
  return visit(kernel, false);
}
