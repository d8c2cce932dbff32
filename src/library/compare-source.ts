/** `compare`, for whichever host can load clang and Z3. */
import type { CompareOptions, Comparison } from '../compare-browser';
import type { Solver } from '../compiler/compare';
import { DEFAULT_PROOF_SECONDS } from '../compiler/compare/results';
import { InputError } from '../compiler/exec/inputs/inputs';
import { Session } from '../compiler/pipeline/session';
import { checkSettings } from '../compiler/pipeline/settings';
import { checkOptions, checkSource, type Demand, isString, text } from './check-arguments';
import { compareIn } from './compare-functions';
import { type Host, readerOn, sourceDemands } from './compile-source';

const { cflags, headers, clangUrl } = sourceDemands;
const demands: Record<keyof CompareOptions, Demand> = {
  language: text,
  target: text,
  cflags,
  headers,
  clangUrl,
  solverUrl: clangUrl,
  timeLimit: {
    wanted: 'a number of seconds above 0',
    holds: (value) => typeof value === 'number' && value > 0 && Number.isFinite(value),
  },
};

export function comparerOn(host: Host, loadSolver: (url: CompareOptions['solverUrl']) => Promise<Solver>) {
  const read = readerOn(host);
  let solver: Promise<Solver> | undefined;
  return async (
    source: string,
    original: string,
    rewrite: string,
    options: CompareOptions = {},
  ): Promise<Comparison> => {
    checkSource(source);
    if (!isString(original) || !isString(rewrite)) throw new TypeError('the two functions must be given by name');
    checkOptions(options, demands);
    const { language = 'ir', target, timeLimit = DEFAULT_PROOF_SECONDS } = options;
    const problem = checkSettings({ target });
    if (problem) throw new RangeError(problem);
    if (!['ir', 'c', 'c++'].includes(language))
      throw new RangeError(`language is "ir", "c" or "c++", not "${language}"`);
    const session = language === 'ir' ? new Session() : await read(source, { ...options, language });
    if (language === 'ir') session.load(source);
    const fault = session.outline.diagnostics.find(({ severity }) => severity === 'error');
    if (fault) throw new SyntaxError(`${fault.line}:${fault.column}: ${fault.message}`);
    const load = () =>
      (solver ??= loadSolver(options.solverUrl).catch((error) => {
        solver = undefined;
        throw error;
      }));
    return compareIn(session, [original, rewrite], { target }, { seconds: timeLimit, loadSolver: load }).catch(
      (error) => {
        throw error instanceof InputError ? new RangeError(error.message) : error;
      },
    );
  };
}
