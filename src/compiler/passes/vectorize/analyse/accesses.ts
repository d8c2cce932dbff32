/** How each load and store moves through memory, and which of them are done together. */
import { accessedType } from '../../../analysis/aliasing';
import {
  type Access,
  addressRange,
  assumeUnitStride,
  dependenceBetween,
  describeAccess,
} from '../../../analysis/dependence';
import { isDereferenceable } from '../../../analysis/dereferenceable';
import { type Evolution, Expr } from '../../../analysis/induction';
import { isNeverPoison } from '../../../analysis/known-bits';
import type { ScalarType } from '../../../ir/types';
import type { Instruction } from '../../../ir/values';
import type { Cursor } from '../carried/cursor';
import type { Control } from './control';
import type { Exits } from './exits';
import { findTable, type Table } from './tables';

export const MAX_STRIDE = 4;
/** Where the loop uses every field, so that nothing is loaded in vain. */
const MAX_FULL_STRIDE = 8;

/** One vector access, which may stand for several scalar ones. */
export interface Stream {
  /**
   * `uniform` stays at one address. `strided` takes `stride` elements an iteration, its members being some of them.
   * `periodic` is `a[i / 4]` or `a[i % 4]`. `lookup` loads from a small `table`, and `packed` follows a `cursor`.
   * `scattered` is anything else. The members of the others are stores to one address, on different paths.
   */
  readonly kind: 'forward' | 'backward' | 'uniform' | 'strided' | 'periodic' | 'lookup' | 'packed' | 'scattered';
  readonly element: ScalarType;
  readonly isWrite: boolean;
  readonly stride: number;
  /** In program order. `field` counts elements from `lowest`. */
  readonly members: readonly { readonly access: Access; readonly field: number }[];
  /** The member with the lowest address. */
  readonly lowest: Access;
  /** Where in the body it happens: at its first load, or its last store. */
  readonly at: Instruction;
  /** Whether it may touch memory only in the lanes where its block runs. */
  readonly needsMask: boolean;
  /** For a load in a loop that leaves early: whether all that it could read is known to exist. */
  readonly isInKnownObject?: boolean;
  readonly table?: Table;
  readonly cursor?: Cursor;
}

export interface StreamSettings {
  readonly control: Control;
  readonly evolution: Evolution;
  readonly exits: Exits;
  readonly cursors: readonly Cursor[];
  readonly guessesStrides: boolean;
  readonly looksUp: boolean;
}

export function findStreams(instructions: readonly Instruction[], settings: StreamSettings): Stream[] {
  const { control, evolution, exits, guessesStrides } = settings;
  const { loop } = control;
  const accesses = instructions
    .map((access) => describeAccess(access, loop, evolution, exits.lastIteration))
    .map((access) => (guessesStrides ? assumeUnitStride(access, loop, evolution) : access));
  const finder = new StreamFinder(accesses, settings);
  const streams: Stream[] = [];
  const taken = new Set<Access>();
  for (const access of accesses) {
    if (taken.has(access)) continue;
    const stream = finder.streamOf(access, taken);
    for (const member of stream.members) taken.add(member.access);
    streams.push(stream);
  }
  return streams.sort((a, b) => control.positionOf(a.at) - control.positionOf(b.at));
}

/** The stream of one access alone. */
export function singleStream(access: Access, kind: Stream['kind'], needsMask: boolean): Stream {
  const { instruction, isWrite } = access;
  const element = accessedType(instruction) as ScalarType;
  return {
    kind,
    element,
    isWrite,
    stride: 1,
    members: [{ access, field: 0 }],
    lowest: access,
    at: instruction,
    needsMask,
  };
}

export function runsDown({ lowest }: Stream): boolean {
  return (lowest.address?.step.constant ?? 0n) < 0n;
}

/** A strided load that skips the last field reads past the last element that the program does. */
export function overreads({ kind, members, stride, needsMask }: Stream): boolean {
  return kind === 'strided' && !needsMask && !members.some(({ field }) => field === stride - 1);
}

