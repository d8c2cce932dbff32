/** The objects that pointers point into, which both functions share, and how an address is traced to its object. */
import type { Region } from '../exec/memory';
import { signBit, toSigned } from '../ir/arithmetic';
import {
  add,
  addendsOf,
  and,
  constant,
  equal,
  isFixed,
  isZero,
  less,
  not,
  or,
  partsOf,
  plus,
  subtract,
  type Term,
  Unprovable,
  variable,
  yes,
} from './terms';

export interface MemoryObject {
  readonly name: string;
  readonly kind: 'argument' | 'global' | 'local';
  /** An argument may point into the middle of its object, so `start` may be negative. */
  readonly base: Term;
  readonly start: Term;
  readonly end: Term;
  /** What a variable that never changes holds. */
  readonly table?: Region;
  /** Offsets that are surely inside it, because the original reaches them on every path. */
  readonly reached: { start: bigint; end: bigint };
}

export interface Location {
  readonly object: MemoryObject;
  readonly offset: Term;
  /** When the pointer points here, and not into another object. */
  readonly when: Term;
}

const NULL_PAGE = 4096;

export class Objects {
  readonly byName = new Map<string, MemoryObject>();
  /** What holds of their addresses and sizes. */
  readonly facts: Term[] = [];
  /** What this case takes to hold of their addresses. */
  readonly decided = new Set<Term>();
  private readonly aboutAddresses = new Map<Term, boolean>();
  private readonly byBase = new Map<Term, MemoryObject>();
  private readonly pointerLike = new Map<Term, boolean>();

  /** Where the pointers to those that are no arguments were found. */
  readonly held = new Map<MemoryObject, { holder: MemoryObject; offset: bigint }>();

  constructor(
    readonly width: number,
    /** Of arguments, by name. */
    readonly alignments: ReadonlyMap<string, number>,
  ) {}

  /** An argument has no `size`: its object may have any. */
  declare(name: string, kind: MemoryObject['kind'], align: number, size?: number, table?: Region): MemoryObject {
    const known = this.byName.get(name);
    if (known) return known;
    const number = (value: number | bigint) => constant(this.width, value);
    const base = variable(name, this.width, Math.log2(align));
    const [start, end] =
      size === undefined
        ? ['start', 'end'].map((side) => variable(`${side} ${name}`, this.width))
        : [0, size].map(number);
    const object = { name, kind, base, start, end, table, reached: { start: 0n, end: BigInt(size ?? 0) } };
    this.byName.set(name, object);
    this.byBase.set(base, object);
    // No object reaches the null page or the upper half of the address space, so no address in one wraps.
    const most = signBit(this.width) / 2n;
    const isPlaced = less(number(NULL_PAGE), add(base, start), true);
    const isNull = and(isZero(base), isZero(start), isZero(end));
    this.facts.push(less(base, number(most), false), size === undefined ? or(isPlaced, isNull) : isPlaced);
    this.facts.push(less(end, number(most), false), less(start, number(1), true), less(number(-most), start, true));
    return object;
  }

  isBase(term: Term): boolean {
    return this.byBase.has(term);
  }

  isAboutAddresses(term: Term): boolean {
    let answer = this.aboutAddresses.get(term);
    answer ??=
      term.args.length > 0
        ? term.op !== 'initial' && term.args.every((arg) => this.isAboutAddresses(arg))
        : isFixed(term) || this.isBase(term);
    this.aboutAddresses.set(term, answer);
    return answer;
  }

  /** A pointer that the call finds in memory is an input, as an argument is, and points into an object of its own. */
  adopt(bits: Term): Term {
    const bytes = partsOf('concat', bits);
    if (!bytes.every(({ op }) => op === 'initial') || !isFixed(bytes[0].args[0])) return bits;
    const [holder, offset] = [this.byName.get(bytes[0].name) as MemoryObject, fixedOffset(bytes[0].args[0]) as bigint];
    if (bytes.some(({ name, args }, at) => name !== holder.name || fixedOffset(args[0]) !== offset + BigInt(at)))
      return bits;
    const name = `${holder.name}[${offset / BigInt(bytes.length)}]`;
    if (offset % BigInt(bytes.length) !== 0n) return bits;
    const object = this.declare(name, 'argument', this.alignments.get(name) ?? 1);
    if (!this.held.has(object)) this.facts.push(equal(object.base, bits));
    this.held.set(object, { holder, offset });
    return object.base;
  }

  private isPointer(term: Term): boolean {
    let answer = this.byBase.has(term) || this.pointerLike.get(term);
    answer ??=
      term.op === 'ite'
        ? term.args.some((arg) => this.isPointer(arg))
        : term.op === 'sum' && this.pointersIn(term).length === 1;
    this.pointerLike.set(term, answer);
    return answer;
  }

  private pointersIn(term: Term): Term[] {
    return addendsOf(term).flatMap(([atom, factor]) => (factor === 1n && this.isPointer(atom) ? [atom] : []));
  }

  /** A null pointer has none. Undefined if the address cannot be traced. */
  trace(address: Term, when = yes, offset = constant(this.width, 0)): Location[] | undefined {
    if (isFixed(address)) return address.value < NULL_PAGE ? [] : undefined;
    const object = this.byBase.get(address);
    if (object) return [{ object, offset, when }];
    if (address.op === 'ite') {
      const [condition, a, b] = address.args;
      const [first, second] = [
        this.trace(a, and(when, condition), offset),
        this.trace(b, and(when, not(condition)), offset),
      ];
      return first && second && first.concat(second);
    }
    const pointers = address.op === 'sum' ? this.pointersIn(address) : [];
    return pointers.length === 1
      ? this.trace(pointers[0], when, add(offset, subtract(address, pointers[0])))
      : undefined;
  }

  locate(address: Term): Location[] {
    const locations = this.trace(address);
    if (locations) return locations;
    throw new Unprovable('a pointer is computed in a way that hides which object it points into');
  }
}

export const fixedOffset = (offset: Term): bigint | undefined =>
  isFixed(offset) ? toSigned(offset.width, offset.value) : undefined;

export function isInside({ object, offset }: Location, size: number): Term {
  const { start, end, reached } = object;
  const fixed = fixedOffset(offset);
  const isAfterStart = fixed !== undefined && fixed >= reached.start ? yes : not(less(offset, start, true));
  if (fixed === undefined) return and(isAfterStart, not(less(plus(end, -size), offset, true)));
  return and(isAfterStart, fixed + BigInt(size) <= reached.end ? yes : not(less(plus(end, -size), offset, true)));
}
