/** Byte-addressed memory with bounds, for the interpreter and the simulator. Pages exist only once they are touched. */
import { type Lane, reversePieces } from '../ir/arithmetic';
import { alignTo } from '../ir/data-layout';
import { PAGE_BYTES } from '../ir/limits';
import { range } from '../ir/lists';
import type { ScalarType } from '../ir/types';
import { Halt, undefinedBehaviour } from './stop';

export const PAGE_SIZE = 256;
const MAX_PAGES = 1 << 19;
/** How many bytes one counts as, if each is audited. */
const AUDIT_WEIGHT = 16;

/** What is known of a byte beside its bits. `float + n` marks the first byte of a stored float of `n` bytes. */
export const Mark = { defined: 0, uninitialised: 1, poison: 2, float: 16 } as const;

export class Page {
  readonly bytes = new Uint8Array(PAGE_SIZE);
  readonly marks = new Uint8Array(PAGE_SIZE);
  isDirty = false;
}

export interface RegionSpec {
  /** As messages and the page name it: `@table`, `%a`. */
  readonly name: string;
  readonly base: number;
  readonly size: number;
  /** Whether what it holds outlives the run, and so counts as a result. */
  readonly isVisible: boolean;
  readonly isConstant?: boolean;
  /** What it is an array of, if it is one. */
  readonly laneType?: ScalarType | undefined;
  /** Gives a page its first contents. Without it, the bytes are uninitialised. */
  readonly fill?: (page: Page, start: number) => void;
}

export class Region {
  readonly pages = new Map<number, Page>();
  /** The offsets that accesses have reached. */
  touchedFrom = Number.POSITIVE_INFINITY;
  touchedTo = 0;
  private lastIndex = -1;
  private lastPage: Page | undefined = undefined;

  constructor(
    readonly spec: RegionSpec,
    private readonly memory: Memory,
  ) {}

  pageAt(offset: number): Page {
    const index = Math.floor(offset / PAGE_SIZE);
    if (index === this.lastIndex && this.lastPage) return this.lastPage;
    let page = this.pages.get(index);
    if (!page) {
      if (++this.memory.pageCount > MAX_PAGES)
        throw new Halt('limit', `touches over ${(MAX_PAGES * PAGE_SIZE) >> 20} MB of memory`);
      page = new Page();
      if (this.spec.fill) this.spec.fill(page, index * PAGE_SIZE);
      else {
        page.marks.fill(Mark.uninitialised);
        page.bytes.fill(this.memory.filler);
      }
      this.pages.set(index, page);
    }
    this.lastIndex = index;
    this.lastPage = page;
    return page;
  }

  touch(offset: number, size: number): void {
    this.touchedFrom = Math.min(this.touchedFrom, offset);
    this.touchedTo = Math.max(this.touchedTo, offset + size);
  }

  /** Gives it its first contents again. */
  forget(): void {
    this.memory.pageCount -= this.pages.size;
    this.pages.clear();
    this.lastPage = undefined;
  }

  byteAt(offset: number): number {
    return this.pageAt(offset).bytes[offset % PAGE_SIZE];
  }

  markAt(offset: number): number {
    return this.pageAt(offset).marks[offset % PAGE_SIZE];
  }

  setByte(offset: number, byte: number, mark: number): void {
    const page = this.pageAt(offset);
    page.bytes[offset % PAGE_SIZE] = byte;
    page.marks[offset % PAGE_SIZE] = mark;
    page.isDirty = true;
  }

  /** The bits, whatever their marks. */
  bitsAt(offset: number, size: number): bigint {
    let bits = 0n;
    for (let end = size; end > 0; end -= 4) {
      let word = 0;
      const start = Math.max(end - 4, 0);
      for (let byte = end - 1; byte >= start; byte--) word = word * 256 + this.byteAt(offset + byte);
      bits = end === size ? BigInt(word) : (bits << BigInt(8 * (end - start))) | BigInt(word);
    }
    return this.memory.bigEndian ? reversePieces(size * 8, bits, 8) : bits;
  }

  laneAt(offset: number, size: number): Lane {
    for (let byte = 0; byte < size; byte++) if (this.memory.isPoison(this.markAt(offset + byte))) return undefined;
    return this.bitsAt(offset, size);
  }
}

/** Hands out addresses with a gap after each object, so that running off one does not land in the next. */
export class Arena {
  constructor(
    public next: number,
    private readonly gap: number,
  ) {}

  take(size: number, align: number): number {
    const base = alignTo(this.next, Math.max(align, 64));
    this.next = base + size + this.gap;
    return base;
  }
}

export class Memory {
  pageCount = 0;
  /** How many bytes have been copied or filled in bulk, which is work that no count of steps shows. */
  bulkBytes = 0;
  /** Told of every access, for the page to show. */
  observer: ((kind: 'read' | 'write', address: number, size: number) => void) | undefined = undefined;
  /** Told of every access too, and may halt the run. */
  auditor: ((kind: 'read' | 'write', region: Region, offset: number, size: number) => void) | undefined = undefined;
  /** In order of address. */
  readonly regions: Region[] = [];
  private recent: Region | undefined = undefined;

