/**
 * Which array elements are known to hold a value at some place.
 *
 * A load or a store of the value shows where it is, until a write that may overlap. A phi is in an element if each of
 * its incoming values is there at the end of its edge; round a loop, the subscript moves on by one iteration.
 */

import { isSimpleAccess, mayWriteMemory } from '../../ir/effects';
import type { Block } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { accessedLocation } from '../aliasing';
import { isAvailableAt } from '../dominators';
import { Expr } from '../induction';
import { spanIn } from './domain';
import type { Region } from './region';

export interface Element {
  readonly address: Expr;
  readonly base: Value;
  readonly size: number;
  readonly align: number;
  /** The load, store or phi since which it has held the value. */
  readonly since: Instruction;
  /** A pointer to it that the program has. */
  readonly pointer?: Value;
}

export interface Whereabouts {
  readonly elements: readonly Element[];
  /** A write that may have replaced the value in an element that held it. */
  readonly clobber?: Instruction | undefined;
  /** The search gave up, because too much code lies in between. */
  readonly isTooFar?: boolean;
}

const MAX_STEPS = 1024;
const MAX_WITNESSES = 8;
const MAX_PHI_DEPTH = 8;

export class KnownContent {
  private readonly stores = new Map<Value, Instruction[]>();
  private readonly phiElements = new Map<Instruction, readonly Element[]>();

  constructor(
    private readonly region: Region,
    private readonly normalizesPhis: boolean,
  ) {
    for (const block of region.blocks) {
      for (let store = block.first; store; store = store.next) {
        if (store.opcode !== 'store') continue;
        const known = this.stores.get(store.operands[0]) ?? [];
        known.push(store);
        this.stores.set(store.operands[0], known);
      }
    }
  }

  /** Just before `point`. The element that a load read comes first. */
  find(value: Value, point: Instruction, depth = 0): Whereabouts {
    const { dominators } = this.region.evolution;
    const own = value.kind === 'instruction' && value.opcode === 'load' ? [value] : [];
    const witnesses = own
      .concat((this.stores.get(value) ?? []).slice(0, MAX_WITNESSES))
      .filter((access) => isSimpleAccess(access) && isAvailableAt(access, point, dominators));
    const isPhi = value.kind === 'instruction' && value.opcode === 'phi';
    const candidates = witnesses.flatMap((access) => this.elementOf(access) ?? []);

    const elements: Element[] = [];
    let clobber: Instruction | undefined;
    let isTooFar = false;
    for (const element of isPhi ? candidates.concat(this.elementsOfPhi(value, depth)) : candidates) {
      const writes = writesBetween(element.since, point);
      const write = writes?.find((other) => this.mayOverwrite(other, element));
      isTooFar ||= !writes;
      clobber ??= write;
      if (writes && !write) elements.push(element);
    }
    return { elements, clobber, isTooFar };
  }

  /** The elements that hold a phi's value when its block is entered. */
  elementsOfPhi(phi: Instruction, depth = 0): readonly Element[] {
    if (!this.normalizesPhis || depth > MAX_PHI_DEPTH || !this.region.contains(phi.block)) return [];
    const known = this.phiElements.get(phi);
    if (known) return known;
    // A phi that depends on itself would need a transitive closure.
    this.phiElements.set(phi, []);
    const { evolution } = this.region;
    const { block } = phi;
    const loop = evolution.loops.loopOf(block);
    const isBackEdge = (from: Block) => loop?.header === block && loop.contains(from);
    const edges = phi.incoming.map((from, index) => ({
      from,
      elements: this.find(phi.operands[index], from.terminator, depth + 1).elements,
    }));
    /** An address in the phi's iteration, as the end of an edge sees it, or with `direction` -1 the reverse. */
    const across = (address: Expr, from: Block, direction: bigint) => {
      if (loop?.header !== block) return address;
      const iteration = isBackEdge(from) ? evolution.atoms.iteration(loop).plus(direction) : Expr.of(0n);
      return evolution.atIteration(address, loop, iteration);
    };

    const guide = edges.find(({ from }) => isBackEdge(from)) ?? edges[0];
    const elements = guide.elements.flatMap(({ address: seen, base, size }) => {
      const address = across(seen, guide.from, -1n);
      if (!address || !this.isMeaningfulIn(address, block)) return [];
      const aligns = edges.flatMap(({ from, elements }) => {
        const expected = across(address, from, 1n);
        return elements.find((element) => expected?.equals(element.address))?.align ?? [];
      });
      const align = aligns.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
      return aligns.length === edges.length ? [{ address, base, size, align, since: phi }] : [];
    });
    this.phiElements.set(phi, elements);
    return elements;
  }

  private isMeaningfulIn(address: Expr, block: Block): boolean {
    const { dominators } = this.region.evolution;
    return !address.some((atom) => {
      if (atom.kind === 'iteration') return !atom.loop.contains(block);
      if (atom.kind !== 'value' || atom.value.kind !== 'instruction') return false;
      return atom.value.block === block || !dominators.dominates(atom.value.block, block);
    });
  }

  private elementOf(access: Instruction): Element | undefined {
    const { evolution } = this.region;
    const { pointer, size } = accessedLocation(access);
    if (size === undefined) return undefined;
    const address = evolution.of(pointer, access.block);
    return {
      address,
      base: evolution.baseOf(pointer, access.block),
      size,
      align: access.align,
      since: access,
      pointer,
    };
  }

  private mayOverwrite(write: Instruction, { address, base, size, pointer }: Element): boolean {
    const { evolution } = this.region;
    const location = pointer ? { pointer, size } : { pointer: base, size: undefined };
    if (!evolution.aliasing.mayWrite(write, location)) return false;
    const written = isSimpleAccess(write) ? this.elementOf(write) : undefined;
    if (!written) return true;
    const bits = evolution.bitsOf(base);
    const gap = written.address.minus(address).modulo(bits);
    if (gap.constant !== undefined) return gap.constant < size && -gap.constant < written.size;
    // A gap that could wrap around the address space could come back to zero.
    const bounds = evolution.boundsAt(write.block);
    const isModest = written.base === base && bounds.fits(gap, { bits, signed: true });
    const span = isModest && spanIn(gap, write.block, this.region);
    return !span || (span.min < size && -span.max < written.size);
  }
}

/** The writes that can run after the last run of `since` and before `point`, which it dominates. */
function writesBetween(since: Instruction, point: Instruction): Instruction[] | undefined {
  const writes: Instruction[] = [];
  const seen = new Set<Block>();
  const pending = [{ block: point.block, from: point.previous }];
  let steps = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    let instruction = next.from;
    for (; instruction && instruction !== since; instruction = instruction.previous) {
      if (++steps > MAX_STEPS) return undefined;
      if (mayWriteMemory(instruction)) writes.push(instruction);
    }
    if (instruction) continue;
    for (const block of next.block.predecessors) {
      if (!seen.has(block)) pending.push({ block, from: block.last });
      seen.add(block);
    }
  }
  return writes.reverse();
}
