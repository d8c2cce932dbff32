/** Random signatures. A type is a leaf, `{ text, bits }`, or an aggregate, `{ text, members }`. */
import type { Random } from '../support/random';
import { is32Bit } from '../support/toolchain';

const floatBits = { half: 16, bfloat: 16, float: 32, double: 64, ptr: 64, x86_fp80: 80, fp128: 128, ppc_fp128: 128 };
const longDoubles = {
  x86_64: 'x86_fp80',
  aarch64: 'fp128',
  ppc64le: 'ppc_fp128',
  riscv64: 'fp128',
  wasm32: 'fp128',
  i686: 'x86_fp80',
  armv7: 'double',
};
export const wordOf = (target) => (is32Bit(target) ? 'i32' : 'i64');
const scalar = (text) => ({ text, bits: floatBits[text] ?? Number(text.slice(1)) });
const vector = (lanes, lane) => ({ text: `<${lanes} x ${lane}>`, bits: lanes * scalar(lane).bits });
const array = (length, member) => ({ text: `[${length} x ${member.text}]`, members: new Array(length).fill(member) });
const struct = (members) => ({ text: `{ ${members.map(({ text }) => text).join(', ')} }`, members });

const everyday = ['i32', 'i64', 'i64', 'ptr', 'float', 'double'];
const unusual = [
  'i1',
  'i8',
  'i16',
  'i24',
  'i40',
  'i65',
  'i100',
  'i128',
  'i128',
  'i128',
  'i192',
  'i256',
  'half',
  'bfloat',
];
const plainLanes = ['i8', 'i16', 'i32', 'i64', 'float', 'double'];
const oddLanes = ['i1', 'i4', 'i7', 'i12', 'i24', 'i33', 'i48', 'i100', 'i128', 'i128', 'half', 'bfloat', 'ptr'];

const wideFloat = (random: Random, machine) => scalar(random.pick(['fp128', longDoubles[machine]]));

function leaf(random: Random, machine) {
  const whole = (bits) => {
    const lane = random.pick(plainLanes);
    return vector(bits / scalar(lane).bits, lane);
  };
  return random.weighted([
    [8, () => scalar(random.pick(everyday))],
    [4, () => scalar(random.pick(unusual))],
    [2, () => wideFloat(random, machine)],
    [3, () => whole(random.pick([64, 128, 128, 256]))],
    [1, () => vector(random.pick([1, 2, 3, 4, 5, 8, 16]), random.pick(plainLanes))],
    [2, () => vector(random.pick([1, 1, 2, 2, 3, 4, 4, 8, 16]), random.pick(oddLanes))],
  ])();
}

/** The sweep runs at a `vscale` of 1. */
function scalable(random: Random) {
  const [lanes, lane] = random.pick([
    [4, 'i32'],
    [2, 'double'],
    [16, 'i8'],
    [2, 'i32'],
    [4, 'i64'],
    [16, 'i1'],
  ]);
  return { text: `<vscale x ${lanes} x ${lane}>`, bits: lanes * scalar(lane).bits };
}

function valueType(random: Random, machine, depth = 0) {
  if (depth > 1 || random.chance(depth === 0 ? 0.7 : 0.85)) return leaf(random, machine);
  if (random.chance(0.5)) return array(random.pick([1, 2, 2, 3, 4, 5, 8]), valueType(random, machine, depth + 1));
  return struct(Array.from({ length: random.int(1, 5) }, () => valueType(random, machine, depth + 1)));
}

function extended(random: Random, type) {
  const isNarrow = /^i\d+$/.test(type.text) && type.bits % 64 !== 0;
  return { type, extension: isNarrow && random.chance(0.6) ? random.pick(['signext', 'zeroext']) : undefined };
}

const copy = (copied, text, align) => ({ type: scalar('ptr'), copied, attributes: `byval(${text}) ${align}` });

