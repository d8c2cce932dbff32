/**
 * A reduction whose running values the body uses, as in `d[i] = total += a[i]`. The terms of each vector are scanned in
 * a few doubling steps, and only the last lane goes on to the next vector.
 */
import type { Expr } from '../../../analysis/induction';
import { fitsInBits } from '../../../analysis/known-bits';
import { zero } from '../../../ir/constants';
import { range } from '../../../ir/lists';
import { mention } from '../../../ir/printer';
import { elementBits, type IntType, intType, type ScalarType } from '../../../ir/types';
import type { Instruction, Value } from '../../../ir/values';
import type { VectorBody } from '../widen/body';
import { nameAfter, vectorOf } from '../widen/frame';
import { buildSplice } from '../widen/lanes';
import type { Copy } from '../widen/values';
import { classifyChain, combine, identityOf, isIdempotent, type ReductionKind } from './chain';
import { linearForm, Powers } from './linear-form';
import type { CarriedLanes, CarriedRecipe, CarriedValues } from './recipe';

interface Scan {
  readonly phi: Instruction;
  readonly cycle: ReadonlySet<Instruction>;
  readonly kind: ReductionKind;
  /** For `x = a * x + t`. */
  readonly multiplier?: Expr | undefined;
  /** For an extreme of values that all fit narrower lanes. */
  readonly narrow?: { readonly term: Value; readonly type: IntType; readonly signed: boolean } | undefined;
}

/** Moves within this many bits are cheaper than moves across them. */
const BLOCK_BITS = 128;

export function matchScan(phi: Instruction, values: CarriedValues): CarriedRecipe | undefined {
  const scan = findScan(phi, values);
  if (!scan) return undefined;
  return {
    phis: [phi],
    name: scan.multiplier ? 'linear scan' : `${scan.kind} scan`,
    explanation: `The running values of ${mention(phi)} come from a prefix scan within each vector, so only its last lane waits for the vector before.`,
    inputs: [values.control.nextOf(phi)],
    partial: new Set(),
    laneTypes: [scan.narrow?.type ?? phi.type],
    widen: (body) => widenScan(scan, body),
  };
}

function findScan(phi: Instruction, values: CarriedValues): Scan | undefined {
  const cycle = values.cycleOf(phi);
  if (cycle.size === 0 || phi.type.kind === 'pointer' || elementBits(phi.type) < 8) return undefined;
  const chain = classifyChain(phi, cycle, values);
  if ('chain' in chain) {
    const isAssociative = !chain.setTo && chain.strict.length === 0 && chain.kind !== 'fmin' && chain.kind !== 'fmax';
    return isAssociative ? { phi, cycle, kind: chain.kind, ...inNarrowLanes(phi, chain.kind, values) } : undefined;
  }
  const multiplier = linearForm(phi, [phi], values)?.multipliers[0];
  return multiplier && { phi, cycle, kind: 'add', multiplier: multiplier.equals(1n) ? undefined : multiplier };
}

function inNarrowLanes(phi: Instruction, kind: ReductionKind, values: CarriedValues): Partial<Scan> {
  const first = values.control.firstOf(phi);
  const term = (values.control.nextOf(phi) as Instruction).operands.find((operand) => operand !== phi);
  if (!/min|max/.test(kind) || values.cycleOf(phi).size > 2 || !first || !term) return {};
  for (const bits of [8, 16, 32].filter((width) => width < elementBits(phi.type))) {
    const signed = [false, true].find((sign) => fitsInBits(first, bits, sign) && fitsInBits(term, bits, sign));
    const narrowKind = signed ? kind : (`u${kind.slice(1)}` as ReductionKind);
    if (signed !== undefined) return { kind: narrowKind, narrow: { term, type: intType(bits), signed } };
  }
  return {};
}

/** For each step, the earlier lane that each lane takes in, if any. Within a block they shift, and across blocks they spread. */
function stepsOf(lanes: number, block: number): (number | undefined)[][] {
  return range(Math.log2(lanes)).map((step) => {
    const distance = 2 ** step;
    return range(lanes).map((lane) => {
      if (distance < block) return lane % block >= distance ? lane - distance : undefined;
      return lane & distance ? lane - (lane % distance) - 1 : undefined;
    });
  });
}

function widenScan({ phi, cycle, kind, multiplier, narrow }: Scan, body: VectorBody): CarriedLanes {
  const { frame, shape } = body;
  const { inside, outside } = frame;
  const { lanes } = shape;
  const next = body.facts.control.nextOf(phi);
  const type = narrow?.type ?? (phi.type as ScalarType);
  const identity = body.broadcast(identityOf(kind, type));
  const powers = multiplier && new Powers(multiplier, type as IntType, body);
  /** Takes into each lane of `later` a value from so many iterations earlier. */
  const takeIn = (later: Value, earlier: Value, distances: readonly number[]): Value => {
    const weights = powers && body.once(`${phi.id} ${distances}`, () => powers.vector(distances));
    return combine(inside, kind, later, weights ? inside.mul(earlier, weights) : earlier);
  };
  const widened = (value: Value): Value =>
    narrow ? inside.resize(value, vectorOf(shape, phi.type as IntType), narrow.signed) : value;

  const initial = narrow ? outside.cast('trunc', frame.initial(phi), type) : frame.initial(phi);
  const carried = frame.carry(body.broadcast(initial), nameAfter(phi, 'before'));
  /** `before` and `after` have the running value at the vector's ends in every lane. */
  const scans: { before: Value; running: Value; after: Value }[] = [];
  const scanOf = (copy: Copy): (typeof scans)[number] => {
    if (scans[copy.index]) return scans[copy.index];
    const before = copy.previous ? scanOf(copy.previous).after : carried.value;
    const term = narrow
      ? copy.low(narrow.term, narrow.type.bits)
      : copy.assuming(cycle, [[phi, identity]]).vector(next);
    const prefix = stepsOf(lanes, BLOCK_BITS / elementBits(type)).reduce((partial, sources) => {
      // Where the identity is not zero, and would need a blend, a lane takes itself in again.
      const spare = (lane: number): number =>
        isIdempotent(kind) && identity !== zero(identity.type) ? lane : lanes + lane;
      const earlier = inside.shuffle(
        partial,
        identity,
        sources.map((source, lane) => source ?? spare(lane)),
      );
      return takeIn(
        partial,
        earlier,
        sources.map((source, lane) => lane - (source ?? lane)),
      );
    }, term);
    const running = takeIn(
      prefix,
      before,
      range(lanes).map((lane) => lane + 1),
    );
    const whole = inside.shuffle(prefix, undefined, range(lanes).fill(lanes - 1));
    scans[copy.index] = { before, running, after: takeIn(whole, before, range(lanes).fill(lanes)) };
    return scans[copy.index];
  };
  return {
    open(copy) {
      copy.defer(next, () => widened(scanOf(copy).running));
    },
    vector(copy) {
      const { before, running } = scanOf(copy);
      return widened(buildSplice(inside, before, running, 1));
    },
    update(copy) {
      const { after } = scanOf(copy);
      if (copy.isLast) carried.close(after);
    },
    resume({ builder }) {
      const last = builder.extractElement(carried.final(), 0);
      return [narrow ? builder.resize(last, phi.type, narrow.signed) : last];
    },
  };
}
