/** Seeded functions whose vectors mix lane-wise arithmetic, shuffles, scalars, phis and calls. None has undefined results. */

import { Random } from '../support/random';

const WORDS = '<4 x i32>';
const shapes = [
  { lanes: 16, element: 'i8' },
  { lanes: 8, element: 'i16' },
  { lanes: 4, element: 'i32' },
  { lanes: 2, element: 'i64' },
].map((shape) => ({ ...shape, type: `<${shape.lanes} x ${shape.element}>` }));

export const webHelpers = `
define ${WORDS} @twist(${WORDS} %x) {
  %y = mul ${WORDS} %x, <i32 3, i32 5, i32 7, i32 11>
  ret ${WORDS} %y
}
`;

class WebWriter {
  lines = [];
  values = [];
  block = 'entry';
  names = 0;

  constructor(seed) {
    this.random = new Random(seed);
  }

  below = (limit) => this.random.int(0, limit - 1);
  pick = (list) => this.random.pick(list);
  value = () => this.pick(this.values.slice(-4));
  as = (type, value = this.value()) => this.emit(`bitcast ${WORDS} ${value} to ${type}`);
  keep = (type, value) => this.values.push(this.emit(`bitcast ${type} ${value} to ${WORDS}`));
  place = (buffer) => this.emit(`getelementptr ${WORDS}, ptr ${buffer}, i64 ${this.below(40)}`);
  align = () => this.pick([4, 4, 4, 16]);

  emit(text) {
    this.lines.push(`  %v${++this.names} = ${text}`);
    return `%v${this.names}`;
  }

  start(block) {
    this.lines.push(`${block}:`);
    this.block = block;
  }

  load() {
    this.values.push(this.emit(`load ${WORDS}, ptr ${this.place('%in')}, align ${this.align()}`));
  }

  store() {
    this.lines.push(`  store ${WORDS} ${this.value()}, ptr ${this.place('%out')}, align ${this.align()}`);
  }

  storeScalar(type, value) {
    this.lines.push(`  store ${type} ${value}, ptr ${this.place('%out')}, align 4`);
  }

  shuffle({ lanes, type }) {
    const [offset, odd] = [this.below(lanes), this.below(2)];
    const source = this.pick([
      () => offset,
      (lane) => lane ^ (lanes / 2),
      (lane) => lane + offset,
      (lane) => (lane + offset) % lanes,
      (lane) => (lane >> 1) + (lane & 1) * lanes + (odd * lanes) / 2,
      (lane) => 2 * lane + odd,
      () => this.below(2 * lanes),
    ]);
    const mask = Array.from({ length: lanes }, (_, lane) => `i32 ${source(lane)}`);
    this.keep(
      type,
      this.emit(
        `shufflevector ${type} ${this.as(type)}, ${type} ${this.as(type)}, <${lanes} x i32> <${mask.join(', ')}>`,
      ),
    );
  }

  step(depth) {
    const shape = this.pick(shapes);
    const { lanes, element, type } = shape;
    const lane = this.below(lanes);
    const binary = (other) =>
      this.keep(type, this.emit(`${this.pick(['add', 'sub', 'xor', 'mul'])} ${type} ${this.as(type)}, ${other}`));
    const scalar = () => this.emit(`load ${element}, ptr ${this.place('%in')}, align 4`);
    const steps = [
      () => this.load(),
      () => this.load(),
      () => this.store(),
      () => binary(this.as(type)),
      () => binary(this.as(type)),
      () => binary(this.as(type)),
      () => binary(`<${Array.from({ length: lanes }, () => `${element} ${this.below(100)}`).join(', ')}>`),
      () => binary(`splat (${element} ${this.below(100)})`),
      () => this.shuffle(shape),
      () => this.shuffle(shape),
      () => this.keep(type, this.emit(`insertelement ${type} ${this.as(type)}, ${element} ${scalar()}, i32 ${lane}`)),
      () => this.storeScalar(element, this.emit(`extractelement ${type} ${this.as(type)}, i32 ${lane}`)),
      () =>
        this.storeScalar(
          element,
          this.emit(
            `call ${element} @llvm.vector.reduce.${this.pick(['add', 'umax'])}.v${lanes}${element}(${type} ${this.as(type)})`,
          ),
        ),
      () => this.widen(),
      () => this.intrinsic(),
      () => this.intrinsic(),
      () => this.moveDouble(),
      () => this.values.push(this.pick(['%x', this.emit(`call ${WORDS} @twist(${WORDS} ${this.value()})`)])),
      ...(depth > 0 ? [() => this.loop(depth - 1), () => this.loop(depth - 1), () => this.branch(depth - 1)] : []),
    ];
    this.pick(steps)();
  }

