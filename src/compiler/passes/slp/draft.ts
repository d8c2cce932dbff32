/**
 * The vector code of a graph of packs, written beside the scalar code, so that both can be priced before one is erased.
 *
 * Nothing is reordered. A scalar that is needed before its pack's last lane stays, as a second copy.
 */
import { dominatorsOf, isAvailableAt } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { poison, vectorConstant } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { isExceptionPad } from '../../ir/opcodes';
import { type ScalarType, vectorType } from '../../ir/types';
import { asOpcode, type Instruction, type Use, type Value } from '../../ir/values';
import { buildWider } from '../packing/alike';
import { assemble, type LaneOf } from '../packing/assemble';
import { constantLane } from '../shuffle-remat/chain';
import type { Pack, PackGraph } from './packs';

/** Where an operand is read. */
const pointOf = ({ user, index }: Pick<Use, 'user' | 'index'>): Instruction =>
  user.opcode === 'phi' ? user.incoming[index].terminator : user;

const isNumber = (value: Value) => value.kind === 'int' || value.kind === 'float';

export class Draft {
  readonly added: Instruction[] = [];
  /** The scalars that the vector code makes needless. */
  readonly replaced: Set<Instruction>;
  private readonly vectors = new Map<Pack, Instruction>();
  private readonly gathered: { readonly values: readonly Value[]; readonly vector: Value }[] = [];
  /** The uses of replaced scalars by code that stays, each with the lane that it is to read. */
  private readonly extracts = new Map<Use, Value>();

  constructor(private readonly graph: PackGraph) {
    const tree = dominatorsOf(graph.packs[0].last.block.parent);
    // In program order, so that the first pack to need a gather makes it for the others.
    const packs = graph.packs.toSorted(
      ({ last: a }, { last: b }) => tree.rank(a.block) - tree.rank(b.block) || (a.precedes(b) ? -1 : 1),
    );
    for (const pack of packs) this.vectors.set(pack, this.vectorFor(pack));
    for (const [{ operands }, user] of this.vectors) {
      for (const [index, values] of operands.entries()) user.setOperand(index, this.gather(values, { user, index }));
    }
    this.replaced = new Set(packs.flatMap(({ lanes }) => lanes));
    this.keepNeededScalars();
    for (const scalar of this.replaced) this.extractForUsers(scalar);
  }

  accept(): void {
    for (const [{ user, index }, extract] of this.extracts) user.setOperand(index, extract);
    const inputs = [...this.replaced].flatMap(({ operands }) => operands);
    for (const scalar of this.replaced) scalar.erase();
    for (const value of inputs.concat(this.added)) eraseDeadTree(value);
  }

  discard(): void {
    for (const instruction of this.added) instruction.erase();
  }

  private builderAt(anchor: Instruction): Builder {
    return Builder.before(anchor).folding((instruction) => void this.added.push(instruction));
  }

  /** Its operands are poison until every pack has its vector, since those of a phi come later. */
  private vectorFor({ lanes, last, operands }: Pack): Instruction {
    const unknown = operands.map(([{ type }]) => poison(vectorType(type as ScalarType, lanes.length)));
    return buildWider(this.builderAt(last), lanes, lanes.length, unknown) as Instruction;
  }

  private gather(values: readonly Value[], use: Pick<Use, 'user' | 'index'>): Value {
    const point = pointOf(use);
    const known = this.gathered.find(
      (each) =>
        each.values.length === values.length &&
        each.values.every((value, lane) => value === values[lane]) &&
        isAvailableAt(each.vector, point),
    );
    if (known) return known.vector;
    const vector = this.buildGather(values, point);
    this.gathered.push({ values, vector });
    return vector;
  }

  /** By shuffles, for constants and lanes of other vectors, and then by inserts. */
  private buildGather(values: readonly Value[], point: Instruction): Value {
    const b = this.builderAt(point);
    const numbers = vectorConstant(values.map((value) => (isNumber(value) ? value : poison(value.type))));
    const places = values.map((value, lane) =>
      isNumber(value) ? { vector: numbers, lane } : this.laneOf(value, point),
    );
    if (!places[0] && values.every((value) => value === values[0])) return b.splat(values[0], values.length);
    return values.reduce(
      (vector, value, lane) => (places[lane] ? vector : b.insertElement(vector, value, lane)),
      assemble(b, places) ?? numbers,
    );
  }

  private laneOf(value: Value, point: Instruction): LaneOf | undefined {
    const pack = this.graph.packOf(value);
    if (pack) {
      const vector = this.vectors.get(pack) as Instruction;
      return isAvailableAt(vector, point) ? { vector, lane: pack.lanes.indexOf(value as Instruction) } : undefined;
    }
    const extract = asOpcode(value, 'extractelement');
    const lane = extract && constantLane(extract);
    return extract && lane !== undefined ? { vector: extract.operands[0], lane } : undefined;
  }

  /** A load stays for any scalar user, because loading again is cheaper than extracting. Nothing may precede a pad. */
  private keepNeededScalars(): void {
    const pending: Value[] = [...this.replaced];
    for (let scalar = pending.pop(); scalar; scalar = pending.pop()) {
      if (scalar.kind !== 'instruction' || !this.replaced.has(scalar)) continue;
      const isNeeded = this.outsideUses(scalar).some(
        (use) => scalar.opcode === 'load' || isExceptionPad(pointOf(use).opcode) || !this.laneOf(scalar, pointOf(use)),
      );
      if (!isNeeded) continue;
      this.replaced.delete(scalar);
      for (const operand of scalar.operands) pending.push(operand);
    }
  }

  private outsideUses(scalar: Instruction): Use[] {
    return scalar.uses().filter(({ user }) => !this.replaced.has(user));
  }

  private extractForUsers(scalar: Instruction): void {
    for (const use of this.outsideUses(scalar)) {
      const point = pointOf(use);
      const { vector, lane } = this.laneOf(scalar, point) as LaneOf;
      this.extracts.set(use, this.builderAt(point).extractElement(vector, lane));
    }
  }
}
