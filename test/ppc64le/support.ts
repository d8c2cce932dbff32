import { Session } from '../../src/compiler/pipeline/session';

export const target = 'ppc64le-pwr8';

export const swapSettings = {
  off: { target, disable: ['swap-removal'] },
  classic: { target, options: { 'swap-removal.mode': 'classic' } },
  placement: { target },
};

export function sessionFor(source) {
  const session = new Session({ verify: true });
  session.load(source);
  return session;
}

export function assemblyOf(source, settings) {
  const { ok, text, diagnostics } = sessionFor(source).output('asm', settings);
  if (!ok) throw new Error(diagnostics.map(({ message }) => message).join('\n'));
  return text;
}

/** Counts in the assembly. A swap is in a loop if it lies between a label and a later branch to it. */
export function swapsIn(assembly) {
  const lines = assembly.map(({ text }) => text.replace(/\s*#.*/, '').replace(/ +/g, ' '));
  const loops = lines.flatMap((line, end) => {
    const start = lines.indexOf(`${/^\s*b.* (\.L\S+)$/.exec(line)?.[1]}:`);
    return start >= 0 && start < end ? [{ start, end }] : [];
  });
  const swaps = assembly.flatMap(({ vector }, index) => (vector?.isSwap ? [index] : []));
  const inLoops = swaps.filter((index) => loops.some(({ start, end }) => start < index && index < end));
  return { total: swaps.length, inLoops: inLoops.length };
}
