/** The solver's meaning of each operation is the interpreter's: both are given the same values, and must agree. */
import { beforeAll, expect, test } from 'vitest';
import { Pair } from '../../src/compiler/compare';
import { flatten } from '../../src/compiler/exec/data';
import { startInterpreter } from '../../src/compiler/exec/ir/wary-interpreter';
import { World } from '../../src/compiler/exec/world';
import { floatFromNumber, floatIsNaN } from '../../src/compiler/ir/arithmetic';
import { allIntrinsics, machineOf } from '../../src/compiler/ir/intrinsics';
import { castOpcodes, floatPredicates, intBinaryOpcodes, intPredicates } from '../../src/compiler/ir/opcodes';
import { fuses } from '../../src/compiler/prove/lanes';
import { runOriginal } from '../../src/compiler/prove/refinement';
import { writeScript } from '../../src/compiler/prove/smt';
import { any, constant, forgetTerms, make, termsIn } from '../../src/compiler/prove/terms';
import { load } from '../exec/support';
import { RandomBranches } from '../simplify/random-branches';
import { RandomFunction } from '../simplify/random-functions';
import { Random } from '../support/random';
import { solver } from './support';

/** `ROUNDS=20` searches further. */
const ROUNDS = Number(process.env.ROUNDS ?? 1);

beforeAll(() => void solver('(reset)'));

/** The terms with values for their variables, and otherwise as they are, so that it is the solver that works them out. */
function pinned(roots, values) {
  const done = new Map();
  for (const term of termsIn(roots)) {
    const args = term.args.map((arg) => done.get(arg));
    const isLeaf = /variable|constant|initial/.test(term.op);
    done.set(
      term,
      isLeaf
        ? constant(term.width, term.op === 'constant' ? term.value : (values.get(term) ?? 0n))
        : make(term.op, term.width, args, term),
    );
  }
  return roots.map((root) => done.get(root));
}

function expectAgreement(source, random, samples) {
  const { fn, plan } = load(source);
  const pair = new Pair(fn, fn, plan.target);
  const program = pair.program(fn, true);
  const { shapes } = program.image;
  forgetTerms();
  const { side, args, result } = runOriginal(pair, { counts: new Map(), trips: 2, mostTrips: 300, checkTime() {} });
  const outputs = [
    any(side.cuts),
    any(side.faults),
    any(side.exits),
    ...result.flatMap(({ bits, poison }) => [bits, poison]),
  ];
  const laneOf = ({ kind, text, bits }) => {
    if (random.chance(0.03)) return undefined;
    if (random.chance(0.3)) return random.bits(bits);
    if (kind === 'int') return random.extremeInt(bits);
    return floatFromNumber(text, random.chance(0.2) ? random.pick([NaN, Infinity, -Infinity]) : random.awkwardNumber());
  };
  const inputs = Array.from({ length: samples }, () => fn.args.map(({ type }) => shapes.build(type, laneOf)));
  const wanted = inputs.flatMap((given) => {
    const lanes = flatten(given);
    const values = args.flat().flatMap(({ bits, poison }, lane) => [
      [bits, lanes[lane] ?? 0n],
      [poison, BigInt(lanes[lane] === undefined)],
    ]);
    return pinned(outputs, new Map([...values.filter(([term]) => term.op === 'variable'), [fuses(), 1n]]));
  });
  const { question, values } = writeScript([], wanted, false);
  const answer = solver(
    `(push)${question}\n${values.replace(/\(eval (.*) :completion true\)/g, '(simplify $1)')}(pop)`,
  );
  const numbers = answer
    .replace(/\n\s+/g, ' ')
    .trim()
    .split('\n')
    .map((line) => (line[0] === '#' ? BigInt(`0${line.slice(1)}`) : line));
  const types = shapes.scalarTypes(fn.signature.result);
  for (const given of inputs) {
    const [isCut, isUndefined, exits, ...lanes] = numbers.splice(0, outputs.length);
    if (isCut) continue;
    const world = new World(program.image, { stepLimit: 1e5, isStrict: true });
    const stop = startInterpreter(program, world, fn.name, given).finish();
    const context = `${source}\non ${flatten(given).map((lane) => lane?.toString(16) ?? 'poison')}`;
    // A strict run takes what is frozen or undef for poison, and the encoding for any value.
    const hasChoice = side.choices.size > 0;
    if (stop.kind === 'undefined' && hasChoice) continue;
    expect(isUndefined ? 'undefined' : exits ? 'exited' : 'returned', context).toBe(stop.kind);
    for (const [lane, bits] of (stop.kind === 'returned' ? flatten(stop.value) : []).entries()) {
      const plain = (value) =>
        types[lane].kind === 'float' && typeof value === 'bigint' && floatIsNaN(types[lane].text, value)
          ? 'nan'
          : value;
      if (bits !== undefined || !hasChoice)
        expect(plain(lanes[2 * lane + 1] ? undefined : lanes[2 * lane]), context).toBe(plain(bits));
    }
  }
}

