// Sends wrappers through the compiler under test, and sets aside those that keep the rest from building.
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { linkCommand } from '../../conformance/lib/reference.mjs';
import { run } from '../../harness/process.mjs';
import { extract, intrinsicsIn, textOf } from './module.mjs';
import { machineCode } from './program.mjs';

/** @typedef {import('./reference.mjs').Reference} Reference */
/** @typedef {import('./reference.mjs').Test} Test */
/** @typedef {{ reference: Reference, compiler: string[], workspace: string }} Context */

/**
 * @typedef {object} Build What became of one test. It has one of `refusal`, `problem` and `code`.
 * @property {Test} test
 * @property {string} directory Holds input.ll, output.s and the program.
 * @property {string} [refusal] The llvm.* intrinsic that the compiler would not take, or else its message.
 * @property {string} [problem] Why the output cannot be run.
 * @property {import('../../conformance/lib/machine-code.mjs').Instruction[]} [code]
 */

const firstLine = (/** @type {string} */ text) =>
  (/.*error.*/i.exec(text)?.[0] ?? text.trim().split('\n')[0]).slice(0, 200);

function compile(/** @type {Context} */ { compiler, reference }, /** @type {string} */ directory) {
  const [input, output] = [join(directory, 'input.ll'), join(directory, 'output.s')];
  return run([...compiler, 'asm', input, '--target', reference.target.name, '-o', output], { timeoutSeconds: 300 });
}

/**
 * Tries the compiler on an empty module, with --keep-going if it takes that.
 * @param {Context} context
 * @returns {Promise<{ compiler: string[], refusal?: string }>}
 */
export async function tryCompiler(context) {
  const directory = await mkdtemp(join(context.workspace, 'empty-'));
  await writeFile(join(directory, 'input.ll'), extract(context.reference.module, []).text);
  let refusal = '';
  for (const compiler of [['sh', '-c', '"$@" --keep-going', 'compiler', ...context.compiler], context.compiler]) {
    const { problem, stderr } = await compile({ ...context, compiler }, directory);
    if (!problem) return { compiler };
    refusal = firstLine(stderr) || `the compiler ${problem}`;
  }
  return { compiler: context.compiler, refusal };
}

/** The compiler's errors, by the function that each is about. */
function refusals(/** @type {string} */ stderr, /** @type {ReturnType<typeof extract>} */ { lines }) {
  /** @type {Map<string, string>} */
  const causes = new Map();
  for (const [, number, message] of stderr.matchAll(/input\.ll:(\d+):\d+: error: (.*)/g)) {
    const { owner = '', line = '' } = lines[Number(number) - 1] ?? {};
    const cause = intrinsicsIn(`${message} ${line}`)[0] ?? message.replace(/@w\d+_\w+/g, 'the function');
    if (!causes.has(owner)) causes.set(owner, cause);
  }
  return causes;
}

/** The lines of assembly that the assembler or the linker objects to, by the function that each is in. */
function objections(/** @type {string} */ stderr, /** @type {string} */ assembly) {
  const rejected = new Map(
    [...stderr.matchAll(/^output\.s:(\d+):\d+: error: (.*)/gm)].map(([, at, why]) => [+at, why]),
  );
  const missing = [...stderr.matchAll(/undefined symbol: (\S+)/g)].map(([, symbol]) => symbol);
  /** @type {Map<string, string>} */
  const problems = new Map();
  let current = '';
  for (const [index, line] of assembly.split('\n').entries()) {
    current = /^(w\d+_\w+):/.exec(line)?.[1] ?? current;
    const symbol = line.match(/[\w.$]+/g)?.find((word) => missing.includes(word));
    if (symbol) problems.set(current, `uses ${symbol}, which the runtime does not have`);
    if (rejected.has(index + 1))
      problems.set(current, `llvm-mc-22 rejected '${line.trim()}': ${rejected.get(index + 1)}`);
  }
  return problems;
}

/**
 * Builds tests together. Those that an error points at are dropped and the rest built again; after an
 * error that points at none, each half is built by itself.
 * @param {Test[]} tests
 * @param {Context} context
 * @returns {Promise<Build[]>}
 */
export async function build(tests, context) {
  if (tests.length === 0) return [];
  const { target, module, driver } = context.reference;
  const directory = await mkdtemp(join(context.workspace, `${target.name}-`));
  const symbols = tests.map(({ symbol }) => symbol);
  const input = extract(module, symbols);
  await writeFile(join(directory, 'input.ll'), input.text);

  /**
   * @param {'refusal' | 'problem'} kind
   * @param {(test: Test) => string | undefined} blame
   * @param {string} otherwise What to say of a test that fails by itself without being blamed.
   */
  const retry = async (kind, blame, otherwise) => {
    if (tests.length === 1) return [{ test: tests[0], directory, [kind]: blame(tests[0]) ?? otherwise }];
    const blamed = tests.filter(blame).map((test) => ({ test, directory, [kind]: blame(test) }));
    const rest = tests.filter((test) => !blame(test));
    const half = blamed.length > 0 ? 0 : rest.length >> 1;
    return [...blamed, ...(await build(rest.slice(0, half), context)), ...(await build(rest.slice(half), context))];
  };

  const compiled = await compile(context, directory);
  const causes = refusals(compiled.stderr, input);
  const output = join(directory, 'output.s');
  const assembly = existsSync(output) ? await readFile(output, 'utf8') : '';
  const written = new Set(assembly.match(/^w\d+_\w+(?=:)/gm));
  const causeOf = (/** @type {Test} */ { symbol }) => {
    if (!compiled.problem) return 'no error, but no code';
    // An error in a declaration or a type is one in every function that uses it.
    return (textOf(module, symbol).match(/[@%][\w.$]+/g) ?? []).map((name) => causes.get(name)).find(Boolean);
  };
  if (tests.some((test) => !written.has(test.symbol) && !causeOf(test))) {
    const message = firstLine(compiled.stderr).replace(/^.*?error: /, '');
    return retry('refusal', causeOf, intrinsicsIn(message)[0] ?? (message || `the compiler ${compiled.problem}`));
  }
  if (written.size === 0) return tests.map((test) => ({ test, directory, refusal: causeOf(test) }));

  const assemble = ['llvm-mc-22', `--triple=${target.triple}`, ...target.llvmFlags, '-filetype=obj', 'output.s'];
  for (const command of [
    [...assemble, '-o', 'output.o'],
    [...linkCommand(target, ['output.o', ...driver], 'program'), '--error-limit=0'],
  ]) {
    const { problem, stderr } = await run(command, { cwd: directory });
    if (!problem) continue;
    const problems = objections(stderr, assembly);
    return retry('problem', ({ symbol }) => problems.get(symbol), `${command[0]}: ${firstLine(stderr)}`);
  }
  const code = await machineCode(join(directory, 'output.o'), target, written);
  return tests.map((test) =>
    written.has(test.symbol)
      ? { test, directory, code: code.get(test.symbol) ?? [] }
      : { test, directory, refusal: causeOf(test) },
  );
}
