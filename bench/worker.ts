/** Takes one measure in a process of its own, and prints it as JSON: `warm FILE`, `memory FILE` or `growth SMALL LARGE`. */
import '../src/compiler/targets';
import { readFileSync } from 'node:fs';
import { Session } from '../src/compiler/pipeline/session';
import { fastest } from './fastest';

const [mode, ...files] = process.argv.slice(2);
const [source, large] = files.map((file) => readFileSync(file, 'utf8'));

/** What the page does for a new document: every function, and every snapshot of the one on screen. */
function compileAfresh(text: string): void {
  const session = new Session();
  const [first] = session.load(text).functions;
  if (mode === 'warm') session.trace(first.name);
  const { ok, diagnostics } = session.output('asm');
  if (!ok) throw new Error(diagnostics[0].message.slice(0, 500));
}

/** The engine goes on optimising for many seconds. */
function warmTime(): number {
  let time = Number.POSITIVE_INFINITY;
  for (const end = performance.now() + 25_000; performance.now() < end; )
    time = Math.min(
      time,
      fastest(1, () => compileAfresh(source)),
    );
  return time;
}

function megabytes(): number {
  const before = process.memoryUsage.rss();
  compileAfresh(source);
  return (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
}

/**
 * Ten small compiles take turns with one large one. The fastest small compile alone would be one that met no garbage
 * collection and no other work on the machine, which a large one never is.
 */
function growth(): { ratio: number; time: number } {
  const small = (): void => {
    for (let run = 0; run < 10; run++) compileAfresh(source);
  };
  small();
  compileAfresh(large);
  let [tenSmall, time, rounds] = [0, 0, 0];
  for (const end = performance.now() + 20_000; performance.now() < end; rounds++) {
    tenSmall += fastest(1, small);
    time += fastest(1, () => compileAfresh(large));
  }
  return { ratio: (10 * time) / tenSmall, time: time / rounds };
}

console.log(JSON.stringify(mode === 'warm' ? warmTime() : mode === 'memory' ? megabytes() : growth()));