function randomCopy(random: Random) {
  const bytes = random.pick([1, 4, 8, 12, 16, 24, 68, 80, 300]);
  const [size, text] = random.weighted([
    [6, [bytes, `{ [${bytes} x i8] }`]],
    [1, [bytes, `[${bytes} x i8]`]],
    [1, [32, random.pick(['{ i128, i128 }', '{ <4 x i32>, [2 x i64] }'])]],
  ]);
  return copy(size, text, random.pick(['', 'align 1', 'align 8', 'align 8', 'align 16', 'align 32']));
}

function parameter(random: Random, favourite, machine) {
  if (random.chance(0.35)) return { type: favourite };
  if (random.chance(0.07)) return randomCopy(random);
  const type = valueType(random, machine);
  if (machine === 'aarch64' && type.text[0] === '[' && random.chance(0.3))
    return { type, attributes: `alignstack(${random.pick([8, 16])})` };
  return extended(random, type);
}

/** C types for a `...`, as clang passes them. `reader` names the function of helpers.c that takes one. */
function unnamedTypes(machine) {
  const common = [
    { reader: 'int', type: scalar('i32') },
    { reader: 'long', type: scalar('i64') },
    { reader: 'double', type: scalar('double') },
    { reader: 'long_double', type: scalar(longDoubles[machine]) },
    { reader: 'wide', type: scalar('i128') },
    { reader: 'words', type: vector(4, 'i32') },
  ];
  const aggregates = [
    { reader: 'pair', type: array(2, scalar('i64')) },
    { reader: 'floats', type: array(3, scalar('float')), attributes: machine === 'aarch64' ? 'alignstack(8)' : '' },
  ];
  const own = {
    x86_64: [{ reader: 'large', ...copy(40, '{ [5 x i64] }', 'align 8') }],
    aarch64: [...aggregates, { reader: 'two_floats', type: vector(2, 'float') }],
    ppc64le: [...aggregates, { reader: 'large', type: array(5, scalar('i64')) }],
    riscv64: [aggregates[0]],
  };
  if (wordOf(machine) === 'i32') return common.filter(({ reader }) => reader !== 'wide');
  // There clang passes a vector as an integer.
  return common.filter(({ reader }) => machine !== 'riscv64' || reader !== 'words').concat(own[machine]);
}

export function randomSignature(random: Random, target: string) {
  floatBits.ptr = Number(wordOf(target).slice(1));
  const [machine] = target.split('-');
  const convention = random.weighted([
    [6, 'ccc'],
    [2, 'fastcc'],
    // LLVM has none on Arm and RISC-V.
    [/aarch64|riscv|armv7/.test(machine) ? 0 : 2, 'coldcc'],
  ]);
  // Many of one kind use its registers up.
  const favourite = random.pick([
    scalar('i64'),
    scalar('i64'),
    scalar('double'),
    scalar('float'),
    vector(4, 'i32'),
    wideFloat(random, machine),
  ]);
  const named = Array.from({ length: random.int(1, random.pick([4, 12, 24])) }, () =>
    parameter(random, favourite, machine),
  );
  const isVariadic = convention === 'ccc' && random.chance(0.3);
  const unnamed = Array.from({ length: isVariadic ? random.int(1, 14) : 0 }, () => random.pick(unnamedTypes(machine)));
  if (target.endsWith('sve') && !isVariadic && random.chance(0.4)) {
    for (let count = random.int(1, 3); count > 0; count--)
      named.splice(random.int(0, 1), 0, { type: scalable(random) });
  }
  const floats = () =>
    struct(
      Array.from({ length: random.int(2, 6) }, () =>
        scalar(random.pick(['float', 'double', 'double', 'half', 'fp128', longDoubles[machine]])),
      ),
    );
  const result = random.weighted([
    [1, () => undefined],
    [1, () => ({ type: floats() })],
    [8, () => extended(random, valueType(random, machine))],
  ])();
  if (!result && random.chance(0.6)) named.unshift({ type: scalar('ptr'), attributes: 'sret([4 x i64])' });
  return {
    convention,
    named,
    unnamed,
    result,
    /** Whether both sides fill the registers with other values. */
    isCrowded: convention === 'coldcc' || random.chance(0.15),
    /** Whether the call goes through a function that only hands it on. */
    isRelayed: !isVariadic && random.chance(0.2),
    usesVaArg: random.chance(0.5),
  };
}
