/**
 * Last touches on allocated code, each between two instructions a few apart in one block:
 *
 *   ldr q0, [x0]; ldr q1, [x0, #16]       =>  ldp q0, q1, [x0]
 *   ldr q0, [x0]; add x0, x0, #16         =>  ldr q0, [x0], #16
 *   whilelo p0.s, x8, x9; ptest p0, p0.b  =>  whilelo p0.s, x8, x9
 *   cmp w0, w1; csel …; cmp w0, w1       =>  cmp w0, w1; csel …
 *   mov z0.d, z1.d; mul z0.s, …          =>  movprfx z0, z1; mul z0.s, …
 */
import { type Address, type MachineFunction, MachineInstruction, type Operand } from '../../codegen/machine';
import { NO_REG, type Reg } from '../../codegen/registers';
import type { Row } from '../../codegen/row';
import { mergeOrigins } from '../../ir/origin';
import { STACK_POINTER, Z } from './registers';
import { fcmp } from './rows/float';
import { compare, withImmediate } from './rows/integer';
import {
  access,
  isLoad,
  isPairable,
  isPairOffset,
  pair,
  steppingAccess,
  steppingPair,
  type TransferName,
  transfers,
} from './rows/memory';
import { structure } from './rows/neon-lists';
import { movprfx, sveMove } from './rows/sve-permute';
import { ptest, sveCompare, whileBelow } from './rows/sve-predicate';
import { unmovedRow } from './rules/register-lists';

/** How far ahead to look for a partner. */
const WINDOW = 16;

/** A block's instructions, with holes where some were merged away. */
type Code = (MachineInstruction | undefined)[];

function writes({ row, operands }: MachineInstruction, reg: Reg): boolean {
  return operands.slice(0, row.defCount).includes(reg);
}

function touches(instruction: MachineInstruction, reg: Reg): boolean {
  let found = writes(instruction, reg);
  instruction.forEachUse((used) => {
    found ||= used === reg;
  });
  return found;
}

const isBarrier = ({ row }: MachineInstruction): boolean => row.control !== undefined || row.effect === 'other';

/** A load or store at a base register plus a constant. */
interface Access {
  readonly name: TransferName;
  readonly data: readonly Reg[];
  readonly place: Address;
  readonly isPair: boolean;
}

function asAccess({ row, operands }: MachineInstruction): Access | undefined {
  const [name] = access.keysOf(row) ?? pair.keysOf(row) ?? [];
  const place = operands.at(-1) as Address;
  if (!name || place.index !== NO_REG || place.symbol) return undefined;
  return { name, data: operands.slice(0, -1) as Reg[], place, isPair: pair.keysOf(row) !== undefined };
}

function areApart(a: Access, b: Access | undefined): boolean {
  const end = ({ name, place, isPair }: Access): number => place.offset + transfers[name].bytes * (isPair ? 2 : 1);
  return b?.place.base === a.place.base && (end(a) <= b.place.offset || end(b) <= a.place.offset);
}

/** Whether `moved` may change places with `other`. */
function canPass(moved: Access, other: MachineInstruction): boolean {
  const loads = isLoad(moved.name);
  if (moved.data.some((reg) => (loads ? touches : writes)(other, reg))) return false;
  return other.row.effect === undefined || (loads && other.row.effect === 'load') || areApart(moved, asAccess(other));
}

function pairUp(code: Code, position: number): void {
  const first = code[position] as MachineInstruction;
  const early = first.isOrdered ? undefined : asAccess(first);
  if (!early || early.isPair || !isPairable(early.name) || writes(first, early.place.base)) return;
  const { name, place } = early;
  const between: MachineInstruction[] = [];
  for (let next = position + 1; next <= position + WINDOW; next++) {
    const second = code[next];
    if (!second) continue;
    const late = second.row === first.row && !second.isOrdered ? asAccess(second) : undefined;
    if (late?.place.base === place.base && Math.abs(late.place.offset - place.offset) === transfers[name].bytes) {
      const [low, high] = late.place.offset < place.offset ? [late, early] : [early, late];
      const home = [position, next].find((at) => between.every((other) => canPass(at === next ? early : late, other)));
      if (home === undefined || !isPairOffset(name, low.place.offset) || (isLoad(name) && low.data[0] === high.data[0]))
        return;
      code[position] = code[next] = undefined;
      code[home] = new MachineInstruction(
        pair(name),
        [...low.data, ...high.data, low.place],
        mergeOrigins(first.origin, second.origin),
      );
      return;
    }
    if (isBarrier(second) || writes(second, place.base)) return;
    between.push(second);
  }
}

/** What `instruction` adds to `reg` in place. */
function stepOf({ row, operands: [to, from, amount] }: MachineInstruction, reg: Reg): number | undefined {
  const [name, width] = withImmediate.keysOf(row) ?? [];
  if (width !== 64 || to !== reg || from !== reg) return undefined;
  return name === 'add' ? Number(amount) : name === 'sub' ? -Number(amount) : undefined;
}

