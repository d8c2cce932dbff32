// Writes a C function around every intrinsic of a target. clang says which immediates are legal.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HarnessError, run } from '../../harness/process.mjs';
import { readHeader } from './header.mjs';
import { MACRO_SIGNATURES } from './macros.mjs';
import { choicesFromComplaint, listedChoices, PUBLIC_NAMES, reasonToLeaveOut, VARIABLE } from './rules.mjs';
import { clang, HEADERS } from './targets.mjs';

/** @typedef {import('./header.mjs').Signature} Signature */
/** @typedef {import('./rules.mjs').Choices} Choices */
/** @typedef {import('./targets.mjs').Target} Target */
/** @typedef {{ signature: Signature, values: Choices }} Call One value for each parameter. */

/**
 * @typedef {object} Wrapper
 * @property {string} symbol
 * @property {string} name The intrinsic's name.
 * @property {string} label The same, with the parameter types where the name is overloaded.
 * @property {string[]} parameters What the header calls the arguments that stay variable.
 * @property {string} result
 * @property {string} source The definition, after the type of its result.
 */

const MAX_CALLS = 3;
const ABSURD = 9999;
const CURRENT_ROUNDING = 4;
const NOT_ON_THIS_CPU = /(needs|requires) target feature|undeclared function|only (valid|available) on/;

const include = (/** @type {Target} */ target) => `#include <${HEADERS[target.architecture]}>`;

/** Without `variables`, the arguments only have the right type. */
function callText(/** @type {Call} */ { signature, values }, /** @type {string[]} */ variables = []) {
  const texts = values.map((value, at) =>
    value === VARIABLE ? (variables[at] ?? `(*(${signature.parameters[at].type} *)64)`) : value,
  );
  return `${signature.name}(${texts.join(', ')})`;
}

/**
 * clang's first error about each call, or ''. They share a function because code generation, which
 * checks the CPU's features, stops after the first function with an error.
 * @param {Call[]} calls
 * @param {Target} target
 * @param {string} cwd
 * @param {string} action
 */
async function complaints(calls, target, cwd, action) {
  const lines = [include(target), 'void probe(void) {', ...calls.map((call) => `${callText(call)};`), '}'];
  await writeFile(join(cwd, 'probe.c'), lines.join('\n'));
  const flags = ['-ferror-limit=0', '-fno-caret-diagnostics', '-Wno-unused-value', '-Xclang', action];
  const command = [...clang(target), '-fsyntax-only', ...flags, 'probe.c'];
  const { problem, stderr } = await run(command, { cwd, timeoutSeconds: 900 });
  const found = calls.map(() => '');
  for (const [, line, message] of stderr.matchAll(/^probe\.c:(\d+):\d+: error: (.*)/gm))
    found[Number(line) - 3] ||= message;
  if (problem && !found.some(Boolean)) throw new HarnessError(`clang-22 ${problem}\n${stderr.slice(0, 2000)}`);
  return found;
}

/** The calls worth trying: the first choice for every immediate, then the second, and so on. */
async function candidateCalls(
  /** @type {Signature[]} */ signatures,
  /** @type {Target} */ target,
  /** @type {string} */ cwd,
) {
  const rows = signatures.map((signature) => ({
    signature,
    /** @type {Choices[]} */
    choices: signature.parameters.map(({ type }, at) => listedChoices(signature, at) ?? (type ? [VARIABLE] : [])),
  }));
  const probes = rows.flatMap(({ signature, choices }) => {
    const harmless = choices.map(
      (list, at) => list[0] ?? (signature.name.includes('round') && at === choices.length - 1 ? CURRENT_ROUNDING : 0),
    );
    return choices.flatMap((list, at) => (list.length ? [] : [{ signature, values: harmless.with(at, ABSURD), list }]));
  });
  const answers = await complaints(probes, target, cwd, '-fsyntax-only');
  for (const [index, { list }] of probes.entries()) list.push(...choicesFromComplaint(answers[index]));
  return rows.flatMap(({ signature, choices }) =>
    Array.from({ length: Math.max(1, ...choices.map((list) => list.length)) }, (_, turn) => ({
      signature,
      values: choices.map((list) => list[turn % list.length]),
    })),
  );
}

