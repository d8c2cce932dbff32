/** The checks that need only the compiler's own output. */
import type { FunctionOutline, Settings } from '../../../src/compiler/pipeline/results';
import type { Session } from '../../../src/compiler/pipeline/session';
import type { Check } from './directives';

const squeeze = (text: string) => text.replace(/[ \t]+/g, ' ');

function occurrences(pattern: string, text: string): number {
  const expression = /^\/(.+)\/$/.exec(pattern)?.[1];
  if (expression === undefined) return squeeze(text).split(squeeze(pattern)).length - 1;
  return [...squeeze(text).matchAll(new RegExp(expression, 'gm'))].length;
}

/** `#` also begins an AArch64 immediate, but never with a space after it. */
const withoutComments = (assembly: string) => assembly.replace(/[ \t]*(#|\/\/) .*/g, '');

/** The text that a check searches. */
function subject({ kind }: Check, fn: FunctionOutline | undefined, session: Session, settings: Settings): string {
  const form = kind === 'ir' || kind === 'no-ir' ? 'ir' : 'asm';
  if (kind === 'remark' || kind === 'no-remark' || kind === 'counter' || kind === 'error') {
    const { report, diagnostics } = session.output('asm', settings);
    const concerns = (item: { function?: string }) => !fn || (item.function ?? fn.name) === fn.name;
    if (kind === 'error') {
      const errors = diagnostics.filter((diagnostic) => diagnostic.severity === 'error' && concerns(diagnostic));
      return errors.map(({ message }) => message).join('\n');
    }
    if (kind !== 'counter') {
      const remarks = report.remarks.filter(concerns);
      return remarks.map(({ kind, pass, code, message }) => `${kind} ${pass} ${code}: ${message}`).join('\n');
    }
    const own = fn ? session.compile(fn.name, settings).counters : report.stats;
    return Object.entries(report.stats)
      .flatMap(([pass, counts]) => Object.keys(counts).map((name) => `${pass}.${name} == ${own[pass]?.[name] ?? 0}`))
      .join('\n');
  }
  if (!fn) {
    const { text } = session.output(form, settings);
    return form === 'ir' ? text.replace(/^;.*/gm, '') : withoutComments(text);
  }
  if (form === 'asm') return withoutComments(joined(session.compile(fn.name, settings).assembly));
  const stages = session.trace(fn.name, settings).stages.filter((stage) => stage.form === 'ir' && stage.optional);
  return joined((stages.at(-1) ?? session.trace(fn.name, settings).stages[0]).lines);
}

const joined = (lines: readonly { text: string }[]) => lines.map(({ text }) => text).join('\n');

/** What is wrong, if the check does not hold. */
export function failureOf(check: Check, functions: readonly FunctionOutline[], session: Session, settings: Settings) {
  const fn = functions.find(({ endLine }) => endLine >= check.line);
  const text = subject(check, fn, session, settings);
  const [, times, pattern] = /^(?:(\d+) times )?(.*)$/.exec(check.text) ?? [];
  const count = check.kind === 'counter' ? Number(text.split('\n').includes(pattern)) : occurrences(pattern, text);
  const isNegative = check.kind === 'absent' || check.kind.startsWith('no-');
  const holds = isNegative ? count === 0 : times ? count === Number(times) : count > 0;
  if (holds) return undefined;
  return `line ${check.line}, ${settings.target}: "${check.kind}: ${check.text}" is found ${count} times in\n${text}`;
}
