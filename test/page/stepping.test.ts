import { expect, test } from 'vitest';
import { CompilerService } from '../../src/worker/service';
import { increment } from '../exec/support';

function open(source, stage, settings = {}, filling = {}) {
  const service = new CompilerService();
  service.load(source);
  const subject = { function: [...source.matchAll(/^define .*?@(\w+)/gm)].at(-1)[1], settings };
  const request = { stage, filling: { count: 5, style: 'ordered', vscale: 1, ...filling } };
  const ask = (moment, { element = 'auto', format = 'signed', ...change } = {}) =>
    service.step(subject, { ...request, ...change }, moment, { element, format });
  const at = (text, change) => {
    const { listing, visits, steps } = ask(Number.MAX_SAFE_INTEGER, change).view;
    const step = visits.find((visit, line) => visit && listing[line].text.includes(text));
    expect(step, `${text} among ${steps} steps`).toBeDefined();
    return ask(step, change).view;
  };
  return { service, subject, ask, at };
}

const texts = ({ cells }) => cells.map(({ text }) => text).join(' ');
const copies = ({ wires }) =>
  wires
    .filter(({ isCopy }) => isCopy)
    .sort((a, b) => a.to - b.to)
    .map(({ input, from }) => `${'abc'[input]}${from}`)
    .join(' ');

test('buffers are as long as the function needs, with lanes that differ', () => {
  const { inputs } = open(increment(), 'input').ask(1);
  expect(inputs.args.map(({ lanes }) => lanes[0])).toEqual(['&%d', '&%a', '5']);
  expect(inputs.buffers.map(({ lanes }) => lanes.join(' '))).toEqual(['1 2 3 4 5', '101 102 103 104 105']);
});

test('a lane that is no number is refused by name, and a short buffer stops the run at its load', () => {
  const { ask } = open(increment(), 'input');
  const { inputs } = ask(1);
  const withCount = (text) => ({
    inputs: { ...inputs, args: inputs.args.with(2, { ...inputs.args[2], lanes: [text] }) },
  });
  expect(ask(1, withCount('five')).problem).toBe('Lane 0 of %n is "five", which is no i64.');
  expect(ask(1000, withCount('6')).view).toMatchObject({
    ending: { kind: 'undefined' },
    current: { text: expect.stringContaining('load') },
  });
});

test('a step marks what it changed, and a step back undoes it', () => {
  const { ask, at } = open(increment(), 'input');
  const { step, memory } = at('store');
  expect(texts(memory[0])).toBe('102 2 3 4 5');
  expect(memory[0].cells.map(({ mark }) => mark)).toEqual(['changed', undefined, undefined, undefined, undefined]);
  const before = ask(step - 1).view;
  expect(texts(before.memory[0])).toBe('1 2 3 4 5');
  expect(before.registers.filter(({ cells }) => cells[0].mark).map(({ name }) => name)).toEqual(['%to']);
  expect(texts(ask(step, { element: 'i8', format: 'hex' }).view.memory[1])).toMatch(/^65 00 00 00 66 /);
});

test('lxvd2x exchanges the halves, and xxswapd puts them and their colours back', () => {
  const source = 'define <4 x i32> @f(ptr %p) {\n%v = load <4 x i32>, ptr %p, align 4\nret <4 x i32> %v\n}';
  const { at } = open(source, 'assembly', { target: 'ppc64le-pwr8' });
  const [load, swap] = [at('lxvd2x').current, at('xxswapd').current];
  expect([texts(load.outputs[0]), copies(load)]).toEqual(['3 4 1 2', 'a2 a3 a0 a1']);
  expect([texts(swap.outputs[0]), copies(swap)]).toEqual(['1 2 3 4', 'a2 a3 a0 a1']);
  expect(swap.outputs[0].cells.map(({ hue }) => hue)).toEqual(load.inputs[0].cells.map(({ hue }) => hue));
});

test('a select takes each lane from the side that its mask now picks', () => {
  const source = `define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {
    %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %a, <2 x i8> %b
    ret <2 x i8> %r
  }`;
  expect(copies(open(source, 'input').at('select').current)).toBe('b0 c1');
});

test.each([
  ['ppc64le-pwr8', 'xvmulsp'],
  ['aarch64-neon', 'fmul'],
  ['x86_64-sse4', 'mulps'],
])('registers take the type of what is computed in them on %s', (target, multiply) => {
  const source = `define <4 x float> @f(<4 x i32> %a) {
    %x = sitofp <4 x i32> %a to <4 x float>
    %r = fmul <4 x float> %x, %x
    ret <4 x float> %r
  }`;
  expect(texts(open(source, 'assembly', { target }).at(multiply).current.outputs[0])).toBe('1.0 4.0 9.0 16.0');
});