const INTS = ['i1', 'i8', 'i13', 'i32', 'i64'];
const FLOATS = ['half', 'float', 'double'];
const over = (...lists) =>
  lists.reduce((rows, list) => rows.flatMap((row) => list.map((each) => [...row, each])), [[]]);
const define = (result, parameters, body) =>
  `define ${result} @f(${parameters.map((type, index) => `${type} %${'abc'[index]}`)}) {\n${body}\nret ${result} %r\n}`;
const flagsOf = (opcode) =>
  ({
    add: ['nsw', 'nuw'],
    sub: ['nsw', 'nuw'],
    mul: ['nsw', 'nuw'],
    shl: ['nsw', 'nuw'],
    trunc: ['nsw', 'nuw'],
    or: ['disjoint'],
    zext: ['nneg'],
    uitofp: ['nneg'],
  })[opcode] ?? (/shr|div/.test(opcode) ? ['exact'] : []);
const bitsIn = (type) => ({ half: 16, float: 32, double: 64 })[type] ?? Number(type.slice(1));

function casts(opcode) {
  const [from, to] = [/^fp/, /^fp(trunc|ext)|fp$/].map((pattern) => (pattern.test(opcode) ? FLOATS : INTS));
  const suits = ([a, b]) =>
    /trunc/.test(opcode) ? bitsIn(a) > bitsIn(b) : !/ext/.test(opcode) || bitsIn(a) < bitsIn(b);
  return over(from, to, ['', ...flagsOf(opcode)])
    .filter(suits)
    .map(([a, b, flag]) => define(b, [a], `%r = ${opcode} ${flag} ${a} %a to ${b}`));
}

function call(name, result, parameters, flags = '', literal = '') {
  const args = [...parameters.map((type, index) => `${type} %${'abc'[index]}`), ...(literal ? [literal] : [])];
  const declared = `declare ${result} @llvm.${name}(${args.map((arg) => arg.replace(/ \S+$/, ''))})\n`;
  return declared + define(result, parameters, `%r = call ${flags} ${result} @llvm.${name}(${args})`);
}

const suffixOf = (type) => (type[0] === 'i' ? type : `f${bitsIn(type)}`);

/** Each intrinsic that takes and gives lanes of one type. */
function callsOf({ name, signature: { slots }, onIntegers, onFloats, reduces, overflow }) {
  if (overflow) return INTS.map((type) => call(`${name}.${type}`, `{ ${type}, i1 }`, [type, type]));
  const types = onFloats || /reduce\.f/.test(name) ? FLOATS : name === 'bswap' ? ['i16', 'i64'] : INTS;
  if (reduces) {
    const start = (type) => (/fadd|fmul/.test(name) ? [type] : []);
    return types.map((type) => call(`${name}.v4${suffixOf(type)}`, type, [...start(type), `<4 x ${type}>`]));
  }
  const arity = slots.slice(1).filter((slot) => slot === 'T').length;
  if ((!onIntegers && !onFloats) || /expect|ptrmask/.test(name)) return [];
  if (name === 'is.fpclass')
    return over(types, [3, 0x90, 0x264, 0x10a]).map(([type, mask]) =>
      call(`${name}.${suffixOf(type)}`, 'i1', [type], '', `i32 ${mask}`),
    );
  if (/cmp|fpto/.test(name))
    return types.map((type) => call(`${name}.i8.${suffixOf(type)}`, 'i8', Array(/cmp/.test(name) ? 2 : 1).fill(type)));
  // The interpreter saturates these where LLVM leaves the result open.
  if (/^ll?r/.test(name)) return [];
  const literals = /^(abs|ctlz|cttz)$/.test(name) ? ['i1 true', 'i1 false'] : [''];
  return over(types, literals).map(([type, literal]) =>
    call(`${name}.${suffixOf(type)}`, type, Array(arity).fill(type), '', literal),
  );
}

