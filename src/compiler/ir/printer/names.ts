/**
 * Local names that are valid and that change little from one pass to the next, so that a diff shows only real changes.
 *
 * A number from the source stays, since LLVM allows gaps. LLVM does want numbers to rise, so one that has moved out
 * of order gets a dot: `%7` becomes `%.7`. A value without a name is called after its operation and source line.
 */

import { isConstant } from '../constants';
import { Block, type IrFunction } from '../function';
import { intrinsicName } from '../intrinsics';
import type { Opcode } from '../opcodes';
import { outermost } from '../origin';
import { isNumberedName, spellName } from '../syntax';
import type { Argument, Instruction, Value } from '../values';
import { printConstant } from './constants';

export type Local = Instruction | Argument | Block;
/** Gives a name with its `%`. */
export type Namer = (local: Local) => string;

const stems: Partial<Record<Opcode, string>> = {
  getelementptr: 'gep',
  shufflevector: 'shuffle',
  extractelement: 'lane',
  insertelement: 'insert',
  extractvalue: 'field',
  insertvalue: 'insert',
  icmp: 'cmp',
  fcmp: 'cmp',
};

export const startsWithDigit = (name: string): boolean => name.charCodeAt(0) >= 48 && name.charCodeAt(0) <= 57;

function wantedName(local: Local): string {
  const { name } = local;
  if (name !== '') return startsWithDigit(name) && !isNumberedName(name) ? `.${name}` : name;
  if (local instanceof Block) return 'block';
  if (local.kind === 'argument') return `arg${local.index}`;
  const stem = intrinsicName(local) ?? stems[local.opcode] ?? local.opcode;
  return `${stem}.L${outermost(local.origin).lines[0]}`;
}

/** `%x`, `@f` or `7`. Where two share a name, a listing tells them apart, and so does `mention`. */
export function nameOf(subject: Value | Block): string {
  if (subject instanceof Block || !isConstant(subject)) return `%${spellName(wantedName(subject))}`;
  return printConstant(subject);
}

/** Of two that want one name, the older keeps it. */
function age(local: Local): number {
  if (local instanceof Block) return local.addressTaken ? -3 : -1;
  return local.kind === 'argument' ? -2 : local.id;
}

function localsOf(fn: IrFunction): Local[] {
  const locals: Local[] = fn.args.slice();
  for (const block of fn.blocks()) {
    locals.push(block);
    for (let value = block.first; value; value = value.next) if (value.type.kind !== 'void') locals.push(value);
  }
  return locals;
}

export function nameLocals(fn: IrFunction): Map<Local, string> {
  const locals = localsOf(fn);
  const renamed = renamedLocals(fn, locals);
  return new Map(locals.map((local) => [local, `%${spellName(renamed.get(local) ?? wantedName(local))}`]));
}

/** Those that cannot have the name that they want, each with the one that it gets. */
export function renamedLocals(fn: IrFunction, locals = localsOf(fn)): Map<Local, string> {
  const owners = new Map<string, Local>();
  const losers = new Set<Local>();
  for (const local of locals) {
    const name = wantedName(local);
    const owner = owners.get(name);
    const wins = !owner || age(local) < age(owner);
    if (wins) owners.set(name, local);
    if (owner) losers.add(wins ? owner : local);
  }

  const numbered = locals.filter(
    (local) => startsWithDigit(local.name) && isNumberedName(local.name) && !losers.has(local),
  );
  const rising = longestRisingRun(numbered);
  const kept = rising === numbered ? undefined : new Set(rising);
  const displaced = [
    ...(kept ? numbered.filter((local) => !kept.has(local)) : []),
    ...locals.filter((local) => losers.has(local)).sort((a, b) => age(a) - age(b)),
  ];

  const names = new Map<Local, string>();
  const suffixes = new Map<string, number>();
  for (const local of displaced) {
    const stem = startsWithDigit(local.name) ? `.${local.name}` : wantedName(local);
    let suffix = suffixes.get(stem) ?? 0;
    let name = stem;
    while (owners.has(name)) name = `${stem}.${++suffix}`;
    suffixes.set(stem, suffix);
    owners.set(name, local);
    names.set(local, name);
  }
  return names;
}

/** The most that can keep their numbers, by patience sorting. */
function longestRisingRun(locals: readonly Local[]): readonly Local[] {
  const numbers = locals.map((local) => Number(local.name));
  if (numbers.every((number, index) => index === 0 || numbers[index - 1] < number)) return locals;
  const tails: number[] = [];
  const previous = numbers.map((number, index) => {
    let low = 0;
    for (let high = tails.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (numbers[tails[middle]] < number) low = middle + 1;
      else high = middle;
    }
    tails[low] = index;
    return low > 0 ? tails[low - 1] : -1;
  });
  const run: Local[] = [];
  for (let index = tails[tails.length - 1]; index >= 0; index = previous[index]) run.push(locals[index]);
  return run;
}
