/** What memory holds, as the history of the writes and branches that led to it. A read looks back through that. */
import { range } from '../ir/lists';
import { chooseLane, defined, regroup, type SymbolicLane } from './lanes';
import { fixedOffset, type MemoryObject } from './objects';
import { add, constant, equal, extract, plus, subtract, type Term } from './terms';

export interface Span {
  readonly object: MemoryObject;
  readonly offset: Term;
  readonly size: number;
}

interface Write extends Span {
  readonly lane: SymbolicLane;
  readonly before: Contents;
}

interface Fork {
  readonly condition: Term;
  readonly ifSo: Contents;
  readonly ifNot: Contents;
  /** Both branches lead back to the same history, which without this would be read twice for each fork. */
  readonly answers: Map<string, SymbolicLane>;
}

/** Undefined before any write. */
export type Contents = Write | Fork | undefined;

export function chooseContents(condition: Term, ifSo: Contents, ifNot: Contents): Contents {
  return ifSo === ifNot ? ifSo : { condition, ifSo, ifNot, answers: new Map() };
}

export const addressOf = ({ object, offset }: Omit<Span, 'size'>): Term => add(object.base, offset);

/** How far `a` starts after `b`. Undefined for two variables, which never overlap. */
export function distance(a: Span, b: Span): Term | undefined {
  if (a.object === b.object) return subtract(a.offset, b.offset);
  return a.object.kind === 'argument' || b.object.kind === 'argument'
    ? subtract(addressOf(a), addressOf(b))
    : undefined;
}

/** A quick test that spares making terms. */
export function arePlainlyApart(a: Span, b: Span): boolean {
  if (a.object !== b.object) return false;
  const [x, y] = [fixedOffset(a.offset), fixedOffset(b.offset)];
  return x !== undefined && y !== undefined && (x - y >= b.size || y - x >= a.size);
}

const slice = (lane: SymbolicLane, from: number, size: number): SymbolicLane =>
  lane.bits.width === 8 * size ? lane : { bits: extract(lane.bits, 8 * from, 8 * size), poison: lane.poison };

const lowestBit = (number: number) => number & -number;

export function read(contents: Contents, span: Span, initial: (byte: Span) => Term): SymbolicLane {
  const { object, offset, size } = span;
  const inPieces = (piece: number, get: (part: Span) => SymbolicLane) =>
    regroup(
      range(size / piece).map((index) => get({ object, offset: plus(offset, index * piece), size: piece })),
      8 * size,
    )[0];
  /** The writes that it may have come from, latest first. */
  const candidates: [Term, SymbolicLane][] = [];
  const oldest = (): SymbolicLane => {
    for (let at = contents; at; at = at.before) {
      if ('condition' in at) {
        const key = `${object.name} ${offset.id} ${size}`;
        const lane =
          at.answers.get(key) ?? chooseLane(at.condition, read(at.ifSo, span, initial), read(at.ifNot, span, initial));
        at.answers.set(key, lane);
        return lane;
      }
      const gap = arePlainlyApart(span, at) ? undefined : distance(span, at);
      if (!gap) continue;
      const fixed = fixedOffset(gap);
      if (fixed !== undefined && (fixed >= at.size || -fixed >= size)) continue;
      if (fixed !== undefined && fixed >= 0 && Number(fixed) + size <= at.size)
        return slice(at.lane, Number(fixed), size);
      const piece = Math.min(2 ** gap.zeros, lowestBit(size), lowestBit(at.size));
      const here = at;
      if (piece < size) return inPieces(piece, (part) => read(here, part, initial));
      for (let from = 0; from < at.size; from += size)
        candidates.push([equal(gap, constant(gap.width, from)), slice(at.lane, from, size)]);
    }
    return inPieces(1, (byte) => defined(initial(byte)));
  };
  const last = oldest();
  return candidates.reduceRight((rest, [isHit, lane]) => chooseLane(isHit, lane, rest), last);
}
