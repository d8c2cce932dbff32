/**
 * SSE4.2's string compares. The immediate chooses bytes or words, one of four comparisons, a negation, and the form
 * of the result. A string ends at its first zero (`istr`), or has its length beside it (`estr`).
 */
import type { Builder } from '../../../builder';
import { booleanConstant, intConstant, intOrSplat, vectorConstant, zero } from '../../../constants';
import { range } from '../../../lists';
import { i1, i8, i16, i32, intType, laneCount, vectorType } from '../../../types';
import type { Value } from '../../../values';
import { pick } from '../../forms';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { immediateOf, isSet } from './family';

interface Text {
  readonly characters: Value;
  /** An `i32`, of at most the number of lanes. */
  readonly length: Value;
  /** The lanes before its end. */
  readonly isValid: Value;
}

const bitsOf = (b: Builder, mask: Value): Value =>
  b.cast('zext', b.cast('bitcast', mask, intType(laneCount(mask.type))), i32);

/** The number of the lowest bit that is set, or `limit` if none is. */
const firstSet = (b: Builder, bits: Value, limit: number): Value =>
  b.intrinsic('cttz', i32, [b.or(bits, 2 ** limit), booleanConstant(true)]);

function textOf(b: Builder, bytes: Value, given: Value | undefined, isWords: boolean): Text {
  const [element, lanes] = isWords ? [i16, 8] : [i8, 16];
  const characters = b.cast('bitcast', bytes, vectorType(element, lanes));
  const length = given
    ? b.intrinsic('umin', i32, [b.intrinsic('abs', i32, [given, booleanConstant(false)]), intConstant(i32, lanes)])
    : firstSet(b, bitsOf(b, b.icmp('eq', characters, 0)), lanes);
  const numbers = vectorConstant(range(lanes).map((lane) => intConstant(element, lane)));
  return { characters, length, isValid: b.icmp('slt', numbers, b.splat(b.cast('trunc', length, element), lanes)) };
}

const repeated = (b: Builder, vector: Value, lane: number): Value =>
  pick(b, vector, undefined, laneCount(vector.type), () => lane);

/** Each gives a mask of the places in `text` that match. */
type Comparison = (b: Builder, pattern: Text, text: Text, isSigned: boolean) => Value;

/** The lanes past the end of the set repeat its first character. */
const equalAny: Comparison = (b, { characters, isValid }, text) => {
  const set = b.select(isValid, characters, repeated(b, characters, 0));
  const matches = range(laneCount(set.type)).map((lane) => b.icmp('eq', text.characters, repeated(b, set, lane)));
  const isAny = matches.reduce((any, next) => b.or(any, next));
  return b.and(isAny, b.and(text.isValid, repeated(b, isValid, 0)));
};

const inRanges: Comparison = (b, { characters, isValid }, text, isSigned) => {
  const atMost = (low: Value, high: Value): Value => b.icmp(isSigned ? 'sle' : 'ule', low, high);
  const matches = range(laneCount(characters.type) / 2).map((pair) => {
    const [low, high] = [0, 1].map((end) => repeated(b, characters, 2 * pair + end));
    const isWithin = b.and(atMost(low, text.characters), atMost(text.characters, high));
    return b.and(isWithin, repeated(b, isValid, 2 * pair + 1));
  });
  return b.and(
    matches.reduce((any, next) => b.or(any, next)),
    text.isValid,
  );
};

/** Places past the end of both are equal. */
const equalEach: Comparison = (b, pattern, text) =>
  b.select(
    pattern.isValid,
    b.and(text.isValid, b.icmp('eq', pattern.characters, text.characters)),
    b.not(text.isValid),
  );

/** A match may run off the end of the register, but not off the end of the text. */
const equalOrdered: Comparison = (b, { characters, isValid }, text) => {
  const lanes = laneCount(characters.type);
  const mismatches = range(lanes).map((offset) => {
    const isEqual = b.and(text.isValid, b.icmp('eq', text.characters, repeated(b, characters, offset)));
    const differs = b.and(b.not(isEqual), repeated(b, isValid, offset));
    return pick(b, differs, zero(differs.type), lanes, (lane) => lane + offset);
  });
  return b.not(mismatches.reduce((any, next) => b.or(any, next)));
};

const comparisons = [equalAny, inRanges, equalEach, equalOrdered];

/** `answer` is how the name ends: `m` for the mask, `i` for the index, or `i` and the letter of a flag. */
function compareStrings(answer: string): PortableForm {
  return (b, { type, args }) => {
    const control = immediateOf(args);
    const [first, firstLength, second, secondLength] = args.length > 3 ? args : [args[0], undefined, args[1]];
    const pattern = textOf(b, first as Value, firstLength, isSet(control, 0));
    const text = textOf(b, second as Value, secondLength, isSet(control, 0));
    const lanes = laneCount(text.characters.type);
    const flag = (holds: Value): Value => b.cast('zext', holds, type);
    if (answer === 'is' || answer === 'iz')
      return flag(b.icmp('ult', (answer === 'is' ? pattern : text).length, lanes));

    const matches = comparisons[(control >> 2) & 3](b, pattern, text, isSet(control, 1));
    const negated = isSet(control, 5) ? text.isValid : intOrSplat(vectorType(i1, lanes), 1);
    const mask = isSet(control, 4) ? b.xor(matches, negated) : matches;
    const isAlternate = isSet(control, 6);
    if (answer === 'm' && isAlternate) return b.cast('bitcast', b.cast('sext', mask, text.characters.type), type);
    const bits = bitsOf(b, mask);
    if (answer === 'm') return b.cast('bitcast', b.insertElement(zero(vectorType(i32, 4)), bits, 0), type);
    if (answer === 'io') return b.and(bits, 1);
    if (answer === 'ic') return flag(b.icmp('ne', bits, 0));
    if (answer === 'ia') return flag(b.and(b.icmp('eq', bits, 0), b.icmp('eq', text.length, lanes)));
    if (!isAlternate) return firstSet(b, bits, lanes);
    const last = b.xor(b.intrinsic('ctlz', i32, [bits, booleanConstant(false)]), 31);
    return b.intrinsic('umin', i32, [last, intConstant(i32, lanes)]);
  };
}

export const strings = (): Intrinsic[] =>
  Object.entries({ istr: 'T T', estr: 'T i32 T i32' }).flatMap(([ending, parameters]) =>
    ['m', 'i', 'ia', 'ic', 'io', 'is', 'iz'].flatMap((answer) =>
      records(`x86.sse42.pcmp${ending}${answer}128`, {
        signature: `${answer === 'm' ? 'T' : 'i32'} ${parameters} i8: v16i8`,
        portable: compareStrings(answer),
      }),
    ),
  );
