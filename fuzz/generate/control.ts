/** Branches and loops. Values cross them in phis, or in allocas as the output of `-O0` has it. */
import type { Substitute } from '../program';
import { splat, type Type, typed, type Value } from './types';
import type { Writer } from './writer';

/** A whole construct gives way to a jump to its last block, since later phis name that. */
function construct(w: Writer, write: (end: string) => Value[]): Value[] {
  const end = w.unit.fresh('%end');
  const skipped = (results: Value[]): Substitute[] => {
    const lines = [`  br label ${end}`, `${end.slice(1)}:`];
    const { unknown } = w.style;
    const aliases = Object.fromEntries(results.map(({ type, name }) => [name, splat(type, 1).name]));
    return [{ lines, aliases }, ...(unknown ? [{ lines: lines.concat(results.flatMap(unknown)) }] : [])];
  };
  const results = w.step(() => write(end), skipped);
  w.values.push(...results);
  return results;
}

/** Values that meet at the start of one block. */
class Merge {
  private readonly incoming: { block: string; values: readonly Value[] }[] = [];
  private readonly slots: readonly string[] | undefined;
  private names: string[] = [];

  constructor(
    private readonly w: Writer,
    private readonly types: readonly Type[],
  ) {
    this.slots = w.style.isUnoptimised ? types.map(({ text }) => w.alloca(text)) : undefined;
  }

  /** Just before a jump to the block. */
  give(values: readonly Value[]): void {
    const { w, slots } = this;
    this.incoming.push({ block: w.block, values });
    for (const [index, slot] of slots?.entries() ?? []) w.line(`store ${typed(values[index])}, ptr ${slot}`);
  }

  /** At the start of the block. `close` must follow the last `give`. */
  receive(): { values: Value[]; close(): void } {
    const { w, slots, types } = this;
    if (slots)
      return { values: types.map((type, index) => w.emit(type, `load ${type.text}, ptr ${slots[index]}`)), close() {} };
    const write = w.gap();
    this.names = types.map(() => w.unit.fresh('%phi'));
    const close = (): void => {
      for (const [index, name] of this.names.entries()) {
        const sources = this.incoming.map(({ block, values }) => `[ ${values[index].name}, ${block} ]`);
        write(`${name} = phi ${types[index].text} ${sources.join(', ')}`);
      }
    };
    return { values: types.map((type, index) => ({ type, name: this.names[index] })), close };
  }

  finish(): Value[] {
    const { values, close } = this.receive();
    close();
    return values;
  }
}

/** Writes the body of one arm, and gives its values. Without one, the arm is an edge straight to the end. */
export type Arm = (() => Value[]) | readonly Value[];

/** `terminator` is given each arm's label. At most one arm may be a bare edge, and only one edge may lead to it. */
export function branch(
  w: Writer,
  types: readonly Type[],
  arms: readonly Arm[],
  terminator: (labels: string[]) => string,
): Value[] {
  return construct(w, (end) => {
    const merge = new Merge(w, types);
    const labels = arms.map((arm) => (typeof arm === 'function' ? w.unit.fresh('%arm') : end));
    for (const arm of arms) if (typeof arm !== 'function') merge.give(arm);
    w.line(terminator(labels));
    arms.forEach((arm, index) => {
      if (typeof arm !== 'function') return;
      w.label(labels[index]);
      merge.give(w.scoped(arm));
      w.line(`br label ${end}`);
    });
    w.label(end);
    return merge.finish();
  });
}

export function ifElse(w: Writer, condition: Value, types: readonly Type[], arms: readonly [Arm, Arm]): Value[] {
  return branch(w, types, arms, ([yes, no]) => `br ${typed(condition)}, label ${yes}, label ${no}`);
}

export interface LoopBody {
  /** From 0 up to the count, or down from below it. */
  readonly counter: Value;
  readonly carried: readonly Value[];
  /** A pointer that moves on by `elements` of `type` on every trip, if the loop is of a shape to have one. */
  walk(start: string, type: Type, elements: number): string | undefined;
  /** Leaves the loop if `condition` holds. */
  exitIf(condition: Value): void;
}

/** A counted loop in one of the shapes that front ends make. `count` must not be negative. Gives the last `carried`. */
export function loop(w: Writer, count: Value, initial: readonly Value[], body: (loop: LoopBody) => Value[]): Value[] {
  const { random } = w;
  const isDown = random.chance(0.15);
  const testsAtTop = random.chance(w.style.isUnoptimised ? 0.9 : 0.3);
  const types = initial.map(({ type }) => type);
  const zero = splat(count.type, 0);
  const [from, stride] = isDown || random.chance(0.85) ? [0, 1] : [random.int(0, 3), random.pick([1, 1, 2, 3])];
  const predicate = random.pick(isDown ? ['sgt', 'ne'] : ['slt', 'ult', from === 0 && stride === 1 ? 'ne' : 'slt']);
  const goesOn = (position: Value): string => typed(w.compare(predicate, position, isDown ? zero : count));
  const step = random.pick(isDown ? ['add nsw', 'add'] : ['add nsw', 'add nuw nsw', 'add nuw nsw', 'add']);

  return construct(w, (end) => {
    const header = w.unit.fresh('%loop');
    const [entering, leaving] = [new Merge(w, [count.type, ...types]), new Merge(w, types)];
    const first = isDown ? count : splat(count.type, from);
    const leaveUnless = (condition: string, next: string, values: readonly Value[]): void => {
      leaving.give(values);
      w.line(`br ${condition}, label ${next}, label ${end}`);
    };
    const goOnIf = (condition: string, values: readonly Value[]): void => {
      const next = w.unit.fresh('%body');
      leaveUnless(condition, next, values);
      w.label(next);
    };

    entering.give([first, ...initial]);
    if (testsAtTop || !count.name.startsWith('%')) w.line(`br label ${header}`);
    else leaveUnless(goesOn(first), header, initial);
    const before = w.block;
    w.label(header);
    const atHeader = w.gap();
    const walkers: (() => void)[] = [];
    const walk: LoopBody['walk'] = (start, { text }, elements) => {
      if (w.style.isUnoptimised) return undefined;
      const pointer = w.unit.fresh('%walker');
      walkers.push(() => {
        const moved = w.define(`getelementptr inbounds ${text}, ptr ${pointer}, i64 ${elements}`);
        atHeader(`${pointer} = phi ptr [ ${start}, ${before} ], [ ${moved}, ${w.block} ]`);
      });
      return pointer;
    };
    const {
      values: [position, ...carried],
      close,
    } = entering.receive();
    if (testsAtTop) goOnIf(goesOn(position), carried);
    const advance = (): Value => w.binary(step, position, isDown ? -1 : stride);
    const counter = isDown ? advance() : position;
    const exitIf = (condition: Value): void => goOnIf(typed(w.binary('xor', condition, 1)), carried);
    const results = w.scoped(() => body({ counter, carried, exitIf, walk }));
    for (const moveOn of walkers) moveOn();
    const next = isDown ? counter : advance();
    entering.give([next, ...results]);
    if (testsAtTop) w.line(`br label ${header}`);
    else leaveUnless(goesOn(next), header, results);
    close();
    w.label(end);
    return leaving.finish();
  });
}
