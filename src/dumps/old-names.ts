/** Documents of format 1 may select a print of a dump as a function: `f.after.GVNPass`, then `f.after.GVNPass.2`. */
import { globalOn, plainName } from './ir-text';
import { type Dump, stageKeys } from './model';

/** The function and the stage that such a name stands for. `text` is the dump's. */
export function printNamed(dump: Dump, text: string, name: string): { function: string; stage: string } | undefined {
  const [, plain, when, pass, copy = '1'] = /^(.*)\.(after|before)\.(\w+)(?:\.(\d+))?$/.exec(name) ?? [];
  const fn = dump.functions.get(plain);
  if (!fn || dump.functions.has(name)) return undefined;
  const copies: number[] = [];
  let [banner, isFirst] = ['', true];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.includes('*** IR Dump ')) banner = /(After|Before) \w+/.exec(line)?.[0].toLowerCase() ?? '';
    if (!/^\s*define /.test(line) || plainName(globalOn(line)) !== plain) continue;
    if (!isFirst && banner === `${when} ${pass.toLowerCase()}`) copies.push(index + 1);
    isFirst = false;
  }
  const shownBy = dump.runs.findLast(({ line }) => line <= copies[Number(copy) - 1]);
  if (!shownBy) return undefined;
  const step = fn.steps.findLastIndex(({ run }) => run.time <= shownBy.time - Number(when === 'before'));
  return { function: plain, stage: `${stageKeys(fn)[Math.max(step, 0)]}@${plain}` };
}
