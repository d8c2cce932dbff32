// Reads the functions and macros of a SIMD header from clang's preprocessor.
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { mustRun } from '../../harness/process.mjs';
import { clang, HEADERS } from './targets.mjs';

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} type In C; empty for an immediate.
 *
 * @typedef {object} Signature
 * @property {string} name
 * @property {string} result In C; empty when it is left to `__typeof__`.
 * @property {Parameter[]} parameters
 *
 * @typedef {Signature & { file: string, features: string[] }} HeaderFunction
 * @typedef {{ name: string, file: string, parameters: string[], body: string }} Macro
 */

const ATTRIBUTE = /__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)/g;

/** @returns {HeaderFunction | undefined} */
function parseFunction(/** @type {string} */ head, /** @type {string} */ file) {
  const plain = head.replace(ATTRIBUTE, ' ').replace(/\s+/g, ' ');
  const match = /^ ?static (.*?)(\w+) ?\(([^()]*)\) ?$/.exec(plain);
  if (!match) return undefined;
  const parameters = [...match[3].matchAll(/([^,]*[ *])(\w+) ?(?:,|$)/g)]
    .map(([, type, name]) => ({ name, type: type.trim() }))
    .filter(({ type }) => type);
  return {
    name: match[2],
    result: match[1].replace(/\b(__)?inline(__)?\b/, '').trim(),
    parameters,
    file,
    features: /target(?:__)?\s*\("([^"]*)"/.exec(head)?.[1].split(/, */) ?? [],
  };
}

/** @returns {{ functions: HeaderFunction[], macros: Macro[] }} */
function parse(/** @type {string} */ text) {
  const functions = [];
  const macros = new Map();
  let [file, head, depth] = ['', '', 0];
  for (const line of text.split('\n')) {
    if (line.startsWith('#')) {
      file = basename(/^# \d+ "(.*)"/.exec(line)?.[1] ?? file);
      const [, name, list, body] = /^#define (\w+)\(([^)]*)\) (.*)/.exec(line) ?? [];
      if (name) macros.set(name, { name, file, parameters: list.match(/\w+/g) ?? [], body });
      macros.delete(/^#undef (\w+)/.exec(line)?.[1]);
      continue;
    }
    for (const piece of line.split(/([{};])/)) {
      if (piece === '{' && depth === 0) functions.push(parseFunction(head, file));
      depth += Number(piece === '{') - Number(piece === '}');
      head = depth > 0 || piece === '}' || piece === ';' ? '' : `${head} ${piece}`;
    }
  }
  return { functions: functions.filter((found) => found !== undefined), macros: [...macros.values()] };
}

/**
 * The functions that the target's CPU has, and the macros of the files that those are in.
 * @param {import('./targets.mjs').Target} target
 * @param {string} cwd
 */
export async function readHeader(target, cwd) {
  await writeFile(join(cwd, 'header.c'), `#include <${HEADERS[target.architecture]}>\n`);
  await writeFile(join(cwd, 'empty.c'), 'void empty(void) {}\n');
  const { functions, macros } = parse(await mustRun([...clang(target), '-E', '-dD', 'header.c'], { cwd }));
  const ir = await mustRun([...clang(target), '-S', '-emit-llvm', 'empty.c', '-o', '-'], { cwd });
  const enabled = /"target-features"="([^"]*)"/.exec(ir)?.[1].split(',') ?? [];
  const available = functions.filter(({ features }) => features.every((feature) => enabled.includes(`+${feature}`)));
  const files = new Set(available.map(({ file }) => file));
  return { functions: available, macros: macros.filter(({ file }) => files.has(file)) };
}
