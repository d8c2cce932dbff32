/** One function's symbolic run: what it does to memory, and when it is undefined. */
import type { Image } from '../exec/image';
import { type AccessContext, promiseBetween } from '../exec/ir/access-promises';
import { Mark } from '../exec/memory';
import { World } from '../exec/world';
import { range } from '../ir/lists';
import type { GlobalVariable } from '../ir/module';
import { addressOf, arePlainlyApart, type Contents, chooseContents, distance, read, type Span } from './contents';
import type { Decisions } from './decisions';
import { chooseLane, fixedLane, type SymbolicLane } from './lanes';
import { fixedOffset, isInside, type Location, type MemoryObject, type Objects } from './objects';
import {
  and,
  any,
  constant,
  extract,
  isFixed,
  isZero,
  ite,
  less,
  make,
  no,
  not,
  plus,
  type Term,
  Unprovable,
  variable,
  yes,
} from './terms';

/** One way through the code, or several that have joined. */
export interface Path {
  guard: Term;
  /** By object, but those that may overlap have one entry. */
  memory: Map<MemoryObject | 'shared', Contents>;
}

export interface Access extends Span {
  readonly guard: Term;
  readonly align: number;
  readonly context: AccessContext;
}

export interface Setting {
  readonly objects: Objects;
  /** The names of the objects that may overlap. */
  readonly shared: ReadonlySet<string>;
  /** How often a loop is followed round while it is not known to go on. */
  readonly trips: number;
  /** No loop may make more trips than this. */
  readonly mostTrips: number;
  /** Without it, the ways of every branch are joined. */
  readonly decisions: Decisions | undefined;
  /** Throws once time is up. */
  readonly checkTime: () => void;
}

const MAX_TABLE_BYTES = 4096;

export const isMisaligned = (address: Term, align: number): Term =>
  align > 1 ? not(isZero(extract(address, 0, Math.log2(align)))) : no;

export class Side {
  /** Each is a way to undefined behaviour. */
  readonly faults: Term[] = [];
  /** Each is a way round a loop more often than it was followed. */
  readonly cuts: Term[] = [];
  /** Each is a way to a trap. */
  readonly exits: Term[] = [];
  /** Of memory that outlives the call. */
  readonly accesses: Access[] = [];
  readonly writes: (Span & { readonly isFloat: boolean })[] = [];
  /** What the language leaves open, each with the value that is likely to suit if the choice is ours. */
  readonly choices = new Map<Term, Term>();
  /** The flags of its instructions. */
  flags = 0;
  /** The results of its `llvm.fma` and `llvm.fmuladd`. */
  readonly multiplyAdds = new Set<Term>();
  /** Those of the rewrite, which the original's `llvm.fmuladd` may copy. */
  toCopy: ReadonlySet<Term> | undefined = undefined;
  private readonly chosen = new Map<string, number>();
  private readonly unset = new Map<string, Term>();
  private world: World | undefined = undefined;
  private locals = 0;

  constructor(
    readonly setting: Setting,
    readonly image: Image,
    readonly role: 'original' | 'rewrite',
  ) {}

  undefinedIf({ guard }: Path, condition: Term): void {
    if (condition !== no) this.faults.push(and(guard, condition));
  }

  /** Any value. The two sides' choices about the same thing are paired in order, as the original may copy the rewrite's. */
  choose(about: string, likely: Term): Term {
    const key = `${about} ${likely.id}`;
    const count = this.chosen.get(key) ?? 0;
    this.chosen.set(key, count + 1);
    const choice = variable(`${key} ${count}`, likely.width);
    this.choices.set(choice, likely);
    return choice;
  }

  allocate(size: number, align: number): MemoryObject {
    return this.setting.objects.declare(`${this.role} ${this.locals++}`, 'local', Math.max(align, 1), size);
  }

  global(global: GlobalVariable): MemoryObject {
    const { image, setting } = this;
    const { layout } = image.module;
    this.world ??= new World(image, { stepLimit: 0 });
    const region = this.world.memory.regionBelow(Number(image.addressOf(global.name)));
    const table = image.isReadOnly(global) ? region : undefined;
    const size = layout.allocSize(global.valueType) || (global.initializer ? 0 : undefined);
    const declare = (name: string) => setting.objects.declare(name, 'global', global.linkage.align ?? 1, size, table);
    const object = declare(`@${global.name}`);
    const other = object.table;
    // Another module's table of the same name may hold something else.
    const isSame =
      other === table ||
      (table &&
        other?.spec.size === table.spec.size &&
        range(table.spec.size).every((at) => other.byteAt(at) === table.byteAt(at)));
    if (isSame) return object;
    if (table && other) return declare(`@${global.name} ${this.role}`);
    throw new Unprovable(`@${global.name} is constant for only one of the two`);
  }