  widen() {
    const first = this.pick([0, 4]);
    const mask = [0, 1, 2, 3].map((lane) => `i32 ${first + lane}`).join(', ');
    const half = this.emit(`shufflevector <8 x i16> ${this.as('<8 x i16>')}, <8 x i16> poison, <4 x i32> <${mask}>`);
    this.values.push(this.emit(`${this.pick(['sext', 'zext'])} <4 x i16> ${half} to ${WORDS}`));
  }

  /** One of each way to treat swapped lanes. */
  intrinsic() {
    const [bytes, halves, words, doubles] = shapes.map(({ type }) => type);
    const [name, result, ...parameters] = this.pick([
      ['vpkswss', halves, words, words],
      ['vpkpx', halves, words, words],
      ['vupkhpx', words, halves],
      ['vperm', words, words, words, bytes],
      ['vmsumshs', words, halves, halves, words],
      ['vsumsws', words, words, words],
      ['crypto.vpermxor', bytes, bytes, bytes, bytes],
      ['crypto.vcipher', doubles, doubles, doubles],
      ['crypto.vshasigmaw', words, words, 1, this.pick([3, 5, 15])],
    ]);
    const args = parameters.map((type) => (typeof type === 'number' ? `i32 ${type}` : `${type} ${this.as(type)}`));
    this.keep(result, this.emit(`call ${result} @llvm.ppc.altivec.${name}(${args.join(', ')})`));
  }

  moveDouble() {
    const type = '<2 x double>';
    const double = this.emit(
      `fneg double ${this.emit(`extractelement ${type} ${this.as(type)}, i32 ${this.below(2)}`)}`,
    );
    this.keep(type, this.emit(`insertelement ${type} ${this.as(type)}, double ${double}, i32 ${this.below(2)}`));
  }

  steps(count, depth) {
    for (let step = 0; step < count; step++) this.step(depth);
  }

  loop(depth) {
    const [name, before, first] = [`loop${++this.names}`, this.block, this.value()];
    this.lines.push(`  br label %${name}`);
    this.start(name);
    const phis = this.lines.length;
    this.values.push(`%${name}.sum`);
    this.steps(1 + this.below(4), depth);
    const sum = this.emit(`add ${WORDS} ${this.value()}, %${name}.sum`);
    const next = this.emit(`add i64 %${name}.i, 13`);
    this.lines.splice(
      phis,
      0,
      `  %${name}.i = phi i64 [ 0, %${before} ], [ ${next}, %${this.block} ]`,
      `  %${name}.sum = phi ${WORDS} [ ${first}, %${before} ], [ ${sum}, %${this.block} ]`,
    );
    this.lines.push(`  br i1 ${this.emit(`icmp ult i64 ${next}, %n`)}, label %${name}, label %${name}.exit`);
    this.start(`${name}.exit`);
    this.values.push(sum);
  }

  branch(depth) {
    const [name, before, outer, other] = [`then${++this.names}`, this.block, this.values.slice(), this.value()];
    this.lines.push(
      `  br i1 ${this.emit(`icmp ugt i64 %n, ${this.pick([5, 500])}`)}, label %${name}, label %${name}.end`,
    );
    this.start(name);
    this.steps(1 + this.below(3), depth);
    const incoming = `[ ${other}, %${before} ], [ ${this.value()}, %${this.block} ]`;
    this.lines.push(`  br label %${name}.end`);
    this.start(`${name}.end`);
    this.values = outer.concat(this.emit(`phi ${WORDS} ${incoming}`));
  }
}

export function randomWeb(seed, size) {
  const writer = new WebWriter(seed);
  writer.load();
  writer.steps(size, 2);
  writer.store();
  const result = writer.pick([writer.value(), 'zeroinitializer']);
  const header = `define ${WORDS} @web${seed}(ptr %in, ptr %out, ${WORDS} %x, i64 %n) {`;
  return [header, 'entry:', ...writer.lines, `  ret ${WORDS} ${result}`, '}\n'].join('\n');
}
