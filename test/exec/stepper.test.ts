import { expect, test } from 'vitest';
import { InputError } from '../../src/compiler/exec/inputs/inputs';
import { i8 } from '../../src/compiler/ir/types';
import { defaultInputs, openStage } from '../../src/compiler/pipeline/stepping';
import { increment, load } from './support';

function open(source, key, settings, wishes = { count: 5 }) {
  const { fn, plan } = load(source, settings);
  const inputs = defaultInputs(fn, plan, wishes);
  const stage = openStage(fn, plan, key);
  const stepper = stage.start(inputs);
  const runToText = (text) => {
    const ids = stage.lines.filter((line) => line.text.includes(text)).map(({ id }) => id);
    if (!ids.includes(stepper.view().at.id)) stepper.runTo(ids);
  };
  return { inputs, stage, stepper, runToText };
}

test('buffers are as long as the function needs, with lanes that differ', () => {
  const { inputs } = open(increment(), 'input', {});
  expect(inputs.args.map(({ lanes }) => lanes[0])).toEqual(['&%d', '&%a', '5']);
  expect(inputs.buffers).toEqual([
    { name: '%d', type: 'i32', lanes: ['1', '2', '3', '4', '5'] },
    { name: '%a', type: 'i32', lanes: ['101', '102', '103', '104', '105'] },
  ]);
});

test('a lane that is no number is refused by name', () => {
  const { inputs, stage } = open(increment(), 'input', {});
  const edited = { ...inputs, args: inputs.args.with(2, { ...inputs.args[2], lanes: ['five'] }) };
  expect(() => stage.start(edited)).toThrow(new InputError('Lane 0 of %n is "five", which is no i64'));
});

test('stepping marks what changed, and stepping back undoes it', () => {
  const { stepper, runToText } = open(increment(), 'input', {});
  runToText('store');
  const before = stepper.view();
  stepper.seek(before.step + 1);
  expect(stepper.view().memory[0]).toMatchObject({ lanes: ['102', '2', '3', '4', '5'], changed: [0], written: [0] });
  stepper.seek(before.step);
  const again = stepper.view();
  expect(again.memory[0].lanes).toEqual(before.memory[0].lanes);
  expect(again.values.filter(({ changed }) => changed.length > 0).map(({ name }) => name)).toEqual(['%to']);
  expect(stepper.view(i8).memory[1].lanes.slice(0, 5)).toEqual(['101', '0', '0', '0', '102']);
});

test('lxvd2x exchanges the halves, and xxswapd puts them back', () => {
  const source = 'define <4 x i32> @f(ptr %p) {\n%v = load <4 x i32>, ptr %p, align 4\nret <4 x i32> %v\n}';
  const { stepper, runToText } = open(source, 'assembly', { target: 'ppc64le-pwr8' });
  const exchanged = [2, 3, 0, 1].map((lane) => [[0, lane]]);
  runToText('lxvd2x');
  expect(stepper.view().flow).toMatchObject({
    inputs: [{ name: 'memory' }],
    output: { values: ['3', '4', '1', '2'] },
    sources: exchanged,
  });
  runToText('xxswapd');
  expect(stepper.view().flow).toMatchObject({ output: { values: ['1', '2', '3', '4'] }, sources: exchanged });
});

test('a select takes each lane from the side that its mask now picks', () => {
  const source =
    'define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {\n%r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %a, <2 x i8> %b\nret <2 x i8> %r\n}';
  const { sources } = open(source, 'input', {}).stepper.view().flow;
  expect(sources.map(String)).toEqual(['0,0,1,0', '0,1,2,1']);
});

test.each([
  ['vectorize', 'masked.store'],
  ['assembly', 'st1w'],
])('lanes past the end of a predicated loop are inactive in %s', (key, store) => {
  const { stepper, runToText } = open(increment('noalias'), key, { target: 'aarch64-sve' }, { count: 5, vscale: 2 });
  runToText(store);
  expect(stepper.view().flow.inactive).toEqual([5, 6, 7]);
});

test('the counts show what vectorising buys', () => {
  const [scalar, vector] = ['input', 'assembly'].map((key) => {
    const { stepper } = open(increment('noalias'), key, { target: 'x86_64-sse4' }, { count: 256 });
    stepper.runToEnd();
    return stepper.view().counts;
  });
  expect(scalar).toMatchObject({ vector: 0, stores: 256 });
  expect(vector.stores).toBe(64);
});