const V = '<4 x i8>';
const operations = {
  ...Object.fromEntries(
    intBinaryOpcodes.map((opcode) => [
      opcode,
      over(INTS, ['', ...flagsOf(opcode)], ['%b', '1', '-1', '4']).flatMap(([type, flag, right]) =>
        type === 'i1' && right === '4' ? [] : define(type, [type, type], `%r = ${opcode} ${flag} ${type} %a, ${right}`),
      ),
    ]),
  ),
  ...Object.fromEntries(
    castOpcodes.filter((opcode) => !/ptr(to|$)|cast/.test(opcode)).map((opcode) => [opcode, casts(opcode)]),
  ),
  icmp: over(intPredicates, ['i1', 'i32'], ['', 'samesign']).map(([predicate, type, flag]) =>
    define('i1', [type, type], `%r = icmp ${flag} ${predicate} ${type} %a, %b`),
  ),
  fcmp: over(floatPredicates, ['', 'nnan ninf']).map(([predicate, flags]) =>
    define('i1', ['float', 'float'], `%r = fcmp ${flags} ${predicate} float %a, %b`),
  ),
  floats: over(['fadd', 'fsub', 'fmul', 'fdiv'], FLOATS, ['', 'nnan', 'ninf']).map(([opcode, type, flags]) =>
    define(type, [type, type], `%r = ${opcode} ${flags} ${type} %a, %b`),
  ),
  others: [
    define('float', ['float'], '%r = fneg float %a'),
    define('float', ['float'], '%s = fadd float %a, -0.0\n%r = fmul float 1.0, %s'),
    define(V, ['<4 x i1>', V, V], `%r = select <4 x i1> %a, ${V} %b, ${V} %c`),
    define('float', ['i1', 'float', 'float'], '%r = select nnan i1 %a, float %b, float %c'),
    define(V, [V], `%r = freeze ${V} %a`),
    define('<2 x i16>', [V], `%r = bitcast ${V} %a to <2 x i16>`),
    define('<8 x i4>', ['float'], '%r = bitcast float %a to <8 x i4>'),
    define('i8', [V, 'i3'], `%r = extractelement ${V} %a, i3 %b`),
    define(V, [V, 'i8', 'i3'], `%r = insertelement ${V} %a, i8 %b, i3 %c`),
    define(V, [V, V], `%r = shufflevector ${V} %a, ${V} %b, <4 x i32> <i32 7, i32 poison, i32 0, i32 2>`),
    define(
      'i8',
      ['{ i8, i16 }', 'i8'],
      '%s = insertvalue { i8, i16 } %a, i8 %b, 0\n%r = extractvalue { i8, i16 } %s, 0',
    ),
    define('i64', ['i32'], '%w = zext i32 %a to i64\n%p = mul i64 %w, 3435973837\n%r = lshr i64 %p, 35'),
    define('i32', ['i16'], '%w = zext i16 %a to i32\n%p = mul i32 %w, 6554\n%r = lshr i32 %p, 16'),
    define(
      'i16',
      ['i64', 'i8', 'i4'],
      '%m = alloca i64\nstore i64 %a, ptr %m\n%p = getelementptr inbounds i8, ptr %m, i4 %c\nstore i8 %b, ptr %p\n%q = getelementptr i8, ptr %m, i64 3\n%r = load i16, ptr %q, align 1',
    ),
  ],
  ...Object.fromEntries(
    allIntrinsics().flatMap((record) =>
      machineOf(record) || callsOf(record).length === 0 ? [] : [[`llvm.${record.name}`, callsOf(record)]],
    ),
  ),
};

test.each(Object.keys(operations))('%s', (name) => {
  const random = new Random(1);
  for (const source of operations[name]) expectAgreement(source, random, 12 * ROUNDS);
});

test.each([
  ['functions', RandomFunction, 80],
  ['branches', RandomBranches, 8],
])('the normal forms keep the meaning of random %s', (_, Generator, count) => {
  for (let seed = 0; seed < count * ROUNDS; seed++) {
    const random = new Random(seed);
    expectAgreement(new Generator(random).text(), random, 10);
  }
});

/** Arithmetic in the manner of C, which widens, works and narrows, so that the bounds of terms come into play. */
test('the normal forms keep the meaning of mixed widths', () => {
  for (let seed = 0; seed < 300 * ROUNDS; seed++) {
    const random = new Random(seed);
    const values = [
      ['%a', 8],
      ['%b', 8],
      ['%c', 16],
    ];
    const lines = [];
    const emit = (width, text) => {
      lines.push(`%v${lines.length} = ${text}`);
      values.push([`%v${lines.length - 1}`, width]);
      return values.at(-1)[0];
    };
    const operand = (width) => {
      const [name, own] = random.pick(values.slice(-7));
      return own === width
        ? name
        : emit(width, `${own > width ? 'trunc' : random.pick(['zext', 'sext'])} i${own} ${name} to i${width}`);
    };
    for (let step = 0; step < 7; step++) {
      const width = random.pick([8, 16, 16, 32, 32]);
      const [left, right] = [
        operand(width),
        random.chance(0.5) ? operand(width) : `${random.pick([1, 2, 3, 7, -1, -3, 127, 85])}`,
      ];
      const opcode = random.pick(['add', 'add', 'sub', 'mul', 'select', 'select', 'icmp', ...intBinaryOpcodes]);
      if (opcode !== 'select' && opcode !== 'icmp') {
        const second = /sh|div|rem/.test(opcode) ? random.int(1, 7) : right;
        emit(width, `${opcode} ${random.chance(0.15) ? (flagsOf(opcode)[0] ?? '') : ''} i${width} ${left}, ${second}`);
        continue;
      }
      const condition = emit(1, `icmp ${random.pick(intPredicates)} i${width} ${left}, ${right}`);
      const [on, off] = random.shuffled([left, random.chance(0.6) ? right : operand(width)]);
      if (opcode === 'select') emit(width, `select i1 ${condition}, i${width} ${on}, i${width} ${off}`);
    }
    const last = operand(32);
    expectAgreement(define('i32', ['i8', 'i8', 'i16'], `${lines.join('\n')}\n%r = add i32 ${last}, 0`), random, 10);
  }
});