  private spaceOf(object: MemoryObject): MemoryObject | 'shared' {
    return this.setting.shared.has(object.name) ? 'shared' : object;
  }

  canOverlap(a: MemoryObject, b: MemoryObject): boolean {
    return this.spaceOf(a) === this.spaceOf(b);
  }

  private readonly initial = (byte: Span): Term => {
    const { object, offset } = byte;
    const { name, table } = object;
    if (table) return this.lookUp(table, offset);
    if (object.kind !== 'local')
      return make('initial', 8, this.spaceOf(object) === object ? [offset] : [offset, addressOf(byte)], { name });
    const key = `${name} ${offset.id}`;
    const value = this.unset.get(key) ?? this.choose('unset', constant(8, 0));
    this.unset.set(key, value);
    return value;
  };

  private lookUp(table: NonNullable<MemoryObject['table']>, offset: Term): Term {
    const { size, name } = table.spec;
    const byteAt = (at: number) => constant(8, at < size && table.markAt(at) !== Mark.poison ? table.byteAt(at) : 0);
    if (isFixed(offset)) return byteAt(Number(offset.value));
    if (size > MAX_TABLE_BYTES) throw new Unprovable(`the table ${name} has over ${MAX_TABLE_BYTES} bytes`);
    const among = (from: number, bit: number): Term =>
      bit < 0 ? byteAt(from) : ite(extract(offset, bit, 1), among(from + 2 ** bit, bit - 1), among(from, bit - 1));
    return among(0, Math.ceil(Math.log2(size || 1)) - 1);
  }

  /** Checks an access that happens if `isOn`, and gives the places that it may be of. */
  access(
    path: Path,
    pointer: SymbolicLane,
    size: number,
    align: number,
    context: AccessContext,
    isOn = yes,
  ): Location[] {
    const locations = this.setting.objects.locate(pointer.bits);
    const isValid = any(
      locations.map((each) => (context.isWrite && each.object.table ? no : and(each.when, isInside(each, size)))),
    );
    for (const fault of [pointer.poison, not(isValid), isMisaligned(pointer.bits, align)])
      this.undefinedIf(path, and(isOn, fault));
    for (const { object, offset, when } of locations) {
      if (object.kind === 'local' || object.table) continue;
      const access = { object, offset, size, align, context, guard: and(path.guard, isOn, when) };
      this.checkPromises(access);
      this.accesses.push(access);
      const [fixed, { reached }] = [fixedOffset(offset), object];
      if (this.role !== 'original' || access.guard !== yes || fixed === undefined) continue;
      if (fixed < reached.start) reached.start = fixed;
      if (fixed + BigInt(size) > reached.end) reached.end = fixed + BigInt(size);
    }
    return locations;
  }

  private checkPromises(access: Access): void {
    for (const other of this.accesses) {
      if (!(access.context.isWrite || other.context.isWrite) || !this.canOverlap(access.object, other.object)) continue;
      const gap =
        !arePlainlyApart(access, other) && promiseBetween(access.context, other.context) && distance(access, other);
      if (!gap) continue;
      const overlaps = less(plus(gap, access.size - 1), constant(gap.width, access.size + other.size - 1), false);
      this.faults.push(and(access.guard, other.guard, overlaps));
    }
  }

  readSpan({ memory }: Path, span: Span): SymbolicLane {
    return read(memory.get(this.spaceOf(span.object)), span, this.initial);
  }

  read(path: Path, locations: readonly Location[], at: number, size: number): SymbolicLane {
    const lanes = locations.map(({ object, offset }) =>
      this.readSpan(path, { object, offset: plus(offset, at), size }),
    );
    return lanes.reduceRight(
      (rest, lane, index) => chooseLane(locations[index].when, lane, rest),
      lanes.at(-1) ?? fixedLane(8 * size, undefined),
    );
  }

  write(
    { memory }: Path,
    locations: readonly Location[],
    at: number,
    lane: SymbolicLane,
    isFloat: boolean,
    isOn = yes,
  ): void {
    for (const { object, offset, when } of locations) {
      const [space, condition] = [this.spaceOf(object), and(when, isOn)];
      const span = { object, offset: plus(offset, at), size: lane.bits.width / 8 };
      const before = memory.get(space);
      const after = { ...span, lane, before };
      memory.set(space, condition === yes ? after : chooseContents(condition, after, before));
      if (object.kind !== 'local') this.writes.push({ ...span, isFloat });
    }
  }
}
