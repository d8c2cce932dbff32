/**
 * `<1 x i128>` on a target whose vector registers compute with it. Its parts are two limbs, as for any wide lane, but
 * they are extracted from a register and built into one again, and those two steps fold away where they meet.
 */
import { Flag } from '../../ir/opcodes';
import { floatTypes, intType, type Type, vectorType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import type { Node } from '../generic/node';
import type { Operation } from '../generic/operations';
import { mt } from '../machine-types';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import type { Parts } from './forms';
import { buildLanes, extractLane } from './lanes';
import type { Lowering } from './lowering';
import { type Access, loadPart, storePart } from './memory';

export const quadword = vectorType(intType(128), 1);

export const isHeldWhole = (target: Target, type: Type): boolean =>
  type === quadword && rulesOf(target).knows('add.quadword');

export const joinQuadword = ({ g }: Lowering, [low, high]: Parts): Node => buildLanes(g, mt.v2i64, [[low], [high]]);

export const splitQuadword = ({ g }: Lowering, whole: Node): Parts => [0, 1].map((lane) => extractLane(g, whole, lane));

const operations: Readonly<Record<string, Operation | undefined>> = {
  add: 'add.quadword',
  sub: 'sub.quadword',
  and: 'and',
  or: 'or',
  xor: 'xor',
};

/** Gives undefined for an instruction that goes limb by limb. */
export function lowerQuadword({ opcode, operands, type, align, flags }: Instruction, l: Lowering): Parts | undefined {
  const held = opcode === 'store' ? operands[0].type : type;
  // An `fp128` is mostly on its way to or from a call, which has it in a vector register.
  const isPassedWhole = held === floatTypes.fp128 && l.target.wordBits === 64;
  if (!isPassedWhole && !isHeldWhole(l.target, held)) return undefined;
  const whole = (value: Value): Node => joinQuadword(l, l.parts(value));
  const at = (pointer: Value): Access => ({ pointer: l.node(pointer), align, flags: flags & Flag.volatile });
  if (opcode === 'store') {
    storePart(l, whole(operands[0]), at(operands[1]));
    return [];
  }
  if (opcode === 'load') return splitQuadword(l, loadPart(l, mt.v2i64, at(operands[0])));
  const op = operations[opcode];
  return op && splitQuadword(l, l.g.op(op, mt.v2i64, operands.map(whole)));
}