/** The next instruction to touch `base`, if it adds a constant to it. */
function nextStep(code: Code, position: number, base: Reg): { at: number; step: number } | undefined {
  for (let at = position + 1; at <= position + WINDOW; at++) {
    const next = code[at];
    if (!next || !(isBarrier(next) || touches(next, base))) continue;
    const step = stepOf(next, base);
    return step === undefined ? undefined : { at, step };
  }
  return undefined;
}

function mergeStep(code: Code, position: number, at: number, row: Row, operands: Operand[]): void {
  const [first, second] = [code[position], code[at]] as MachineInstruction[];
  code[position] = new MachineInstruction(row, operands, mergeOrigins(first.origin, second.origin));
  code[at] = undefined;
}

/** A list steps only by its own size. */
function stepPastList(code: Code, position: number): void {
  const { row, operands } = code[position] as MachineInstruction;
  const keys = row.effect && structure.keysOf(unmovedRow(row));
  const stepping = keys && !keys[5] && structure.find(...keys.with(5, true));
  if (!stepping) return;
  const [loads, , count, , bits] = keys;
  const list = operands.slice(0, -1);
  const { base } = operands.at(-1) as Address;
  const next = nextStep(code, position, base);
  if (next?.step !== (count * bits) / 8) return;
  mergeStep(code, position, next.at, stepping, [...(loads ? [...list, base] : [base, ...list]), base, next.step]);
}

function foldStep(code: Code, position: number): void {
  const first = code[position] as MachineInstruction;
  const found = asAccess(first);
  if (!found || found.place.base === STACK_POINTER || found.data.includes(found.place.base)) return;
  const { name, data, isPair } = found;
  const { base, offset } = found.place;
  const next = nextStep(code, position, base);
  if (!next || (offset !== 0 && offset !== next.step)) return;
  const { at, step } = next;
  if (isPair ? !isPairOffset(name, step) : step < -256 || step > 255) return;
  const row = (isPair ? steppingPair : steppingAccess)(name, offset === 0 ? 'after' : 'before');
  mergeStep(code, position, at, row, isLoad(name) ? [...data, base, base, step] : [base, ...data, base, step]);
}

/** Rules read only N and Z after `ptest p, p`, and only Z if a compare made `p`. Its maker has set those already. */
function dropTest(code: Code, position: number): void {
  const { row, operands } = code[position] as MachineInstruction;
  if (!whileBelow.keysOf(row) && !sveCompare.keysOf(row)) return;
  const [predicate] = operands as Reg[];
  for (let next = position + 1; next <= position + WINDOW; next++) {
    const second = code[next];
    if (!second) continue;
    if (second.row === ptest && second.operands.every((operand) => operand === predicate)) code[next] = undefined;
    if (isBarrier(second) || second.row.flags !== undefined || writes(second, predicate)) return;
  }
}

const isPlainCompare = ({ row }: MachineInstruction): boolean =>
  compare.keysOf(row) !== undefined || fcmp.keysOf(row) !== undefined;

/** Each reader of a compare has made its own. */
function dropRepeats(code: Code, position: number): void {
  const first = code[position] as MachineInstruction;
  if (!isPlainCompare(first)) return;
  const inputs = first.operands.filter((_, index) => first.row.specs[index].role === 'use') as Reg[];
  for (let next = position + 1; next <= position + WINDOW; next++) {
    const second = code[next];
    if (!second) continue;
    const { row, operands } = second;
    if (row === first.row && operands.every((operand, index) => operand === first.operands[index]))
      code[next] = undefined;
    else if (isBarrier(second) || second.row.writesFlags || inputs.some((reg) => writes(second, reg))) return;
  }
}

/** The next instruction must overwrite the copy, and read it in no other operand. */
function prefixMove(code: Code, position: number): void {
  const [copy, next] = [code[position] as MachineInstruction, code[position + 1]];
  if (copy.row !== sveMove || !next || !writes(next, copy.operands[0] as Reg)) return;
  const [result] = next.row.specs;
  let reads = 0;
  next.forEachUse((reg) => {
    if (reg === copy.operands[0]) reads++;
  });
  if (result.role === 'def' && result.class === Z && result.tiedTo && reads === 1) copy.row = movprfx;
}

export function polish(fn: MachineFunction): void {
  for (const block of fn.blocks) {
    const code: Code = block.instructions;
    for (const touch of [pairUp, foldStep, stepPastList, dropTest, dropRepeats, prefixMove]) {
      for (let position = 0; position < code.length; position++) if (code[position]) touch(code, position);
    }
    block.instructions = code.filter((instruction) => instruction !== undefined);
  }
}