/** All that a stream touches in an iteration, as one access. A packed one counts as if every iteration advanced it. */
export function extentOf(stream: Stream, access: Access): Access {
  const size = access.size ?? 0;
  if (stream.kind === 'strided')
    return { ...stream.lowest, size: size * (1 + Math.max(...stream.members.map(({ field }) => field))) };
  const packed = stream.cursor?.accesses.get(access.instruction);
  return packed
    ? { ...access, base: packed.base, address: { start: packed.start, step: Expr.of(BigInt(size)) } }
    : access;
}

function mayBePoison({ terms }: Expr): boolean {
  return terms.some(({ factors }) =>
    factors.some((atom) =>
      atom.kind === 'value' ? !isNeverPoison(atom.value) : atom.kind !== 'iteration' && atom.operands.some(mayBePoison),
    ),
  );
}

class StreamFinder {
  private readonly control: Control;
  private readonly evolution: Evolution;

  constructor(
    private readonly accesses: readonly Access[],
    private readonly settings: StreamSettings,
  ) {
    ({ control: this.control, evolution: this.evolution } = settings);
  }

  streamOf(access: Access, taken: ReadonlySet<Access>): Stream {
    const step = access.address?.step.constant;
    const stride = step === undefined ? Number.NaN : Number(step) / (access.size ?? 1);
    const kind = stride === 1 ? 'forward' : stride === -1 ? 'backward' : stride === 0 ? 'uniform' : 'scattered';
    const isConditional = this.control.isConditional(access.instruction);
    const { exits, cursors, looksUp } = this.settings;
    const cursor = cursors.find(({ accesses }) => accesses.has(access.instruction));
    if (cursor) return { ...singleStream(access, 'packed', true), cursor };
    const isPeriodic = access.isWrite ? access.periodic?.kind === 'cycles' : access.periodic !== undefined;
    if (isPeriodic && !isConditional && exits.isRegular) return singleStream(access, 'periodic', false);
    const table = looksUp && !access.address && !access.isWrite ? findTable(access, this.evolution) : undefined;
    if (table) return { ...singleStream(access, 'lookup', false), table, isInKnownObject: true };
    const alone = {
      ...singleStream(access, kind, isConditional && (access.isWrite || !this.isSafeToLoad(access))),
      isInKnownObject: !exits.isRegular && !access.isWrite && this.isInKnownObject(access),
    };
    const peers = this.accesses.filter(
      (other) =>
        !taken.has(other) && other.isWrite === access.isWrite && accessedType(other.instruction) === alone.element,
    );
    const fields = Math.abs(stride);
    if (Number.isInteger(fields) && fields >= 2 && fields <= MAX_FULL_STRIDE && !isConditional) {
      return this.interleaved(alone, fields, peers) ?? alone;
    }
    // The mask that keeps off the lanes that are not wanted keeps off the other fields too.
    if (Number.isInteger(stride) && stride >= 2 && stride <= MAX_STRIDE && alone.needsMask && !access.isWrite)
      return { ...alone, kind: 'strided', stride };
    return (access.isWrite && isConditional && Math.abs(stride) === 1 && this.merged(alone, peers)) || alone;
  }

  /** The bytes from one to the other, if that is the same constant in every iteration. */
  private gap({ address: from }: Access, { address: to }: Access): number | undefined {
    const gap = from && to?.step.equals(from.step) ? to.start.minus(from.start).constant : undefined;
    return gap === undefined ? undefined : Number(gap);
  }

