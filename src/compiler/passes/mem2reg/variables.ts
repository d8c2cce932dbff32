/** Promotes all the variables of a function that can be, in rounds, since one may hold the address of another. */
import { splitConstantOffset } from '../../analysis/dereferenceable';
import type { Folder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { isAggregate, type Type } from '../../ir/types';
import { asOpcode, type Instruction } from '../../ir/values';
import { keepNonNull } from '../cse/non-null';
import { foldInstruction } from '../simplify';
import { type Access, collectAccesses, type Refusal, wholeAccessType } from './accesses';
import { resolveChoice } from './choices';
import { readConstantInstead } from './constant-copy';
import { placePhis } from './joins';
import { choosePieces, type Piece } from './pieces';
import { promote } from './promote';
import { split } from './split';
import { splitWideLoads } from './wide-loads';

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
    if (!('code' in uses) && splitWideLoads(uses.accesses, folder)) return mustWait(alloca, demand);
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

export function promoteVariables(fn: IrFunction): Promotion {
  const readsVariable = ({ opcode, metadata, operands }: Instruction) =>
    opcode === 'load' &&
    metadata.length > 1 &&
    !!asOpcode(splitConstantOffset(operands[0], fn.module.layout).base, 'alloca');
  for (const load of fn.filter(readsVariable)) keepNonNull(load);
  const promotion: Promotion = { promoted: 0, split: 0, phis: 0, refusals: new Map() };
  const { refusals } = promotion;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    refusals.clear();
    if (!promoteOnce(fn, promotion) || refusals.size === 0) break;
  }
  for (const alloca of refusals.keys()) if (!alloca.parent || readConstantInstead(alloca)) refusals.delete(alloca);
  return promotion;
}
