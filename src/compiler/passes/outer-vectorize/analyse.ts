/** Whether the iterations of an outer loop can run in lockstep, one in each lane, and what each instruction becomes. */
import { accessedType } from '../../analysis/aliasing';
import type { Loop } from '../../analysis/loops';
import { isZero, type NestDependence } from '../../analysis/nest';
import { isSpeculatable } from '../../ir/effects';
import { instructionsIn } from '../../ir/function';
import { type IntPredicate, isSignedPredicate } from '../../ir/opcodes';
import { mention } from '../../ir/printer';
import { i64, type ScalarType } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { Capabilities, MaskedAccess } from '../capabilities';
import { anchorOf, type Obstacle } from '../loops';
import { Divergence } from '../nests/divergence';
import { checkOrder, type Legality, mayRunBackwards } from '../nests/legality';
import type { NestShape } from '../nests/shape';
import type { Suggestion } from '../pass';
import { describeAccessInWords } from '../vectorize/analyse/dependences';
import { type Cell, classify, findCells, findRows, type LaneAccess } from './accesses';
import { isContiguous } from './widen';

export interface LaneObstacle extends Obstacle {
  readonly suggestion?: Suggestion | undefined;
  /** Where a dependence is in the way. */
  readonly legality?: Legality;
}

/** In lockstep, what decides the order of two lanes' accesses is the inner loops, and then the text. */
function isReversedInLockstep({ source, sink, distances: [outer, ...inner] }: NestDependence): boolean {
  return !isZero(outer) && mayRunBackwards(inner, source.position >= sink.position);
}

export class LaneFacts {
  readonly accesses: ReadonlyMap<Instruction, LaneAccess>;
  readonly cells: ReadonlyMap<Instruction, Cell>;
  readonly rows: readonly LaneAccess[];
  /** Runs in scalar code, lane after lane, when the vector code of a trip is done. */
  readonly chain: ReadonlySet<Instruction>;
  /** Compares of counters, which have 64 bits but need only 32. */
  readonly narrowCompares: ReadonlySet<Instruction>;

  constructor(
    readonly shape: NestShape,
    readonly divergence: Divergence,
    readonly legality: Legality,
  ) {
    const { tests, dependences } = legality;
    const accesses = shape.nest.accesses.map((access) => classify(access, shape, divergence, tests));
    this.accesses = new Map(accesses.map((each) => [each.access.instruction, each]));
    this.cells = findCells(accesses, shape, divergence, dependences);
    this.rows = findRows(accesses, shape, divergence, dependences);
    this.chain = shape.chain();
    this.narrowCompares = new Set(shape.instructions.filter((each) => this.isNarrowCompare(each)));
  }

  /** Whether an iteration may run again after later ones have. */
  get isRepeatable(): boolean {
    return this.legality.dependences.every(({ source, distances }) => source.isWrite && isZero(distances[0]));
  }

  cellsOf(loop: Loop): Cell[] {
    return [...new Set(this.cells.values())].filter((cell) => cell.loop === loop);
  }

  rowsOf(loop: Loop): LaneAccess[] {
    return this.rows.filter(({ access }) => access.block === loop.header);
  }

  /** The values of an inner loop that are used after it. */
  resultsOf(loop: Loop): Instruction[] {
    return instructionsIn(loop.blocks).filter((value) => value.hasUser(({ block }) => !loop.contains(block)));
  }

  private isNarrowCompare(compare: Instruction): boolean {
    const { opcode, operands, block } = compare;
    if (opcode !== 'icmp' || operands[0].type !== i64 || !this.divergence.has(compare)) return false;
    const { evolution } = this.shape;
    const format = { bits: isSignedPredicate(compare.predicate as IntPredicate) ? 32 : 31, signed: true };
    return operands.every((side) => evolution.boundsAt(block).fits(evolution.exact(side, true, block), format));
  }
}

export function analyseLanes(shape: NestShape, target: Capabilities): LaneFacts | LaneObstacle {
  const early = shape.earlyLink() ?? [...shape.chain()].find((link) => link.opcode !== 'phi' && !isSpeculatable(link));
  if (early) {
    const message = `Each iteration needs ${mention(shape.carried[0])} from the one before, so they cannot run side by side.`;
    return { at: early, code: 'carried-value', message };
  }
  const divergence = new Divergence(shape);
  const legality = checkOrder(shape.nest, isReversedInLockstep, true);
  if (legality.forbidding) return { at: anchorOf(shape.root), code: 'dependence', message: '', legality };
  const facts = new LaneFacts(shape, divergence, legality);
  for (const access of facts.accesses.values()) {
    const obstacle = accessObstacle(access, target);
    if (obstacle) return obstacle;
  }
  const message = 'An index of this nest wraps around.';
  return legality.tests.isHopeless ? { at: anchorOf(shape.root), code: 'irregular', message } : facts;
}

function accessObstacle(each: LaneAccess, target: Capabilities): LaneObstacle | undefined {
  const { access, kind, isMasked } = each;
  const { instruction: at, isWrite } = access;
  if (kind === 'uniform' && isWrite)
    return { at, code: 'carried-value', message: `Every lane would make ${describeAccessInWords(access)}.` };
  if (kind === 'uniform' || !isMasked) return undefined;
  const features: readonly MaskedAccess[] = isContiguous(each)
    ? ['masked.load', 'masked.store']
    : ['gather', 'scatter'];
  const feature = features[Number(isWrite)];
  const element = accessedType(at) as ScalarType;
  if (target.has(feature, element)) return undefined;
  const better = target.otherTargetWith(feature, element);
  return {
    at,
    code: 'no-masked-access',
    message: `Only some lanes would reach ${describeAccessInWords(access)}, and ${target.title} has no ${feature.replace('.', ' ')} of ${element.text}.`,
    suggestion: better === undefined ? undefined : { kind: 'target', target: better },
  };
}
