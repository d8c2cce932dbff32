/** Says what limits a loop, and what its estimate leaves out. */
import type { Estimate } from '../../codegen/timing/estimate';
import type { Processor, Queue } from '../../codegen/timing/processor';
import type { Step } from '../../codegen/timing/trip';
import { cyclesText } from './format';

const MAX_NAMED = 3;
const MAX_LINKS_NAMED = 5;

const inWords = new Intl.ListFormat('en-GB');

/** `4 vaddps, 2 vmulps and 3 more`. */
function tally(mnemonics: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const mnemonic of mnemonics) counts.set(mnemonic, (counts.get(mnemonic) ?? 0) + 1);
  const named = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_NAMED);
  const others = named.reduce((left, [, count]) => left - count, mnemonics.length);
  const parts = named.map(([mnemonic, count]) => (count > 1 ? `${count} ${mnemonic}` : mnemonic));
  return inWords.format(others > 0 ? [...parts, `${others} more`] : parts);
}

function portsText(ports: number, processor: Processor): string {
  const names = processor.ports.filter((_, port) => ports & (1 << port)).map(({ name }) => name);
  const count = processor.countOf(ports);
  if (count > names.length) return `the ${count} ${inWords.format(names)} ports`;
  return `port${count > 1 ? 's' : ''} ${inWords.format(names)}`;
}

/** `mnemonics` is in step with `steps`. */
export function boundSentence(
  { bound, cycles, busiest, chain, microOps, depth }: Estimate,
  steps: readonly Step[],
  mnemonics: readonly string[],
  processor: Processor,
): string {
  switch (bound) {
    case 'ports': {
      const count = processor.countOf(busiest.ports);
      const users = mnemonics.filter((_, step) =>
        steps[step].timing.demands.some(({ ports }) => (ports & busiest.ports) === ports),
      );
      return `Bound by ${portsText(busiest.ports, processor)}: ${tally(users)} keep${users.length > 1 ? '' : 's'} ${count > 1 ? 'them' : 'it'} busy for ${cyclesText(cycles)} a trip.`;
    }
    case 'chain': {
      const links = chain.links.map(({ step }) => mnemonics[step]);
      const length = `${cyclesText(cycles * chain.trips)}${chain.trips > 1 ? ` for ${chain.trips} trips` : ''}`;
      if (links.length === 1)
        return `Bound by a chain: ${links[0]} takes ${length}, and waits for its own result from the trip before.`;
      const named =
        links.length > MAX_LINKS_NAMED ? `${links.length} instructions (${tally(links)})` : links.join(' → ');
      return `Bound by a chain of ${named}: it takes ${length}, and its start waits for its end in the trip before.`;
    }
    case 'frontEnd':
      return `Bound by the front end: a trip has ${microOps} micro-operations, and ${processor.title} starts ${processor.width} a cycle.`;
    case 'window':
      return `Bound by the window: a trip takes ${cyclesText(depth)} from start to end, and ${processor.title} holds only ${processor.window} micro-operations, so few trips overlap.`;
  }
}

/** A long queue is full only because something else is slow. */
const SHORT_QUEUE = 4;

/** Follows the bound, where a trip takes `cycles` longer than that. */
export function delaySentence(cycles: number, crowded: Queue | undefined, processor: Processor): string {
  if (cycles <= 0) return '';
  if (crowded && crowded.size <= SHORT_QUEUE)
    return ` Waiting for room in the queue of ${portsText(crowded.ports, processor)} adds ${cyclesText(cycles)}.`;
  return ` Instructions that get in each other's way add ${cyclesText(cycles)}.`;
}

export function caveatsOf(steps: readonly Step[], mnemonics: readonly string[], skipsBlocks: boolean): string[] {
  const guessed = mnemonics.filter((_, step) => steps[step].timing.isGuess && !steps[step].instruction.row.inline);
  return [
    steps.some(({ instruction }) => instruction.row.control === 'call') &&
      'The time spent in the functions that it calls is not counted.',
    steps.some(({ instruction }) => instruction.row.inline) && 'Its inline assembly is not timed.',
    skipsBlocks && 'It has branches: this is its likeliest path, and no branch is taken to be mispredicted.',
    guessed.length > 0 && `The model has no figures for ${tally(guessed)}, so those are guessed.`,
  ].filter((caveat) => caveat !== false);
}
