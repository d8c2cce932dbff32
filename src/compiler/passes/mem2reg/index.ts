/**
 * Moves local variables from the stack into registers.
 *
 *   %x = alloca i32;  store %a, %x;  %v = load %x   =>   %a
 *
 * A struct, array or union is first cut into pieces at the constant offsets where it is used. After LLVM's SROA.
 */

import type { Folder } from '../../ir/builder';
import { isConstant } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import type { IrFunction } from '../../ir/function';
import { outermost } from '../../ir/origin';
import { mention } from '../../ir/printer';
import { isAggregate, type Type } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import type { FunctionPass } from '../pass';
import { foldInstruction } from '../simplify';
import { collectAccesses, type Refusal, wholeAccessType } from './accesses';
import { choosePieces } from './pieces';
import { promote } from './promote';
import { split } from './split';

/** Promoting a pointer variable can free the variable that it points to. Each round follows one more level. */
const MAX_ROUNDS = 8;

function fixedAllocas(fn: IrFunction): Instruction[] {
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

export const mem2reg: FunctionPass = {
  name: 'mem2reg',
  description: 'Moves local variables, small structs and unions included, from the stack into registers.',
  after: 'LLVM',
  counters: {
    allocasPromoted: 'Variables, or pieces of one, moved into registers.',
    allocasSplit: 'Variables cut into pieces first.',
    phisInserted: 'Phis added where paths with different values meet.',
  },
  remarkCodes: {
    promoted: 'Variables of the function now live in registers.',
    'address-escapes': 'The address of a variable is used for more than loads and stores.',
    'variable-offset': 'A variable is accessed at an offset or with a length that is not constant.',
    'volatile-access': 'A volatile or atomic access must reach memory.',
    'out-of-bounds': 'An access reaches outside the variable.',
    'too-large': 'The variable has too many parts to keep in registers.',
    'mixed-types': 'The same bytes are used in types that cannot be converted to each other.',
  },
  run(fn, { remarks, count }) {
    const { layout } = fn.module;
    const [firstAlloca] = fixedAllocas(fn);
    if (!firstAlloca) return;
    const refusals = new Map<Instruction, Refusal>();
    let promoted = 0;
    for (let round = 0; round < MAX_ROUNDS && (round === 0 || refusals.size > 0); round++) {
      refusals.clear();
      const ready = new Map<Instruction, Type>();
      const conversions: Instruction[] = [];
      const folder: Folder = (instruction) => {
        conversions.push(instruction);
        return foldInstruction(instruction, fn);
      };
      for (const alloca of fixedAllocas(fn)) {
        const type = wholeAccessType(alloca, layout);
        if (type && (!isAggregate(type) || !alloca.isUsed)) {
          ready.set(alloca, type);
          continue;
        }
        const uses = collectAccesses(alloca, layout);
        const pieces = 'code' in uses ? uses : choosePieces(alloca, uses.accesses, layout);
        if ('code' in pieces) refusals.set(alloca, pieces);
        else if (!('code' in uses)) {
          for (const piece of split(alloca, uses, pieces, folder)) ready.set(piece, piece.elementType as Type);
          count('allocasSplit');
        }
      }
      if (ready.size === 0) break;
      promoted += ready.size;
      count('phisInserted', promote(fn, ready));
      foldConversions(fn, conversions);
    }
    count('allocasPromoted', promoted);
    if (promoted > 0) {
      remarks.applied(
        { origin: outermost(firstAlloca.origin) },
        'promoted',
        `${promoted} stack ${promoted === 1 ? 'slot now lives' : 'slots now live'} in registers.`,
      );
    }
    for (const [alloca, { at, code, reason }] of refusals) {
      if (alloca.parent) remarks.missed(at, code, `The variable ${mention(alloca)} stays in memory: ${reason}.`);
    }
  },
};