test.each([
  ['vectorize', 'masked.load'],
  ['assembly', 'ld1w'],
])('lanes past the end of a predicated loop are inactive in %s', (stage, load) => {
  const { at } = open(increment('noalias'), stage, { target: 'aarch64-sve' }, { vscale: 2 });
  const [{ cells }] = at(load).current.outputs;
  expect(cells.flatMap(({ isInactive }, lane) => (isInactive ? [lane] : []))).toEqual([5, 6, 7]);
});

test('a loop that never ends stops at the step limit', () => {
  const { view } = open('define void @f() {\nbr label %l\nl:\nbr label %l\n}', 'input').ask(1);
  expect(view.ending).toMatchObject({ kind: 'limit' });
});

test('a counterexample opens at the store of the wrong lane', () => {
  const settings = { target: 'x86_64-sse4', options: { 'vectorize.ignore-overlap': true } };
  const { service, subject, ask } = open(increment(), 'vectorize', settings);
  const { key, counterexample } = service.check(subject).find(({ verdict }) => verdict === 'differs');
  expect(key).toBe('vectorize');
  const { current } = ask('difference', { inputs: counterexample.inputs }).view;
  expect(current.text).toMatch(/^store </);
  expect(current.outputs[0].cells.find(({ expected }) => expected)).toMatchObject({
    text: counterexample.actual,
    expected: counterexample.expected,
  });
});

const ending = ({ ask }, change = {}) => ask(Number.MAX_SAFE_INTEGER, { format: 'auto', ...change });

test.each([
  ['zext', '200'],
  ['sext', '-56'],
])('a byte that is read with %s is shown as %s', (cast, text) => {
  const run = open(
    `define i32 @f(ptr %p) {\n  %x = load i8, ptr %p\n  %y = ${cast} i8 %x to i32\n  ret i32 %y\n}\n`,
    'input',
  );
  const { inputs } = run.ask(1);
  const { view } = ending(run, { inputs: { ...inputs, buffers: [{ ...inputs.buffers[0], lanes: ['0xc8'] }] } });
  expect(texts(view.memory[0])).toBe(text);
});

test('typed inputs follow a renamed parameter, and one that no longer fits is made up', () => {
  const source = (p, type) =>
    `define ${type} @f(ptr %${p}, ${type} %k) {\n  store ${type} %k, ptr %${p}\n  ret ${type} %k\n}\n`;
  const { inputs: made } = open(source('p', 'i32'), 'input').ask(1);
  const inputs = {
    ...made,
    args: made.args.with(1, { ...made.args[1], lanes: ['70000'] }),
    buffers: [{ ...made.buffers[0], lanes: ['8', '9'] }],
  };
  expect(open(source('p', 'i32'), 'input').ask(1, { inputs }).isRefitted).toBe(false);
  expect(open(source('q', 'i16'), 'input').ask(1, { inputs })).toMatchObject({
    isRefitted: true,
    inputs: {
      args: [{ lanes: ['&%q'] }, { lanes: made.args[1].lanes }],
      buffers: [{ name: '%q', type: 'i16', lanes: ['8', '9'] }],
    },
  });
});

test.each(['input', 'assembly'])('the fields of a global structure are inputs at %s', (stage) => {
  const source = `@s = global { i8, float } zeroinitializer
define float @f() {
  %x = load float, ptr getelementptr (i8, ptr @s, i64 4)
  ret float %x
}`;
  const run = open(source, stage);
  const { inputs, globals } = run.ask(1);
  expect(globals).toEqual([{ name: '@s', type: '{ i8, float }', lanes: ['1', '2.0'] }]);
  const typed = { ...inputs, globals: [{ ...globals[0], lanes: ['1', '-4'] }] };
  expect(ending(run, { inputs: typed }).view.ending).toMatchObject({ text: 'It returns -4.0.', difference: undefined });
});

test.each(['ppc64le-pwr8', 'aarch64-neon', 'x86_64-sse4'])('no register shows noise on %s', (target) => {
  const source = `declare void @g()
define i32 @f(i32 %x, <2 x i32> %v) {
  call void @g()
  %y = extractelement <2 x i32> %v, i32 1
  %z = add i32 %x, %y
  ret i32 %z
}`;
  const { ask } = open(source, 'assembly', { target });
  for (let step = 1; step <= ask(1).view.steps; step++) {
    expect(ask(step, { format: 'hex' }).view.registers.map(texts).join()).not.toContain('a5c3e1');
  }
});
