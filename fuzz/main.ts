/** `npm run fuzz`. See docs/testing.md. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { techniques } from '../src/compiler/passes/vectorize/techniques';
import { targets } from '../src/compiler/targets';
import { canRun, hasTools, isWasm } from '../test/support/toolchain';
import { describe, type Failure, runSeeds } from './campaign';
import { judgeCsmith } from './csmith';
import { judgeExceptions } from './exceptions';
import type { Judgement } from './from-clang';
import { generate, kinds } from './generate';
import { judgeHardLoops } from './hard-loops';
import { type Observer, REFERENCE_TARGET, signatureOf } from './judge';
import { renderModule } from './program';
import { shrink } from './shrink';

const BATCH = 100;

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const targetNames = targets.map(({ name }) => name);
const options = new Command('npm run fuzz --')
  .description('Given a number of programs, or --kind, it runs only those.')
  .option('--count <n>', 'how many programs of our own (500)', wholeNumber)
  .option('--csmith <n>', "how many of Csmith's (1000)", wholeNumber)
  .option('--exceptions <n>', 'how many in C++ that throw (200)', wholeNumber)
  .option('--hard-loops <n>', "how many in C for the vectoriser's techniques (300)", wholeNumber)
  .option('--seed <n>', "the first program's seed", wholeNumber, 1)
  .addOption(new Option('--target <names...>', 'only these targets').choices(targetNames).default(targetNames, 'all'))
  .addOption(new Option('--kind <names...>', 'only these kinds of program').choices(Object.keys(kinds)))
  .option('--shrink <n>', 'how many failures of each sort to shrink', wholeNumber, 2)
  .option('--out <directory>', 'where failures go', join(tmpdir(), 'lanewise-fuzz'))
  .option('--print', 'print the first program, and stop')
  .parse()
  .opts<{
    count?: number;
    csmith?: number;
    exceptions?: number;
    hardLoops?: number;
    seed: number;
    target: string[];
    kind?: string[];
    shrink: number;
    out: string;
    print?: boolean;
  }>();

const runsAll =
  !options.kind && (options.count ?? options.csmith ?? options.exceptions ?? options.hardLoops) === undefined;
const ownCount = options.count ?? (runsAll || options.kind ? 500 : 0);
const csmithCount = options.csmith ?? (runsAll ? 1000 : 0);
const exceptionCount = options.exceptions ?? (runsAll ? 200 : 0);
const hardLoopCount = options.hardLoops ?? (runsAll ? 300 : 0);

const seen = new Map<string, number>();

/** By pass, or by the vectoriser's technique. */
const applied = new Map<string, number>();
const observer: Observer = ({ remarks }) => {
  const names = remarks.flatMap(({ kind, pass, code }) => {
    if (kind !== 'missed' && pass === 'vectorize' && Object.hasOwn(techniques, code)) return [`${pass}.${code}`];
    return kind === 'applied' ? [pass] : [];
  });
  for (const name of new Set(names)) applied.set(name, (applied.get(name) ?? 0) + 1);
};

function report(failure: Failure, targetsFailing: readonly string[]): void {
  const { seed, trial, fault } = failure;
  const signature = `${fault.kind === 'compile' ? '' : targetsFailing} ${signatureOf(fault)}`;
  seen.set(signature, (seen.get(signature) ?? 0) + 1);
  console.log(`seed ${seed} on ${targetsFailing.join(' ')}: ${fault.message.split('\n')[0].slice(0, 200)}`);
  if ((seen.get(signature) ?? 0) > options.shrink) return;
  const shrunk = describe({ ...failure, trial: shrink(trial, fault) });
  console.log(`  shrunk to ${save(`${seed}-${trial.target}.ll`, shrunk)}`);
}

function save(name: string, text: string): string {
  const path = join(options.out, name);
  mkdirSync(options.out, { recursive: true });
  writeFileSync(path, text);
  return path;
}

function fuzz(): number {
  const failed = new Set<number>();
  const unjudged: number[] = [];
  for (let done = 0; done < ownCount; done += BATCH) {
    const count = Math.min(BATCH, ownCount - done);
    const batch = runSeeds(options.seed + done, count, { targets: options.target, kinds: options.kind, observer });
    unjudged.push(...batch.unjudged);
    for (const failure of batch.failures) {
      if (failed.has(failure.seed)) continue;
      failed.add(failure.seed);
      report(
        failure,
        batch.failures.filter(({ seed }) => seed === failure.seed).map(({ trial }) => trial.target),
      );
    }
    console.log(`${done + count} programs, ${failed.size} failed`);
  }
  if (unjudged.length > 0)
    console.log(
      `These seeds were not run on every target, since LLVM fails on them or they meet a documented limit: ${unjudged.join(' ')}`,
    );
  return unjudged.length === ownCount ? ownCount : failed.size;
}

/** For programs in C or C++. The targets take turns. */
function fuzzWith(
  name: string,
  count: number,
  judge: (seed: number, target: string) => Judgement,
  names = options.target,
): number {
  if (names.length === 0) return 0;
  let [failed, endless] = [0, 0];
  for (let done = 1; done <= count; done++) {
    const seed = options.seed + done - 1;
    const target = names[seed % names.length];
    const { ir, verdict } = judge(seed, target);
    if (verdict === 'endless') endless++;
    else if (verdict) {
      failed++;
      console.log(`${name} seed ${seed} on ${target}: ${verdict.message.split('\n')[0].slice(0, 200)}`);
      console.log(`  its IR is in ${save(`${name.toLowerCase()}-${seed}-${target}.ll`, ir)}`);
    }
    if (done % BATCH === 0 || done === count)
      console.log(`${name}: ${done} programs, ${failed} failed, ${endless} only compiled because they do not end`);
  }
  return failed;
}

function fuzzAll(): number {
  // Csmith's forms of IR take turns too.
  const judgeInTurn = (seed: number, target: string) =>
    judgeCsmith(seed, target, Math.floor(seed / targetNames.length));
  const withLibrary = options.target.filter((target) => !isWasm(target));
  const failures =
    (ownCount && fuzz()) +
    fuzzWith('Hard-loops', hardLoopCount, (seed, target) => judgeHardLoops(seed, target, observer), withLibrary) +
    fuzzWith('Csmith', csmithCount, judgeInTurn) +
    fuzzWith('Exceptions', exceptionCount, judgeExceptions, withLibrary);
  if (applied.size > 0) console.log(`Functions changed: ${[...applied].map((entry) => entry.join(' ')).join(', ')}`);
  return failures;
}

if (options.print) console.log(renderModule([generate(options.seed, options.kind)]));
else if (![...options.target, REFERENCE_TARGET].every(canRun) || (csmithCount > 0 && !hasTools('csmith')))
  process.exitCode = 2;
else process.exitCode = fuzzAll() > 0 ? 1 : 0;