  /**
   * A store would write the fields that it skips, so stores must cover them all. So must loads that run down, whose very
   * first vector would read past the end.
   */
  private interleaved(first: Stream, stride: number, peers: readonly Access[]): Stream | undefined {
    let found: { access: Access; field: number }[] = [];
    for (const access of peers) {
      const field = (this.gap(first.lowest, access) ?? Number.NaN) / (access.size ?? 1);
      if (!Number.isInteger(field) || this.control.isConditional(access.instruction)) continue;
      const fields = found.map((member) => member.field);
      if (fields.some((other) => Math.abs(other - field) >= stride || (first.isWrite && other === field))) continue;
      const grown = found.concat({ access, field });
      if (this.canMoveTogether(grown.map((member) => member.access))) found = grown;
    }
    const isFull = new Set(found.map(({ field }) => field)).size === stride;
    if (!isFull && (first.isWrite || stride > MAX_STRIDE || runsDown(first))) return undefined;
    const least = found.reduce((a, b) => (b.field < a.field ? b : a));
    const members = found.map(({ access, field }) => ({ access, field: field - least.field }));
    const at = members[first.isWrite ? members.length - 1 : 0].access.instruction;
    return { ...first, kind: 'strided', stride, members, lowest: least.access, at };
  }

  /** Stores to one address on every path become one store of a blend. */
  private merged(first: Stream, peers: readonly Access[]): Stream | undefined {
    const stores = peers.filter((access) => this.gap(first.lowest, access) === 0);
    if (!this.control.isUnavoidable(stores.map(({ instruction }) => instruction.block))) return undefined;
    if (!this.canMoveTogether(stores)) return undefined;
    const members = stores.map((access) => ({ access, field: 0 }));
    return { ...first, members, at: stores[stores.length - 1].instruction, needsMask: false };
  }

  /** Loads move up to the first, and stores down to the last. Overlap that is merely possible gets a range test. */
  private canMoveTogether(group: readonly Access[]): boolean {
    const { control, evolution } = this;
    const place = ({ instruction }: Access): number => control.positionOf(instruction);
    const [first, last] = [place(group[0]), place(group[group.length - 1])];
    return this.accesses.every((other) => {
      if (group.includes(other) || place(other) < first || place(other) > last) return true;
      return group.every((member) => {
        const isCrossed = member.isWrite ? place(member) < place(other) : other.isWrite && place(member) > place(other);
        if (!isCrossed) return true;
        const dependence = dependenceBetween(member, other, control.loop, evolution);
        if (dependence.kind !== 'distance') return true;
        const isSameIteration = dependence.least === 0n && dependence.most === 0n;
        return isSameIteration && member.isWrite && !control.follows(other.instruction, member.instruction);
      });
    });
  }

  /** Whether a conditional load may run in every lane: every path uses its address or one on each side, or it is inside a known object. */
  private isSafeToLoad(load: Access): boolean {
    const { size = 0, instruction } = load;
    const isUsedAt = (isWanted: (gap: number) => boolean): boolean => {
      const others = this.accesses.filter(
        (other) => other.size === load.size && isWanted(this.gap(load, other) ?? NaN),
      );
      return this.control.isUnavoidable(others.map((other) => other.instruction.block));
    };
    const isBetween = () =>
      instruction.align <= size && [1, -1].every((side) => isUsedAt((gap) => gap === side * size));
    return isUsedAt((gap) => gap === 0) || isBetween() || this.isInKnownObject(load);
  }

  private isInKnownObject(load: Access): boolean {
    const { control, evolution } = this;
    const { isRegular, lastIteration } = this.settings.exits;
    if (!lastIteration || (!isRegular && mayBePoison(lastIteration))) return false;
    const range = addressRange(load, control.loop, evolution, lastIteration);
    if (!range || !load.address || load.assumptions.length > 0) return false;
    const base = evolution.opaque(load.base, 'modular');
    // Bounds say nothing about poison.
    if (mayBePoison(load.address.start.minus(base)) || mayBePoison(load.address.step)) return false;
    const bounds = evolution.boundsAt(control.header);
    const end = bounds.upper(range.high.minus(base));
    return (
      bounds.isAtLeast(range.low.minus(base), 0n) &&
      end < 1n << 40n &&
      isDereferenceable(load.base, Number(end), load.instruction.align, evolution.fn)
    );
  }
}
