/** Runs a loop on symbols, as long as each bit that it computes is the exclusive or of some bits of its input. */

import type { Loop } from '../../analysis/loops';
import { intBinary } from '../../ir/arithmetic';
import { isDivision, isIntBinary } from '../../ir/opcodes';
import type { Instruction, Value } from '../../ir/values';

/** A set of input bits, numbered from 1. Member 0 stands for a bit that is always set, so 0n and 1n are themselves. */
export type Parity = bigint;
/** Lowest bit first. */
export type Word = readonly Parity[];

const wordOf = (width: number, bit: (place: number) => Parity): Word =>
  Array.from({ length: width }, (_, place) => bit(place));
const constantWord = (width: number, bits: bigint): Word => wordOf(width, (place) => (bits >> BigInt(place)) & 1n);
const numberIn = (word: Word): bigint | undefined =>
  word.every((bit) => bit <= 1n) ? word.reduceRight((high, bit) => (high << 1n) | bit, 0n) : undefined;
const whole = (bits: readonly (Parity | undefined)[]): Word | undefined =>
  bits.every((bit) => bit !== undefined) ? bits : undefined;

function both(a: Parity, b: Parity): Parity | undefined {
  return a <= 1n || b <= 1n ? a * b : undefined;
}

function either(a: Parity, b: Parity): Parity | undefined {
  const common = both(a, b);
  return common === undefined ? undefined : a ^ b ^ common;
}

function compare({ predicate }: Instruction, x: Word, y: Word): Parity | undefined {
  const sign = x[x.length - 1];
  if (predicate === 'slt' && y.every((bit) => bit === 0n)) return sign;
  if (predicate === 'sgt' && y.every((bit) => bit === 1n)) return sign ^ 1n;
  const [difference = 0n, other] = x.map((bit, place) => bit ^ y[place]).filter((bit) => bit !== 0n);
  if (other !== undefined) return undefined;
  return predicate === 'ne' ? difference : predicate === 'eq' ? difference ^ 1n : undefined;
}

function operate(instruction: Instruction, width: number, [x, y, z]: readonly Word[]): Word | undefined {
  const { opcode } = instruction;
  const [left, right] = [x, y].map((word) => word && numberIn(word));
  if (isIntBinary(opcode) && !isDivision(opcode) && left !== undefined && right !== undefined) {
    const result = intBinary(opcode, width, left, right, 0);
    return result === undefined ? undefined : constantWord(width, result);
  }
  const isFlag = (word: Word) => word.every((bit, place) => place === 0 || bit === 0n);
  const moved = (by: number, fill: Parity) => wordOf(width, (place) => x[place + by] ?? fill);
  const amount = right !== undefined && right < width ? Number(right) : undefined;
  switch (opcode) {
    case 'xor':
      return x.map((bit, place) => bit ^ y[place]);
    case 'and':
    case 'or':
      return whole(x.map((bit, place) => (opcode === 'and' ? both : either)(bit, y[place])));
    case 'shl':
    case 'lshr':
      return amount === undefined ? undefined : moved(opcode === 'shl' ? -amount : amount, 0n);
    case 'ashr':
      return amount === undefined ? undefined : moved(amount, x[width - 1]);
    case 'zext':
    case 'trunc':
    case 'sext':
      return moved(0, opcode === 'sext' ? x[x.length - 1] : 0n);
    case 'sub':
      return left === 0n && isFlag(y) ? wordOf(width, () => y[0]) : undefined;
    case 'mul':
      return right !== undefined && isFlag(x) ? y.map((bit) => bit * x[0]) : undefined;
    case 'icmp':
      return whole([compare(instruction, x, y)]);
    case 'select': {
      const changes = whole(y.map((bit, place) => both(x[0], bit ^ z[place])));
      return changes?.map((change, place) => change ^ z[place]);
    }
    default:
      return undefined;
  }
}

export interface SymbolicRun {
  /** What the loop starts from, with the number of the lowest bit of each. */
  readonly inputs: ReadonlyMap<Value, number>;
  /** As the last trip leaves them. */
  readonly words: ReadonlyMap<Value, Word | undefined>;
}

/** `loop` has one block, and one way in. */
export function runOnSymbols({ header }: Loop, trips: number): SymbolicRun {
  const inputs = new Map<Value, number>();
  const words = new Map<Value, Word | undefined>();
  let nextBit = 1;
  const read = (value: Value): Word | undefined => {
    const { type } = value;
    if (type.kind !== 'int' || type.bits > 64) return undefined;
    if (value.kind === 'int') return constantWord(type.bits, value.bits);
    if (!words.has(value)) {
      inputs.set(value, nextBit);
      words.set(
        value,
        wordOf(type.bits, () => 1n << BigInt(nextBit++)),
      );
    }
    return words.get(value);
  };
  const phis = header.phis();
  const entry = header.predecessors.find((from) => from !== header) ?? header;
  for (let trip = 0; trip < trips; trip++) {
    const carried = phis.map((phi) => read(phi.incomingFrom(trip === 0 ? entry : header)));
    for (const [index, phi] of phis.entries()) words.set(phi, carried[index]);
    for (const instruction of header.instructions().slice(phis.length, -1)) {
      const { type } = instruction;
      const operands = instruction.operands.map(read);
      const isKnown = type.kind === 'int' && operands.every((word) => word !== undefined);
      words.set(instruction, isKnown ? operate(instruction, type.bits, operands) : undefined);
    }
  }
  return { inputs, words };
}
