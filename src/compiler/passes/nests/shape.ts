/** What every pass on nests asks of one: a counted outer loop, and inside it only branches, arithmetic, loads and stores. */
import type { Evolution, Expr } from '../../analysis/induction';
import { ABREAST, CHECKED_COPY, hintsOf, mustProgress } from '../../analysis/loop-hints';
import { Loop, loopsOf } from '../../analysis/loops';
import { Nest, type NestAccess } from '../../analysis/nest';
import { asksForSmallCode } from '../../ir/attributes';
import { isSafepoint, isSimpleAccess } from '../../ir/effects';
import { type Block, type IrFunction, instructionsIn } from '../../ir/function';
import type { Instruction, Value } from '../../ir/values';
import { anchorOf, type LoopVisitor, type Obstacle, transformLoops } from '../loops';
import type { PassContext } from '../pass';
import { instructionObstacle, isHint, isVectorInstruction } from '../vectorize/analyse/instructions';

/** One step of a loop's body: a block of its own, or a loop inside it. */
export type Node = Block | Loop;

export const headOf = (node: Node): Block => (node instanceof Loop ? node.header : node);

export const MAX_DEPTH = 4;
export const MAX_SIZE = 240;
const MAX_ACCESSES = 40;

export class NestShape {
  /** Each after all that lead to it, and those of a loop together. */
  readonly blocks: readonly Block[];
  readonly instructions: readonly Instruction[];
  /** Inner before outer, so the root is last. */
  readonly loops: readonly Loop[];
  readonly latch: Block;
  /** The root's phis that move by an invariant step, and the others. */
  readonly inductions = new Map<Instruction, Expr>();
  readonly carried: Instruction[] = [];
  private model: Nest | undefined;

  constructor(
    readonly root: Loop,
    readonly backEdges: Expr,
    readonly evolution: Evolution,
  ) {
    const blocksOf = (node: Node): Block[] => (node instanceof Loop ? this.nodesOf(node).flatMap(blocksOf) : [node]);
    this.blocks = blocksOf(root);
    this.instructions = instructionsIn(this.blocks).filter((instruction) => !isHint(instruction));
    this.loops = loopsIn(root);
    [this.latch] = root.latches;
    for (const phi of root.header.phis()) {
      const step = evolution.recurrenceOf(phi, root)?.step;
      if (step) this.inductions.set(phi, step);
      else this.carried.push(phi);
    }
  }

  get nest(): Nest {
    this.model ??= new Nest([this.root], this.blocks, this.evolution);
    return this.model;
  }

  loopOf(block: Block): Loop {
    return this.evolution.loops.loopOf(block) as Loop;
  }

  /** Without those of the loops inside it. */
  accessesOf(loop: Loop): NestAccess[] {
    return this.nest.accesses.filter(({ loops }) => loops.at(-1) === loop);
  }

  nodesOf(loop: Loop): Node[] {
    return loop.blocks.flatMap((block): Node[] => {
      const own = this.loopOf(block);
      return own === loop ? [block] : own.parent === loop && own.header === block ? [own] : [];
    });
  }

  isInside(value: Value): boolean {
    return value.kind === 'instruction' && value.parent !== undefined && this.root.contains(value.parent);
  }

  /** The carried values and all that is computed from them, which must go from one iteration to the next in order. */
  chain(): Set<Instruction> {
    const chain = new Set(this.carried);
    for (const link of chain) for (const user of link.users()) if (this.root.contains(user.block)) chain.add(user);
    return chain;
  }

  /** A link of the chain that does not wait for the inner loops to end. */
  earlyLink(): Instruction | undefined {
    const links = [...this.chain()].filter((link) => !this.carried.includes(link));
    const next = this.carried.map((phi) => phi.incomingFrom(this.latch));
    return (
      links.find(({ block, opcode }) => block !== this.latch || opcode === 'phi') ??
      this.carried.find((phi) => next.includes(phi))
    );
  }
}

function loopsIn(loop: Loop): Loop[] {
  return [...loop.children.flatMap(loopsIn), loop];
}

export const shapeRemarkCodes = {
  'too-large': `The nest is more than ${MAX_DEPTH} loops deep, or has more than ${MAX_SIZE} instructions or ${MAX_ACCESSES} accesses.`,
  irregular: 'The outer loop is not counted, or a loop inside it may not end, or jumps out of two loops at once.',
  'unsupported-instruction': 'The nest has a call, or something else that cannot run out of order or in lanes.',
};

