/** Which target a module is meant for, by its triple, its functions' attributes, and the `RUN:` line of an LLVM test. */
import { type Attributes, findAttribute } from '../ir/attributes';
import type { Module } from '../ir/module';
import { type ListedTarget, targetList } from './list';

interface Machine {
  readonly triple?: string;
  readonly cpu?: string;
  /** Each with its `+` or `-`. A later one overrules an earlier. */
  readonly features: readonly string[];
}

/**
 * As for `llc`, the command's triple overrules the module's, and a function's attributes overrule the command's.
 * All functions are compiled for one target, so it is the newest that each of them allows.
 */
export function defaultTargetFor(module: Module, source: string): string {
  const command = commandsIn(source).find(({ triple }) => !triple || targetsFor(triple).length > 0);
  const lists = new Set(module.definitions().map(({ attributes }) => attributes));
  const stated = [...lists].flatMap((attributes) => machineOf(attributes, command) ?? []);
  const machines = stated.length > 0 ? stated : [command ?? { features: [] }];
  const triple = command?.triple ?? module.triple ?? targetList.find((target) => runsOn(target, machines[0]))?.triple;
  const candidates = targetsFor(triple ?? '');
  const newest = candidates.findLast((target) => machines.every((machine) => runsOn(target, machine)));
  return (newest ?? candidates.at(0) ?? targetList[0]).name;
}

function targetsFor(triple: string): ListedTarget[] {
  return targetList.filter(({ triples }) => triples.test(triple));
}

function runsOn(target: ListedTarget, { cpu = '', features }: Machine): boolean {
  const named = features.filter((feature) => target.features.test(feature.slice(1)));
  // Switching off a newer feature, as in `-avx512f`, says nothing about this one.
  const isTakenAway = named.includes(`-${target.keyFeature}`, named.lastIndexOf(`+${target.keyFeature}`) + 1);
  return !isTakenAway && (named.some((feature) => feature[0] === '+') || target.cpus.test(cpu));
}

function machineOf(attributes: Attributes, command: Machine | undefined): Machine | undefined {
  const [cpu, features] = ['"target-cpu"', '"target-features"'].map(
    (name) => findAttribute(attributes, name)?.text.match(/="(.*)"$/)?.[1],
  );
  if (cpu === undefined && features === undefined) return undefined;
  return { cpu: cpu ?? command?.cpu, features: [...(command?.features ?? []), ...(features?.split(',') ?? [])] };
}

/** What each `RUN:` line that names a machine says. A line that ends in a backslash goes on in the next. */
function commandsIn(source: string): Machine[] {
  if (!source.includes('RUN:')) return [];
  const lines = Array.from(source.matchAll(/^\uFEFF?[ \t]*;+[ \t]*RUN:(.*)/gm), ([, text]) => text.trim());
  return lines
    .join('\n')
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((line) => {
      const values = (flag: string) =>
        Array.from(line.matchAll(new RegExp(`\\s--?${flag}[= ]\\s*["']?([\\w+.,-]+)`, 'g')), ([, value]) => value);
      const triple = values('mtriple').at(-1) ?? values('march').at(-1)?.replace('x86-64', 'x86_64');
      const cpu = values('mcpu').at(-1);
      const features = values('mattr').flatMap((list) => list.split(',').map((name) => name.replace(/^(?=\w)/, '+')));
      return triple || cpu || features.length > 0 ? [{ triple, cpu, features }] : [];
    });
}
