/** C as the page's worker meets it: with IR of its own for each target. */

import { expect, test } from 'vitest';
import { inIrNames, viewInSourceNames } from '../../src/app/panes/lanes/names';
import { writtenSource } from '../../src/clang/written';

import { createDocument } from '../../src/document/document';
import { readWorkspace, writeWorkspace } from '../../src/document/workspace';
import { examples } from '../../src/lessons/examples';
import { cVersionOf } from '../../src/lessons/examples/c-versions';
import { examplesInC } from '../../src/lessons/examples/in-c';
import { checkExercise } from '../../src/worker/claims';
import { CompilerService } from '../../src/worker/service';
import { programOf } from './support';

const [AVX2, NEON] = ['x86_64-avx2', 'aarch64-neon'];
const inC = (source, settings) => createDocument({ source, settings: { language: 'c', targets: [AVX2], ...settings } });

function present(document, targets = undefined) {
  const service = new CompilerService();
  service.load(programOf(document, targets));
  return { service, ...service.present(document) };
}

const textOf = ({ assembly }) => assembly.map(({ text }) => text).join('\n');

test.each([
  ['c-saxpy', /vfmadd\w+ps/],
  ['c-dot', /vfmadd\w+ss/],
  ['c-brighten', /uqadd\s+v/],
  ['c-threshold', /maskmov/],
  ['c-immintrin', /vfmadd\w+ps/],
  ['c-altivec', /^(?!.*xxswapd).*vmaxsw/s],
  ['cpp-template', /mul\s+v/],
])('the example %s shows what it says', (id, code) => {
  const { outline, compilation } = present(createDocument(examplesInC.find((example) => example.id === id).document));
  expect(outline.diagnostics).toEqual([]);
  expect(compilation.results.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  expect(textOf(compilation.results[0])).toMatch(code);
});

test.each(examples.filter(cVersionOf))('the example $id does as C what it does as IR', (example) => {
  const document = createDocument(example.document);
  const service = new CompilerService();
  service.load(document.source);
  const asIr = service.present(document).compilation;
  const { outline, compilation } = present(createDocument(cVersionOf(example)), [asIr.settings.target]);
  const outcome = ({ stages }) => stages.find(({ key }) => key === (document.selection.stage ?? 'vectorize')).status;
  expect(outline.diagnostics).toEqual([]);
  expect(outcome(compilation)).toBe(outcome(asIr));
});

test('each target has its own C, and one that fails or is still to come hides no other', () => {
  const source = 'int f(void) {\n#ifdef __powerpc__\n#error not here\n#endif\n  return (char)200;\n}';
  const document = inC(source, { targets: [AVX2, NEON, 'ppc64le-pwr9', 'x86_64-sse4'] });
  const { targets, results } = present(document, [AVX2, NEON, 'ppc64le-pwr9']).compilation;
  expect(targets).toEqual([AVX2, NEON, 'ppc64le-pwr9']);
  expect(results.map(textOf)).toEqual([expect.stringContaining('$-56'), expect.stringContaining('#200'), '']);
  expect(results[2].diagnostics).toMatchObject([{ line: 3, message: 'On POWER9: not here' }]);
});

const sum = 'float sum(float *a, long n) {\n  float s = 0;\n  for (long i = 0; i < n; i++) s += a[i];\n  return s;\n}';

test('C++ may throw and catch, with no flag', () => {
  const source = 'int read(); int guarded() { try { return read(); } catch (int) { throw 2.5; } }';
  const { outline, compilation } = present(inC(source, { language: 'c++' }));
  expect(outline.diagnostics).toEqual([]);
  expect(textOf(compilation.results[0])).toMatch(/unwinds to.*__cxa_throw.*gcc_except_table/s);
});

test('a baseline keeps its own flags', () => {
  const [pinned, now] = [inC(sum), inC(sum, { cflags: '-ffast-math' })];
  const { service, compilation } = present(now);
  const subject = { function: 'sum', settings: compilation.settings, view: now.view };
  const { baseline, current } = service.compareWithBaseline(subject, { ...pinned, source: programOf(pinned) });
  expect([baseline, current].map(({ measures }) => measures.vectorisedLoops)).toEqual([0, 1]);
});

test('a SCoP has the lines and counters of the C, where a counter goes up by one', () => {
  const source = `void f(long n, double *restrict a, double *restrict b) {
  for (long row = 1; row < n; row++) {
    double t = 2 * b[row - 1];
    for (long col = row; col < n; col++)
      a[col] += t;
    for (long k = 0; k < 64; k += 2)
      a[k] *= t;
  }
}`;
  const document = inC(source);
  const { service, compilation } = present(document);
  const [{ data }] = service.insights({ function: 'f', settings: compilation.settings, view: document.view }, 'scops');
  const [{ before, forwardings }] = data.scops;
  const described = before.statements.flatMap(({ name, constraints, accesses }) => {
    const array = accesses.find(({ kind }) => kind === 'array');
    return array ? `${name}: ${array.text} for ${constraints.at(-1)}` : [];
  });
  expect(described).toEqual([
    'line 3: b[row - 1] for 1 ≤ row < n',
    'line 5: a[col] for row ≤ col < n',
    'line 7: a[2*i1] for 0 ≤ i1 < 32',
  ]);
  expect(forwardings[0].message).toMatch(/^The statement at line 5 .* from line 3/);
});

test('a run has the names of the source, also from IR that calls them otherwise', () => {
  const { ir } = programOf(inC(sum)).byTarget[AVX2];
  const service = new CompilerService();
  service.load(ir.replace(/%a\b(?!\.)/g, '%"arg 0"'));
  const request = { stage: 'mem2reg', filling: { count: 5, style: 'ordered', vscale: 1 } };
  const notation = { element: 'auto', format: 'auto' };
  const { view, names, inputs } = service.step({ function: 'sum', settings: {} }, request, 1000, notation);
  const { memory, registers } = viewInSourceNames(view, names);
  expect(memory.map(({ name }) => name)).toEqual(['a']);
  expect(registers.map(({ cells }) => cells[0].text)).toContainEqual(expect.stringMatching(/^&a\b/));
  expect(['&a+8', '&b', '-1'].map((lane) => inIrNames(lane, names))).toEqual([
    `&${inputs.buffers[0].name}+8`,
    '&b',
    '-1',
  ]);
});

test('a run opens in the vector loop, and a double that is splatted stays a double', () => {
  const source =
    'void f(double *y, double *x, int n) {\n  double s = 2 * *x;\n  for (int i = 0; i < n; i++) y[i] *= s;\n}';
  const { service, compilation } = present(inC(source, { targets: ['ppc64le-pwr8'] }));
  const request = { stage: 'assembly', filling: { count: 35, style: 'ordered', vscale: 1 } };
  const subject = { function: 'f', settings: compilation.settings };
  const viewAt = (moment) => service.step(subject, request, moment, { element: 'auto', format: 'auto' }).view;
  const { current, previousVector } = viewAt('first-vector');
  expect(current.text).toMatch(/^lxvd2x/);
  expect(viewAt(previousVector).current.outputs[0].cells.map(({ text }) => text)).toEqual(['202.0', '202.0']);
});

test('an exercise may be in C', () => {
  const attempt = (step) => {
    const document = inC(`void f(int *a, long n) {\n  for (long i = 0; i < n; i++) a[i] = a[i] ${step};\n}`);
    return { source: programOf(document), settings: document.settings };
  };
  const exercise = { document: attempt('* 2'), goals: [{ in: 'asm', text: '%ymm' }] };
  expect(checkExercise(exercise, attempt('+ a[i]')).map(({ isMet }) => isMet)).toEqual([true, true]);
  expect(checkExercise(exercise, attempt('* 3')).map(({ isMet }) => isMet)).toEqual([true, false]);
});

test('a workspace holds the language and flags, and one without them is IR', () => {
  const document = inC(sum, { language: 'c++', cflags: '-DA="b c"' });
  expect(writtenSource(readWorkspace(writeWorkspace(document)))).toMatchObject({ language: 'c++', flags: '-DA="b c"' });
  expect(writtenSource(readWorkspace(JSON.stringify({ lanewise: 1, source: sum })))).toBeUndefined();
});