  constructor(
    readonly bigEndian: boolean,
    /** Whether uninitialised bytes read as poison, rather than as `filler`. */
    private readonly isStrict: boolean,
    readonly filler = 0,
    private readonly bulkLimit = Number.POSITIVE_INFINITY,
  ) {}

  isPoison(mark: number): boolean {
    return mark === Mark.poison || (mark === Mark.uninitialised && this.isStrict);
  }

  add(spec: RegionSpec): Region {
    const region = new Region(spec, this);
    this.regions.splice(this.indexAbove(spec.base), 0, region);
    return region;
  }

  remove(region: Region): void {
    this.regions.splice(this.regions.lastIndexOf(region), 1);
    region.forget();
    this.recent = undefined;
  }

  /** The last region that starts at or below the address. */
  regionBelow(address: number): Region | undefined {
    return this.regions[this.indexAbove(address) - 1];
  }

  /** The region that holds all these bytes, if one does. */
  regionAt(address: number, size: number): Region | undefined {
    const holds = (region: Region | undefined) =>
      region !== undefined && address >= region.spec.base && address + size <= region.spec.base + region.spec.size;
    if (holds(this.recent)) return this.recent;
    const region = this.regionBelow(address);
    if (!holds(region)) return undefined;
    this.recent = region;
    return region;
  }

  /**
   * For a volatile load that runs off an object, which is harmless while it stays in one of the object's pages. Gives
   * each piece of `size` bytes, or undefined for one that is outside. Gives nothing for any other load.
   */
  loadWithinPage(address: number, pieces: number, size: number): Lane[] | undefined {
    const page = address - (address % PAGE_BYTES);
    const near = this.regionAt(address, pieces * size) ? undefined : this.regionBelow(page + PAGE_BYTES - 1);
    if (!near || near.spec.base + near.spec.size <= page || address + pieces * size > page + PAGE_BYTES)
      return undefined;
    const starts = range(pieces).map((piece) => address + piece * size);
    return starts.map((start) => (this.regionAt(start, size) ? this.load(start, size) : undefined));
  }

  /** Undefined for poison. */
  load(address: number, size: number): Lane {
    const region = this.access('read', address, size);
    return region.laneAt(address - region.spec.base, size);
  }

  store(address: number, size: number, lane: Lane, isFloat = false): void {
    const region = this.access('write', address, size);
    const offset = address - region.spec.base;
    const mark = lane === undefined ? Mark.poison : Mark.defined;
    let rest = this.bigEndian ? reversePieces(size * 8, lane ?? 0n, 8) : (lane ?? 0n);
    for (let start = 0; start < size; start += 4, rest >>= 32n) {
      let word = Number(BigInt.asUintN(32, rest));
      for (let byte = start; byte < Math.min(start + 4, size); byte++, word >>>= 8) {
        region.setByte(offset + byte, word, byte === 0 && isFloat && lane !== undefined ? Mark.float + size : mark);
      }
    }
  }

  /** The ranges may overlap. Marks go with their bytes. */
  copy(to: number, from: number, size: number): void {
    if (size === 0) return;
    this.countBulk(to, size);
    const source = this.access('read', from, size);
    const target = this.access('write', to, size);
    for (let done = 0; done < size; done++) {
      const byte = to > from ? size - 1 - done : done;
      const offset = from - source.spec.base + byte;
      target.setByte(to - target.spec.base + byte, source.byteAt(offset), source.markAt(offset));
    }
  }

  fill(address: number, size: number, byte: Lane): void {
    if (size === 0) return;
    this.countBulk(address, size);
    const region = this.access('write', address, size);
    const [bits, mark] = byte === undefined ? [0, Mark.poison] : [Number(byte), Mark.defined];
    for (let done = 0; done < size; done++) region.setByte(address - region.spec.base + done, bits, mark);
  }

  access(kind: 'read' | 'write', address: number, size: number): Region {
    const region = this.regionAt(address, size);
    if (!region)
      throw undefinedBehaviour(`${kind}s ${size} byte${size === 1 ? '' : 's'} ${this.describeStray(address)}`);
    if (kind === 'write' && region.spec.isConstant)
      throw undefinedBehaviour(`writes to the constant ${region.spec.name}`);
    const offset = address - region.spec.base;
    region.touch(offset, size);
    this.auditor?.(kind, region, offset, size);
    this.observer?.(kind, address, size);
    return region;
  }

  private countBulk(address: number, size: number): void {
    // A range that is out of bounds is undefined, whatever its size.
    if (this.regionAt(address, size)) this.bulkBytes += this.auditor ? AUDIT_WEIGHT * size : size;
    if (this.bulkBytes > this.bulkLimit) throw new Halt('limit', 'copies or fills too much memory');
  }

  private describeStray(address: number): string {
    if (address < 4096) return 'through a null pointer';
    const above = this.indexAbove(address);
    const near = [this.regions[above - 1], this.regions[above]].find(
      (region) => region && address > region.spec.base - 2048 && address < region.spec.base + region.spec.size + 2048,
    );
    if (!near) return `at 0x${address.toString(16)}, which is in no live object`;
    return `at offset ${address - near.spec.base} of ${near.spec.name}, which has ${near.spec.size}`;
  }

  private indexAbove(address: number): number {
    let low = 0;
    for (let high = this.regions.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.regions[middle].spec.base <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
