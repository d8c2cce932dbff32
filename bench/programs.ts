/** Whole programs, from clang's unoptimised IR, beside `opt-22 -O2 | llc-22 -O2`. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCxx, librariesOf, type Program, programs, unoptimisedIr } from '../test/programs/programs';
import { runHosted } from '../test/support/hosted';
import { assemble } from '../test/support/toolchain';
import { fastest } from './fastest';
import { fileOf, scratch } from './inputs';
import { type Row, timeRow } from './rows';

const TARGET = 'x86_64-avx2';
/** As a POWER8, qemu 7.2 refuses an instruction of glibc's libm, `mffsl`. */
const EMULATED = ['aarch64-neon', 'ppc64le-pwr9'];
const CACHE = 'node_modules/.cache/lanewise-programs';
const RUNS = 9;

/** Gives the assembly, and the milliseconds that the whole process took. */
function timed(command: (output: string) => string): { assembly: string; time: number } {
  const output = join(scratch, 'program.s');
  const time = fastest(2, () => execFileSync('sh', ['-c', command(output)], { stdio: 'pipe' }));
  return { assembly: readFileSync(output, 'utf8'), time };
}

const ourCommand = (ir: string, target: string) => `node lib/cli.js asm ${fileOf(ir)} --target ${target}`;

/** Kept by the IR's hash. Delete the folder to time the peer again. */
function peerBuild(ir: string): ReturnType<typeof timed> {
  const path = join(CACHE, `${createHash('sha256').update(ir).digest('hex')}.json`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    const build = timed((output) => `opt-22 -O2 ${fileOf(ir)} | llc-22 -O2 -relocation-model=pic -o ${output}`);
    writeFileSync(path, JSON.stringify(build));
  }
  return JSON.parse(readFileSync(path, 'utf8'));
}

function link(program: Program, assembly: string, name: string) {
  const path = join(scratch, name);
  writeFileSync(`${path}.o`, assemble(TARGET, assembly));
  execFileSync('clang-22', [`${path}.o`, ...librariesOf(program), '-o', path]);
  const sections = execFileSync('llvm-size-22', ['-A', `${path}.o`], { encoding: 'utf8' }).matchAll(
    /^\.text\S*\s+(\d+)/gm,
  );
  return {
    bytes: [...sections].reduce((sum, [, bytes]) => sum + Number(bytes), 0),
    run: (rounds: number) => execFileSync(path, [String(rounds)], { encoding: 'utf8' }),
  };
}

function* rowsOf(program: Program): Generator<Row> {
  const name = `\`${program.file}\``;
  const ir = unoptimisedIr(program, TARGET);
  const [ourBuild, theirBuild] = [timed((output) => `${ourCommand(ir, TARGET)} -o ${output}`), peerBuild(ir)];
  const [ours, theirs] = [link(program, ourBuild.assembly, 'ours'), link(program, theirBuild.assembly, 'theirs')];
  const digest = theirs.run(1);
  if (ours.run(1) !== digest) throw new Error(`${program.file} gives another result than LLVM's build does`);

  // They take turns, so that both meet the same noise.
  const times = Array.from({ length: RUNS }, () =>
    [ours, theirs].map(({ run }) => fastest(1, () => run(program.rounds))),
  );
  const [ourTime, theirTime] = [0, 1].map((side) => Math.min(...times.map((pair) => pair[side])));
  yield timeRow(`${name}: run time`, ourTime, theirTime, 1.05);
  const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} kB`;
  yield {
    work: `${name}: code size`,
    ours: `${kilobytes(ours.bytes)} (${(ours.bytes / theirs.bytes).toFixed(2)})`,
    peer: kilobytes(theirs.bytes),
    target: '1.3 of the peer',
    holds: ours.bytes <= 1.3 * theirs.bytes,
  };
  const lines = ir.split('\n').length.toLocaleString('en');
  yield timeRow(`${name}: \`lanewise asm\`, ${lines} lines`, ourBuild.time, theirBuild.time, 1);
}

/** Debian's C++ headers are not installed for the other machines. */
function emulatedRow(target: string): Row {
  const tried = programs.filter((program) => !isCxx(program));
  const failed = tried.filter((program) => {
    const command = ourCommand(unoptimisedIr(program, target), target);
    const assembly = execFileSync('sh', ['-c', command], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 });
    return runHosted(target, 'llvm', { files: { 'program.s': assembly }, flags: librariesOf(program) }).status !== 0;
  });
  return {
    work: `The C programs' own checks on \`${target}\``,
    ours: failed.length === 0 ? `${tried.length} pass` : `${failed.map(({ file }) => file).join(', ')} failed`,
    target: 'no failure',
    holds: failed.length === 0,
  };
}

export function* programRows(): Generator<Row> {
  for (const program of programs) yield* rowsOf(program);
  for (const target of EMULATED) yield emulatedRow(target);
}
