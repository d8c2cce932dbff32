/** Makes a counterexample small: short buffers, then as many zeros and small numbers as will still show a difference. */
import type { ArgumentInput, Inputs } from '../exec/inputs/inputs';
import { parseScalarType, pointerText } from '../exec/lane-text';
import type { Pair } from './pair';
import type { Counterexample } from './results';

const MAX_RUNS = 400;
const MAX_STEPS = 150_000;

type Group = 'args' | 'buffers' | 'globals';

/** In the notation of `text`, simplest first. Pointers and truth values stay. */
function simplerThan(text: string): string[] {
  if (/^(&|null|true|false)/.test(text)) return [];
  const plain = /[.n]/.test(text) && text !== 'poison' ? ['0.0', '1.0', '2.0'] : ['0', '1', '2', '-1'];
  return plain.slice(0, plain.includes(text) ? plain.indexOf(text) : undefined);
}

export function shrink(pair: Pair, found: Inputs, difference: string): Counterexample {
  let best: Counterexample = { inputs: found, difference };
  let [runs, steps] = [0, 0];
  const attempt = (inputs: Inputs): boolean => {
    if (runs++ > MAX_RUNS || steps > MAX_STEPS) return false;
    const outcome = pair.run(inputs);
    steps += outcome.steps;
    if (outcome.kind === 'different') best = { inputs, difference: outcome.difference };
    return outcome.kind === 'different';
  };
  const rowsOf = (group: Group): readonly ArgumentInput[] => best.inputs[group] ?? [];
  const withLanes = (group: Group, index: number, lanes: readonly string[]): Inputs => ({
    ...best.inputs,
    [group]: rowsOf(group).with(index, { ...rowsOf(group)[index], lanes }),
  });

  /** The pointers into it move with its start. */
  const withoutFirst = (index: number, count: number): Inputs => {
    const { name, type, lanes, misalignment = 0 } = best.inputs.buffers[index];
    const scalar = parseScalarType(type);
    const bytes = count * (scalar ? pair.original.module.layout.allocSize(scalar) : 1);
    const moved = (text: string) => {
      const [, owner, offset = 0] = /^&(.+?)([+-]\d+)?$/.exec(text) ?? [];
      return owner === name ? pointerText(name, Number(offset) - bytes) : text;
    };
    const args = best.inputs.args.map((row) => ({ ...row, lanes: row.lanes.map(moved) }));
    return {
      ...best.inputs,
      args,
      buffers: best.inputs.buffers.with(index, {
        name,
        type,
        lanes: lanes.slice(count),
        misalignment: (misalignment + bytes) % 64,
      }),
    };
  };
  const leastOffset = (name: string) =>
    Math.min(
      ...best.inputs.args.flatMap(({ lanes }) =>
        lanes.flatMap((text) =>
          text.replace(/[+-]\d+$/, '') === `&${name}` ? [Number(/[+-]\d+$/.exec(text)?.[0] ?? 0)] : [],
        ),
      ),
    );

  attempt({ ...found, inventsVariables: false });
  for (const [index, { kind }] of pair.roles.entries()) {
    const count = kind === 'count' ? Number(rowsOf('args')[index].lanes[0]) : 0;
    for (let fewer = 0; fewer < Math.min(count, pair.bound) && !attempt(withLanes('args', index, [`${fewer}`])); )
      fewer++;
  }
  for (const [index, { name, lanes }] of found.buffers.entries()) {
    for (let cut = 2 ** Math.floor(Math.log2(lanes.length)); cut >= 1; cut /= 2) {
      const now = () => rowsOf('buffers')[index].lanes;
      const { inputs: saved, difference: kind } = best;
      // A shorter buffer must not trade a wrong result for a read past its end.
      if (
        cut <= now().length &&
        attempt(withLanes('buffers', index, now().slice(0, -cut))) &&
        isFault(best.difference) !== isFault(kind)
      )
        best = { inputs: saved, difference: kind };
      if (cut <= now().length && leastOffset(name) > 0) {
        const shorter = withoutFirst(index, cut);
        if (!shorter.args.some((row) => row.lanes.some((text) => text.startsWith(`&${name}-`)))) attempt(shorter);
      }
    }
    if (best.inputs.buffers[index].misalignment)
      attempt({
        ...best.inputs,
        buffers: best.inputs.buffers.with(index, { ...best.inputs.buffers[index], misalignment: 0 }),
      });
  }

  const simplify = (group: Group, index: number, from: number, to: number): void => {
    const { lanes } = rowsOf(group)[index];
    const replaced = (rank: number) =>
      lanes.map((text, lane) => (lane >= from && lane < to ? (simplerThan(text)[rank] ?? text) : text));
    if (
      lanes.slice(from, to).every((text) => simplerThan(text).length === 0) ||
      attempt(withLanes(group, index, replaced(0)))
    )
      return;
    if (to - from > 1) {
      simplify(group, index, from, (from + to) >> 1);
      simplify(group, index, (from + to) >> 1, to);
    } else simplerThan(lanes[from]).some((_, rank) => rank > 0 && attempt(withLanes(group, index, replaced(rank))));
  };
  for (const group of ['args', 'buffers', 'globals'] as const) {
    for (const [index, { lanes }] of rowsOf(group).entries()) simplify(group, index, 0, lanes.length);
  }
  return best;
}

const isFault = (difference: string) => difference.includes(' is defined, but ');
