/** Checks settings as users give them, and works out what they mean. */
import type { Dialect } from '../codegen/emit/listing';
import type { Target } from '../codegen/target';
import type { FunctionPass, OptionSpec, OptionValue, PassInfo } from '../passes/pass';
import { targetList } from '../targets/list';
import { loadedTarget } from '../targets/loaded';
import { catalogue } from './catalogue';
import { equivalentOf } from './llvm-names';
import { irPasses } from './pass-table';
import type { Settings } from './results';

const targetNames = targetList.map((target) => target.name);
const syntaxNames = ['att', 'intel'];
const passNames = catalogue.passes.map((pass) => pass.name);

const optionSpecs = new Map(
  catalogue.passes.flatMap((pass) =>
    Object.entries(pass.options ?? {}).map(([option, spec]) => [`${pass.name}.${option}`, spec]),
  ),
);

export interface PipelinePlan {
  readonly target: Target;
  /** In order, with those that are switched off. */
  readonly irPasses: readonly FunctionPass[];
  /** The unsound options in force. */
  readonly forcedBy: readonly string[];
  /** Absent for the syntax that the target's rows are written in. */
  readonly dialect: Dialect | undefined;
  /** Equal for plans that give equal results. */
  readonly key: string;
  isOn(pass: PassInfo): boolean;
  /** For a pass that is on. */
  optionsOf(pass: PassInfo): Readonly<Record<string, OptionValue>>;
}

/** Throws a `RangeError` for settings that `checkSettings` refuses, and `TargetNotLoaded`. */
export function planFor(settings: Settings, defaultTarget: string): PipelinePlan {
  const problem = checkSettings(settings);
  if (problem) throw new RangeError(problem);
  const { target = defaultTarget, passes = passNames, disable = [], options = {} } = settings;
  const enabled = passes.filter((name) => !disable.includes(name));
  const isForcing = (option: string) => {
    const spec = optionSpecs.get(option);
    return spec?.unsound && options[option] !== spec.default && enabled.includes(option.split('.')[0]);
  };
  const optionsOf = (pass: string) =>
    Object.fromEntries(
      Object.entries(catalogue.passes[passNames.indexOf(pass)].options ?? {}).map(([name, spec]) => [
        name,
        options[`${pass}.${name}`] ?? spec.default,
      ]),
    );
  const optionsByPass = new Map(enabled.map((pass) => [pass, optionsOf(pass)]));
  const dialect = targetList.find(({ name }) => name === target)?.dialects?.[settings.syntax ?? ''];
  return {
    target: loadedTarget(target),
    dialect,
    irPasses: passes.flatMap((name) => irPasses.find((pass) => pass.name === name) ?? []),
    forcedBy: Object.keys(options).filter(isForcing),
    key: JSON.stringify([target, dialect && settings.syntax, enabled, Object.entries(options).sort()]),
    isOn: (pass) => optionsByPass.has(pass.name),
    optionsOf: (pass) => optionsByPass.get(pass.name) ?? {},
  };
}

/** What is wrong with the settings, if anything. */
export function checkSettings({
  target,
  passes = [],
  disable = [],
  options = {},
  syntax,
}: Settings): string | undefined {
  if (syntax !== undefined && !syntaxNames.includes(syntax)) return unknown('syntax', syntax, syntaxNames);
  if (target !== undefined && !targetNames.includes(target)) return unknown('target', target, targetNames);
  const strangePass = passes.concat(disable).find((name) => !passNames.includes(name));
  if (strangePass !== undefined) return unknownPass(strangePass);
  for (const [option, value] of Object.entries(options)) {
    const spec = optionSpecs.get(option);
    if (!spec) return unknown('option', option, [...optionSpecs.keys()]);
    const wanted = unmetDemand(spec, value);
    if (wanted) return `${option} must be ${wanted}, not ${JSON.stringify(value)}`;
  }
  return undefined;
}

function unknown(kind: string, name: string, known: readonly string[]): string {
  return `there is no ${kind} "${name}"; choose from ${known.join(', ')}`;
}

function unknownPass(name: string): string {
  const ours = equivalentOf(name, passNames);
  return ours
    ? `there is no pass "${name}"; the nearest to LLVM's ${name} is "${ours}"`
    : unknown('pass', name, passNames);
}

function unmetDemand({ default: usual, choices, range }: OptionSpec, value: OptionValue): string | undefined {
  if (typeof usual === 'boolean') return typeof value === 'boolean' ? undefined : 'true or false';
  if (typeof usual === 'string') {
    return typeof value === 'string' && (choices?.includes(value) ?? true)
      ? undefined
      : (choices?.join(' or ') ?? 'text');
  }
  const [min, max] = range ?? [0, Number.MAX_SAFE_INTEGER];
  const fits = typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max;
  return fits ? undefined : `a whole number from ${min} to ${max}`;
}

/** `a,b` or `none`. */
export function parsePassList(list: string): string[] {
  return list.trim() === 'none' ? [] : list.split(/[\s,]+/).filter(Boolean);
}

/** Each is `PASS.OPTION=VALUE`. A value that does not parse stays text, for `checkSettings` to refuse. */
export function parseAssignments(assignments: readonly string[]): Record<string, OptionValue> {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [option, text = ''] = assignment.split(/=(.*)/s);
      const type = typeof optionSpecs.get(option)?.default;
      if (type === 'boolean' && (text === 'true' || text === 'false')) return [option, text === 'true'];
      return [option, type === 'number' && /^-?\d+$/.test(text) ? Number(text) : text];
    }),
  );
}
