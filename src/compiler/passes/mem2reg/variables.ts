/** Promotes all the variables of a function that can be, in rounds, since one may hold the address of another. */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import { Builder, type Folder } from '../../ir/builder';
import { isConstant, zero } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { attach, attachment } from '../../ir/metadata/node';
import { isAggregate, type Type, voidType } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { foldInstruction } from '../simplify';
import { type Access, collectAccesses, type Refusal, wholeAccessType } from './accesses';
import { isChoice, resolveChoice } from './choices';
import { readConstantInstead } from './constant-copy';
import { placePhis } from './joins';
import { choosePieces, type Piece } from './pieces';
import { promote } from './promote';
import { split } from './split';

const MAX_ROUNDS = 12;

export interface Promotion {
  promoted: number;
  split: number;
  phis: number;
  /** Why the others stay in memory. */
  readonly refusals: Map<Instruction, Refusal>;
}

export function fixedAllocas(fn: IrFunction): Instruction[] {
  return fn.entry.instructions().filter(({ opcode, operands }) => opcode === 'alloca' && operands.every(isConstant));
}

/** Once values flow directly, many of the conversions between a piece and its accesses cancel. */
function foldConversions(fn: IrFunction, conversions: readonly Instruction[]): void {
  for (const conversion of conversions) {
    const folded = conversion.parent && foldInstruction(conversion, fn);
    if (folded) conversion.replaceWith(folded);
  }
  for (const conversion of conversions) eraseDeadTree(conversion);
}

type Demand = (pieces: readonly Piece[], accesses: readonly Access[]) => boolean;
const isKnown: Demand = (pieces) => !pieces.some(({ isGuessed }) => isGuessed);
const isPartlyKnown: Demand = (_, accesses) => accesses.some(({ kind }) => kind === 'load' || kind === 'store');

/**
 * Cutting a variable turns its copies into loads and stores, which tell the variable at the other end what its bytes
 * are. So one whose pieces would be guesses waits for a few sweeps.
 */
const sweeps: readonly Demand[] = [isKnown, isKnown, isPartlyKnown, isPartlyKnown, isPartlyKnown, () => true];

/** Gives whether it changed anything. */
function promoteOnce(fn: IrFunction, promotion: Promotion): boolean {
  const { layout } = fn.module;
  const ready = new Map<Instruction, Type>();
  const conversions: Instruction[] = [];
  const choices: Instruction[] = [];
  const folder: Folder = (instruction) => {
    conversions.push(instruction);
    return foldInstruction(instruction, fn);
  };
  const mustWait = (alloca: Instruction, demand: Demand): boolean => {
    const type = wholeAccessType(alloca, layout);
    if (type && (!isAggregate(type) || !alloca.isUsed)) {
      ready.set(alloca, type);
      return false;
    }
    const uses = collectAccesses(alloca, layout);
    const pieces = 'code' in uses ? uses : choosePieces(alloca, uses.accesses, layout);
    if ('code' in pieces) promotion.refusals.set(alloca, pieces);
    if ('code' in pieces || 'code' in uses) return false;
    if (uses.choices.length > 0) {
      const [at] = uses.choices;
      promotion.refusals.set(alloca, { at, code: 'address-escapes', reason: `this ${at.opcode} uses its address` });
      for (const choice of uses.choices) choices.push(choice);
      return false;
    }
    if (!demand(pieces, uses.accesses)) return true;
    for (const piece of split(alloca, uses, pieces, folder)) ready.set(piece, piece.elementType as Type);
    promotion.split++;
    return false;
  };
  let waiting = fixedAllocas(fn);
  for (const demand of sweeps) waiting = waiting.filter((alloca) => mustWait(alloca, demand));

  const joins = ready.size > 0 ? placePhis(fn, ready.keys()) : new Map();
  for (const alloca of ready.keys()) {
    if (joins.has(alloca)) continue;
    ready.delete(alloca);
    const reason = 'it is one of many whose values meet from so many paths that their phis would dwarf the function';
    promotion.refusals.set(alloca, { at: alloca, code: 'too-many-phis', reason });
  }
  // Only now are all the uses of a chosen pointer in sight.
  if (ready.size === 0) return choices.filter(resolveChoice).length > 0;
  promotion.promoted += ready.size;
  promotion.phis += promote(fn, ready, joins);
  foldConversions(fn, conversions);
  return true;
}

/** Rust's iterators give a pointer or null, so the test for their end folds only if the pointer is known not to be null. */
function assumeNonNull(load: Instruction): void {
  if (!attachment(load, 'nonnull') || !attachment(load, 'noundef') || !load.hasUser(isChoice)) return;
  if (!asOpcode(splitConstantOffset(load.operands[0], load.block.parent.module.layout).base, 'alloca')) return;
  attach(load, 'nonnull', undefined);
  const b = Builder.after(load);
  b.intrinsic('assume', voidType, [b.icmp('ne', load, zero(load.type))]);
}

export function promoteVariables(fn: IrFunction): Promotion {
  for (const load of fn.filter(({ opcode, metadata }) => opcode === 'load' && metadata.length > 1)) assumeNonNull(load);
  const promotion: Promotion = { promoted: 0, split: 0, phis: 0, refusals: new Map() };
  const { refusals } = promotion;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    refusals.clear();
    if (!promoteOnce(fn, promotion) || refusals.size === 0) break;
  }
  for (const alloca of refusals.keys()) if (!alloca.parent || readConstantInstead(alloca)) refusals.delete(alloca);
  return promotion;
}
