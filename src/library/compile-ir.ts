/** The work of `compile`. It is apart, since the entry's declarations would keep an import that is made for its effect. */
import '../compiler/targets';
import type { CompileOptions, CompileResult } from '..';
import { sessionOn } from '../dumps/session';
import { checkOptions, checkSource, compileDemands } from './check-arguments';
import { resultOf } from './result';

export function compileIr(source: string, options: CompileOptions): CompileResult {
  checkSource(source);
  checkOptions(options, compileDemands);
  const { emit = 'asm', ...settings } = options;
  return resultOf(sessionOn(source).output(emit, settings));
}
