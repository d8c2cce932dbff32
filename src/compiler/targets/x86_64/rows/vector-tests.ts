/** Vector instructions that answer in the flags: tests of bits, and SSE4.2's string compares. */
import { joinLanes, repeatLane, signedLanes, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { signBit, toSigned, wrap } from '../../../ir/arithmetic';
import { range } from '../../../ir/lists';
import { GPR, RAX, RCX, RDX, XMM, XMM0 } from '../registers';
import { family, tableOf } from './family';
import { ALL_FLAGS, CARRY, OVERFLOW, SIGN, ZERO } from './flags';
import {
  bitsOf,
  classFor,
  encoded,
  encodings,
  type Inputs,
  only128,
  onlyVex,
  type VectorFamily,
} from './vector-family';

/** It looks at the top bit of each `laneBits`. */
function testing(name: string, what: string, laneBits: number): VectorFamily {
  return family(laneBits === 1 ? encodings : onlyVex, (encoding) => {
    const bits = bitsOf(encoding);
    const tested = repeatLane(signBit(laneBits), laneBits, bits / laneBits);
    return {
      ...encoded(encoding, `${name} {b}, {a}`),
      operands: { a: use(classFor(encoding)), b: use(classFor(encoding)) },
      memoryBytes: bits / 8,
      memoryAlign: encoding === 'sse' ? 16 : 1,
      doc: `Sets the zero flag if the operands have no ${what} in common, and the carry flag if the second operand has every one that the first has.`,
      lanes: 'independent',
      flags: 'writes',
      definedFlags: ALL_FLAGS,
      run({ a, b }, cpu) {
        cpu.flags = (a & b & tested ? 0 : ZERO) | (~a & b & tested ? 0 : CARRY);
      },
    };
  });
}

export const ptest = testing('ptest', 'set bit', 1);
export const vtest = { ps: testing('testps', 'sign bit', 32), pd: testing('testpd', 'sign bit', 64) };

/** The characters before the end of a string. */
function charactersOf(register: bigint, given: bigint | undefined, control: number): bigint[] {
  const bits = control & 1 ? 16 : 8;
  const all = (control & 2 ? signedLanes : splitLanes)(register, bits, 128 / bits);
  const length = given === undefined ? all.indexOf(0n) : Math.abs(Number(toSigned(32, given)));
  return length < 0 ? all : all.slice(0, length);
}

/** Whether place `at` of the text matches, for each of the four comparisons. */
const matchers: readonly ((pattern: bigint[], text: bigint[], at: number, lanes: number) => boolean)[] = [
  (pattern, text, at) => pattern.includes(text[at]),
  (pattern, text, at) =>
    pattern.some((high, place) => place % 2 === 1 && pattern[place - 1] <= text[at] && text[at] <= high),
  (pattern, text, at) => pattern[at] === text[at],
  (pattern, text, at, lanes) => pattern.every((wanted, offset) => at + offset >= lanes || text[at + offset] === wanted),
];

function compareStrings({ a, b, i, aLength, bLength }: Inputs): { matches: boolean[]; flags: number } {
  const control = Number(i);
  const lanes = control & 1 ? 8 : 16;
  const [pattern, text] = [charactersOf(a, aLength, control), charactersOf(b, bLength, control)];
  const isNegated = (at: number): boolean => (control & 16) !== 0 && (!(control & 32) || at < text.length);
  const matches = range(lanes).map((at) => matchers[(control >> 2) & 3](pattern, text, at, lanes) !== isNegated(at));
  const ends = (text.length < lanes ? ZERO : 0) | (pattern.length < lanes ? SIGN : 0);
  return { matches, flags: ends | (matches.includes(true) ? CARRY : 0) | (matches[0] ? OVERFLOW : 0) };
}

function indexOf(matches: readonly boolean[], isLast: boolean): bigint {
  const index = isLast ? matches.lastIndexOf(true) : matches.indexOf(true);
  return BigInt(index < 0 ? matches.length : index);
}

function maskOf(matches: readonly boolean[], isWide: boolean): bigint {
  const bits = isWide ? 128 / matches.length : 1;
  return joinLanes(
    matches.map((isMatch) => wrap(bits, -BigInt(isMatch))),
    bits,
  );
}

/** By how the strings end, implicitly or explicitly, and then by whether it gives an index or a mask. */
export const pcmpstr = tableOf(['i', 'e'], (ending) =>
  tableOf(['i', 'm'], (answer) =>
    family(only128, (encoding) => ({
      ...encoded(encoding, `pcmp${ending}str${answer} \${i}, {b}, {a}`),
      operands: {
        d: answer === 'i' ? def(GPR[4], { fixed: RCX }) : def(XMM, { fixed: XMM0 }),
        a: use(XMM),
        ...(ending === 'e' && { aLength: use(GPR[4], { fixed: RAX }) }),
        b: use(XMM),
        ...(ending === 'e' && { bLength: use(GPR[4], { fixed: RDX }) }),
        i: immediate([0x00, 0x41, 0x14, 0x46, 0x37, 0x18, 0x79, 0x0c, 0x4d]),
      },
      memoryBytes: 16,
      doc: `Compares two strings ${ending === 'i' ? 'that end at a zero' : 'whose lengths are in %eax and %edx'}, as the immediate says, and gives ${answer === 'i' ? 'the index of a match in %ecx' : 'a mask of the matches in %xmm0'}.`,
      lanes: 'sensitive',
      flags: 'writes',
      definedFlags: CARRY | ZERO | SIGN | OVERFLOW,
      run(inputs, cpu) {
        const { matches, flags } = compareStrings(inputs);
        cpu.flags = flags;
        return (answer === 'i' ? indexOf : maskOf)(matches, (inputs.i & 64n) !== 0n);
      },
    })),
  ),
);