/** Drops the calls that clang rejects. A macro must keep one, unless the CPU lacks its instruction. */
async function legalCalls(/** @type {Call[]} */ calls, /** @type {Target} */ target, /** @type {string} */ cwd) {
  /** @type {Map<Signature, string>} */
  const rejected = new Map();
  let legal = calls;
  for (let before = Infinity; legal.length < before; ) {
    const answers = await complaints(legal, target, cwd, '-emit-llvm-only');
    before = legal.length;
    for (const [index, { signature }] of legal.entries()) if (answers[index]) rejected.set(signature, answers[index]);
    legal = legal.filter((_, index) => !answers[index]);
  }
  for (const { signature } of legal) rejected.delete(signature);
  const misread = [...rejected].filter(([, message]) => !NOT_ON_THIS_CPU.test(message));
  if (misread.length > 0)
    throw new HarnessError(misread.map(([{ name }, message]) => `cannot wrap ${name}: ${message}`).join('\n'));
  return legal;
}

/** @returns {Wrapper} */
function wrap(/** @type {Call} */ call, /** @type {string} */ symbol, /** @type {string} */ label) {
  const { name, result, parameters } = call.signature;
  const variables = parameters.map((_, at) => (parameters.length > 26 ? `a${at}` : String.fromCharCode(97 + at)));
  const kept = [...parameters.keys()].filter((at) => call.values[at] === VARIABLE);
  const list = kept.map((at) => `${parameters[at].type} ${variables[at]}`).join(', ') || 'void';
  return {
    symbol,
    name,
    label,
    parameters: kept.map((at) => parameters[at].name),
    result: result || `__typeof__(${callText(call)})`,
    source: `${symbol}(${list}) { return ${callText(call, variables)}; }`,
  };
}

/**
 * @param {Target} target
 * @param {string} cwd A directory for scratch files.
 * @returns {Promise<{ wrappers: Wrapper[], leftOut: Record<string, string> }>}
 */
export async function generateWrappers(target, cwd) {
  const header = await readHeader(target, cwd);
  const isPublic = (/** @type {{ name: string }} */ { name }) => PUBLIC_NAMES[target.architecture].test(name);
  const macros = MACRO_SIGNATURES[target.architecture]({ ...header, macros: header.macros.filter(isPublic) });
  const everything = [...header.functions.filter(isPublic), ...macros];
  const leftOut = Object.fromEntries(
    everything.map((signature) => [signature.name, reasonToLeaveOut(signature)]).filter(([, reason]) => reason),
  );
  const swept = everything.filter(({ name }) => !leftOut[name]);
  const isMacro = new Set(macros);
  const candidates = await candidateCalls(swept, target, cwd);
  const doubtful = candidates.filter(({ signature }) => isMacro.has(signature));
  const calls = [
    ...candidates.filter(({ signature }) => !isMacro.has(signature)),
    ...(await legalCalls(doubtful, target, cwd)),
  ];

  /** @type {Map<string, number>} */
  const counts = new Map();
  const wrappers = calls.flatMap((call, index) => {
    const { name, parameters } = call.signature;
    const types = parameters.map(({ type }) => type || 'const int').join(', ');
    const label = target.architecture === 'ppc64le' ? `${name}(${types})` : name;
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    return count > MAX_CALLS ? [] : [wrap(call, `w${index}_${name.replace(/^_+/, '')}`, label)];
  });
  return { wrappers, leftOut };
}

export function wrapperFile(/** @type {Wrapper[]} */ wrappers, /** @type {Target} */ target) {
  return [include(target), ...wrappers.map(({ result, source }) => `${result} ${source}`), ''].join('\n');
}
