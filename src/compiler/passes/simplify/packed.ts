/**
 * A small struct is passed and returned as one integer, or as a `<2 x float>`. Once the call is inlined, these rules take
 * it apart again, so that the loop around it works on the fields, and can be vectorised.
 */
import { alignmentAtOffset } from '../../analysis/dereferenceable';
import { knownBits, shiftAmount } from '../../analysis/known-bits';
import { allOnes } from '../../ir/arithmetic';
import { Builder } from '../../ir/builder';
import { intConstant, isConstant, poison } from '../../ir/constants';
import { isSimpleAccess } from '../../ir/effects';
import { attach, attachment } from '../../ir/metadata/node';
import { type BinaryOpcode, Flag } from '../../ir/opcodes';
import { f32, type IntType, i32, i64, type Type, voidType } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import { eitherOrder, isBoolean, type Rule, type RuleSet, widthOf, withConstant } from './match';
import { traceLane } from './vector';

const MAX_DEPTH = 6;
const MAX_WAYS = 4;

/** The value that was put in these bits of `whole`. */
function fieldIn(whole: Value, start: number, type: IntType, depth = 0): Value | undefined {
  if (whole.type === type) return start === 0 ? whole : undefined;
  if (whole.kind === 'int') return intConstant(type, whole.bits >> BigInt(start));
  if (whole.kind !== 'instruction' || depth > MAX_DEPTH || start + type.bits > widthOf(whole)) return undefined;
  const within = (part: Value, at: number) => (at < 0 ? undefined : fieldIn(part, at, type, depth + 1));
  if (whole.opcode === 'zext') return within(whole.operands[0], start);
  if (whole.opcode === 'shl') return within(whole.operands[0], start - (shiftAmount(whole) ?? Infinity));
  if (whole.opcode !== 'or') return undefined;
  const mask = allOnes(type.bits) << BigInt(start);
  return eitherOrder(whole, (part, rest) => ((mask & ~knownBits(rest).zeros) === 0n ? within(part, start) : undefined));
}

/** A field of a select or phi of structs that were each just put together. */
const fieldOfEach: Rule = ({ operands: [source], type }, b) => {
  const shift = withConstant(source, 'lshr');
  const whole = shift?.operand ?? source;
  const choice = asOpcode(whole, 'select') ?? asOpcode(whole, 'phi');
  if (!choice || type.kind !== 'int' || choice.operands.length > MAX_WAYS) return undefined;
  const structs = choice.operands.slice(choice.opcode === 'select' ? 1 : 0);
  const start = Number(shift?.constant ?? 0n);
  if (!structs.some((each) => asOpcode(each, 'or')) || start >= widthOf(whole)) return undefined;
  const fields = structs.map((each) => fieldIn(each, start, type));
  if (!fields.every((field) => field !== undefined)) return undefined;
  if (choice.opcode === 'select') return b.select(choice.operands[0], fields[0], fields[1]);
  const phi = Builder.before(choice).phi(type);
  for (const [index, from] of choice.incoming.entries()) phi.addIncoming(fields[index], from);
  return phi;
};

const takesField = ({ opcode, operands }: Instruction) =>
  opcode === 'trunc' || ((opcode === 'lshr' || opcode === 'and') && isConstant(operands[1]));

/** A field of a choice between a struct and a constant, as of an `optional`, is a choice of fields. */
const fieldOfChoice: Rule = (field, b) => {
  const select = asOpcode(field.operands[0], 'select');
  if (!select || !takesField(field)) return undefined;
  const [condition, ...arms] = select.operands;
  const open = arms.filter((arm) => !isConstant(arm));
  if (open.length !== 1) return undefined;
  if (!isBoolean(field.type) && (!asOpcode(open[0], 'or') || select.hasUser((user) => !takesField(user))))
    return undefined;
  const [ifTrue, ifFalse] = arms.map((arm) =>
    field.opcode === 'trunc'
      ? b.cast('trunc', arm, field.type)
      : b.binary(field.opcode as BinaryOpcode, arm, field.operands[1]),
  );
  return b.select(condition, ifTrue, ifFalse);
};

const isFloatPair = (type: Type) =>
  type.kind === 'vector' && type.element === f32 && type.lanes === 2 && !type.scalable;

/** An `i64` that is aligned like a struct of two `i32`. */
const isIntPair = (type: Type, { align, block }: Instruction) =>
  type === i64 && align === 4 && !block.parent.module.layout.bigEndian;

function accessHalves(
  access: Instruction,
  b: Builder,
  build: (half: number, address: Value, align: number) => Instruction,
): Instruction[] {
  return [0, 1].map((half) => {
    const address = b.offset(access.operands.at(-1) as Value, 4 * half, Flag.inbounds);
    const scalar = build(half, address, alignmentAtOffset(access.align, 4 * half));
    attach(scalar, 'tbaa', attachment(access, 'tbaa'));
    return scalar;
  });
}

const takesLane = ({ opcode, operands }: Instruction) => opcode === 'extractelement' && operands[1].kind === 'int';
const takesLowHalf = ({ opcode, type }: Instruction) => opcode === 'trunc' && type === i32;
const takesHalf = (user: Instruction) =>
  withConstant(user, 'lshr')?.constant === 32n ? user.users().every(takesLowHalf) : takesLowHalf(user);

const loadApart: Rule = (load, b) => {
  const isFloats = isFloatPair(load.type);
  if (!(isFloats || isIntPair(load.type, load)) || !isSimpleAccess(load)) return undefined;
  if (!load.users().every(isFloats ? takesLane : takesHalf)) return undefined;
  const [low, high] = accessHalves(load, b, (_, address, align) => b.load(isFloats ? f32 : i32, address, align));
  if (isFloats) return b.insertElement(b.insertElement(poison(load.type), low, 0), high, 1);
  return b.or(b.cast('zext', low, i64), b.binary('shl', b.cast('zext', high, i64), 32));
};

function halvesOf(pair: Value, store: Instruction): (Value | undefined)[] {
  if (isIntPair(pair.type, store) && asOpcode(pair, 'or')) return [0, 32].map((start) => fieldIn(pair, start, i32));
  if (!isFloatPair(pair.type) || !asOpcode(pair, 'insertelement')) return [];
  return [0, 1].map((lane) => traceLane(pair, lane).scalar);
}

const storeApart: Rule = (store, b) => {
  const halves = isSimpleAccess(store) ? halvesOf(store.operands[0], store) : [];
  if (halves.length === 0 || halves.some((half) => !half || asOpcode(half, 'extractelement'))) return undefined;
  accessHalves(store, b, (half, address, align) => b.store(halves[half] as Value, address, align));
  return poison(voidType);
};

export const packedRules: RuleSet = {
  trunc: [fieldOfEach, fieldOfChoice],
  lshr: [fieldOfChoice],
  and: [fieldOfChoice],
  load: [loadApart],
  store: [storeApart],
};
