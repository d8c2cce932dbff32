/** Compiles one file in a process of its own, and prints the milliseconds and megabytes as JSON. */
import { readFileSync } from 'node:fs';
import { Session } from '../src/compiler/pipeline/session';
import { fastest } from './rows';

const [mode, file] = process.argv.slice(2);
const source = readFileSync(file, 'utf8');

/** What the page does for a new document: every function, and every snapshot of the one on screen. */
function compileAfresh(): void {
  const session = new Session();
  const [first] = session.load(source).functions;
  if (mode === 'warm') session.trace(first.name);
  const { ok, diagnostics } = session.output('asm');
  if (!ok) throw new Error(diagnostics[0].message.slice(0, 500));
}

const before = process.memoryUsage.rss();
let time = fastest(1, compileAfresh);
const megabytes = (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20;
// The engine goes on optimising for many seconds.
const deadline = performance.now() + (mode === 'warm' ? 25_000 : 5000);
while (performance.now() < deadline) time = Math.min(time, fastest(1, compileAfresh));
console.log(JSON.stringify({ time, megabytes }));