const shapes = new WeakMap<Evolution, Map<Loop, NestShape | Obstacle | undefined>>();

/** Undefined if there is nothing to say: the nest has vectors already, or is the copy that runs when a test fails. */
export function shapeOf(root: Loop, evolution: Evolution): NestShape | Obstacle | undefined {
  const known = shapes.get(evolution) ?? new Map<Loop, NestShape | Obstacle | undefined>();
  shapes.set(evolution, known);
  if (!known.has(root)) known.set(root, findShape(root, evolution));
  return known.get(root);
}

function findShape(root: Loop, evolution: Evolution): NestShape | Obstacle | undefined {
  const at = anchorOf(root);
  const tooLarge = { at, code: 'too-large', message: 'This nest is too large to be reordered.' };
  if (root.blocks.length > MAX_SIZE / 4) return tooLarge;
  const instructions = instructionsIn(root.blocks);
  const loops = loopsIn(root);
  const isSettled = (loop: Loop) => hintsOf(loop).has(CHECKED_COPY) || hintsOf(loop).get('isvectorized');
  if (instructions.some(isVectorInstruction) || loops.some(isSettled)) return undefined;
  const isDeep = loops.some(({ depth }) => depth - root.depth >= MAX_DEPTH);
  if (isDeep || instructions.length > MAX_SIZE || instructions.filter(isSimpleAccess).length > MAX_ACCESSES)
    return tooLarge;

  const obstacle = orderObstacle(root, evolution);
  if (obstacle) return obstacle;
  for (const loop of loops) {
    const reason = irregularityOf(loop, root, evolution);
    if (reason) return { at: anchorOf(loop), code: 'irregular', message: `This loop ${reason}.` };
  }
  return new NestShape(root, evolution.tripCount(root).backEdges as Expr, evolution);
}

/** An instruction that must keep its place among the iterations. */
export function orderObstacle(root: Loop, evolution: Evolution): Obstacle | undefined {
  const invariance = evolution.invarianceIn(root);
  for (const at of instructionsIn(root.blocks)) {
    const isOdd = at.opcode === 'switch' || isSafepoint(at) || at.operands.some(isInOtherSpace);
    const message = isOdd
      ? `This ${at.opcode} must run in the order of the iterations.`
      : instructionObstacle(at, invariance, false)?.message;
    if (message) return { at, code: 'unsupported-instruction', message };
  }
  return undefined;
}

/** Whether a hint says what is to become of the loop. Every loop has `unroll.disable` under `-fno-unroll-loops`. */
export function isSteered(loop: Loop): boolean {
  return [...hintsOf(loop).keys()].some((hint) => !['mustprogress', 'unroll.disable', ABREAST].includes(hint));
}

const isInOtherSpace = ({ type }: Value): boolean => type.kind === 'pointer' && type.addressSpace !== 0;

function irregularityOf(loop: Loop, root: Loop, evolution: Evolution): string | undefined {
  const { latches } = loop;
  if (latches.length > 1 || evolution.loops.loopOf(latches[0]) !== loop) return 'has no single place where it repeats';
  const { backEdges, max } = evolution.tripCount(loop);
  if (loop === root) {
    const isCounted = backEdges && loop.exitingBlocks().every((block) => block === latches[0]);
    if ((max ?? 0n) > 1n << 64n) return 'counts in more than 64 bits';
    return isCounted ? undefined : 'does not run a number of times that is known when it starts';
  }
  if (loop.exitBlocks().some((exit) => !loop.parent?.contains(exit))) return 'can leave the loop around it too';
  return max !== undefined || (mustProgress(loop) && loop.exitBlocks().length > 0) ? undefined : 'may never end';
}

/** Visits the loops that have others inside, from inner to outer. With `hears`, also of those that have no shape. */
export function transformNests(
  fn: IrFunction,
  context: PassContext,
  plan: (shape: NestShape) => ReturnType<LoopVisitor['plan']>,
  hears?: (obstacle: Obstacle, loop: Loop) => void,
): void {
  if (!loopsOf(fn).roots.some(({ children }) => children.length > 0)) return;
  if (asksForSmallCode(fn.attributes)) return;
  transformLoops(fn, context, {
    // `vectorize` says what is in the way.
    refuse() {},
    plan(loop, evolution) {
      const shape = loop.children.length > 0 ? shapeOf(loop, evolution) : undefined;
      if (shape instanceof NestShape) return plan(shape);
      if (shape) hears?.(shape, loop);
      return undefined;
    },
  });
}
