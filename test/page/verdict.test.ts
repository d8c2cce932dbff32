import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { labelOf } from '../../src/app/panes/baseline/label';
import { glanceAt, lanesText } from '../../src/app/panes/loops/glance';
import { isAnotherProgram } from '../../src/app/state/source-text';
import { titleOf } from '../../src/app/storage/title';
import { textOf, topicsOf } from '../../src/app/verdict/sentences';
import { catalogue } from '../../src/compiler/pipeline/catalogue';
import { createDocument } from '../../src/document/document';
import { floatSum } from '../../src/lessons/examples/basics';
import { firstExample } from '../../src/lessons/examples/first';
import { CompilerService } from '../../src/worker/service';

const mix = firstExample.document.source;
const straight = 'define i32 @same(i32 %x) {\n  ret i32 %x\n}\n';

function present(source, settings = {}, more = {}) {
  const service = new CompilerService();
  service.load(source);
  return service.present({ ...createDocument({ source, settings }), ...more });
}

function verdict(source, settings) {
  return topicsOf({ ...present(source, settings).compilation, catalogue }).flatMap(({ sentences }) =>
    sentences.map(
      (sentence) => textOf(sentence, sentence.targets.join('+')) + (sentence.fix ? ` [${sentence.fix.title}]` : ''),
    ),
  );
}

describe('the verdict', () => {
  test('gives the lanes, the gain and the swaps', () => {
    expect(verdict(mix)).toEqual([
      expect.stringMatching(/^Vectorised on ppc64le-pwr8 with 4 lanes, for an estimated gain of [2-4](\.\d)?×\.$/),
      expect.stringMatching(/^All \d+ swaps removed on ppc64le-pwr8/),
    ]);
  });

  test('counts one lane in the singular', () => {
    const chosen = { lanes: 1, scalable: false };
    expect([lanesText(chosen), glanceAt({ chosen }).note]).toEqual(['1 lane', '1 lane']);
    expect(lanesText({ lanes: 1, scalable: true })).toBe('vscale × 1 lanes');
  });

  test('offers an edit once, however many targets it helps', () => {
    const sentences = verdict(mix.replace('noalias ', ''), { targets: ['aarch64-neon', 'x86_64-avx2'] });
    expect(sentences.map((text) => text.endsWith('[Add noalias to %x]'))).toEqual([false, true]);
  });

  test('leads to a diff from the last stage that changed something', () => {
    expect(present(mix).diff).toMatchObject({ before: 'input', after: 'vectorize' });
  });

  test('names a run-time test, with the edit that lifts it', () => {
    expect(verdict(mix.replace('noalias ', ''), { targets: ['aarch64-neon'] })).toEqual([
      expect.stringMatching(/behind 1 run-time test\. \[Add noalias to %x\]$/),
    ]);
  });

  test('says once what is in the way on several targets', () => {
    expect(verdict(floatSum.document.source, { targets: ['aarch64-neon', 'x86_64-avx2'] })).toEqual([
      expect.stringMatching(/^Not vectorised on aarch64-neon\+x86_64-avx2, because of line 11\. .*\[Add reassoc\]$/),
    ]);
  });

  test('offers no edit while something that no edit lifts is in the way too', () => {
    const said = verdict(readFileSync('e2e/fixtures/loops.ll', 'utf8'), { targets: ['aarch64-neon'] });
    expect(said).toHaveLength(3);
    expect(said).toContainEqual(expect.stringMatching(/@weigh.* 1 more obstacle\.$/));
  });

  test('blames a pass that is off', () => {
    expect(verdict(mix, { disabled: ['vectorize'] })[0]).toMatch(/vectorize is off\. \[Switch on vectorize\]/);
    expect(verdict(mix, { disabled: ['swap-removal'] })[1]).toMatch(/^\d+ swaps left.*\[Switch on swap-removal\]/);
  });

  test('does not call a cycle with two entries no loop', () => {
    const source = `declare i1 @more()
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = call i1 @more()
  br i1 %x, label %b, label %out
b:
  %y = call i1 @more()
  br i1 %y, label %a, label %out
out:
  ret void
}`;
    expect(verdict(source)).toEqual([expect.stringMatching(/^Not vectorised\. /)]);
  });

  test('has something to say without a loop, or without code', () => {
    expect(verdict(straight)).toEqual([expect.stringMatching(/^No loop to vectorise\. It compiles to 1 instruction/)]);
    const scalable = 'define <vscale x 4 x i32> @f(<vscale x 4 x i32> %x) {\n  ret <vscale x 4 x i32> %x\n}\n';
    expect(verdict(scalable)).toEqual([expect.stringMatching(/^Not compiled for ppc64le-pwr8\. Scalable/)]);
  });
});

describe('a new program', () => {
  test('opens on its first loop, the pass that mattered, and the vector loop', () => {
    const { compilation, diff } = present(straight + mix);
    expect([compilation.function, diff.after]).toEqual(['mix', 'vectorize']);
    const { assembly } = compilation.results[0];
    const hot = assembly.filter(({ loop }) => loop?.isHot);
    expect(hot[0].text).toContain('%vector.body');
    expect(hot.at(-1).text).toContain(hot[0].loop.header);
    expect(assembly.find(({ text }) => text.includes('fadds')).loop).toMatchObject({ isHot: false, depth: 1 });
  });

  test('stands beside a target of each other architecture', () => {
    const companions = ['ppc64le-pwr8', 'aarch64-neon', 'x86_64-avx2'];
    const targetsFor = (targets) => present(straight, { targets }, { companions }).compilation.targets;
    expect(targetsFor(['aarch64-sve'])).toEqual(['aarch64-sve', 'ppc64le-pwr8', 'x86_64-avx2']);
    expect(targetsFor(['x86_64-sse4', 'x86_64-avx2'])).toEqual(['x86_64-sse4', 'x86_64-avx2']);
  });

  test('is told from an edit', () => {
    expect([mix, ''].map((old) => isAnotherProgram(old, straight.replace('ret', '; a note\n  ret')))).toEqual([
      true,
      true,
    ]);
    const edits = [`${mix}x`, `x${mix}x`, mix + straight, mix.replaceAll('%p', '%r'), '', 'd', mix.slice(-90)];
    expect(edits.filter((edit) => isAnotherProgram(mix, edit))).toEqual([]);
  });

  test('takes its name from its file, or else its first function', () => {
    const named = (name) => titleOf(createDocument({ source: `source_filename = "${name}"\n${straight}` }));
    expect(['/app/blur.c', 'C:\\5Csrc\\5Cblur.cpp', '<stdin>'].map(named)).toEqual(['blur.c', 'blur.cpp', '@same']);
  });
});

describe("a baseline's labels", () => {
  const side = (settings) => ({ settings: { target: 'x86_64-avx2', ...settings }, measures: {} });
  const labels = (a, b) => [labelOf(side(a), side(b), catalogue), labelOf(side(b), side(a), catalogue)];

  test('name the passes that differ', () => {
    const shared = ['inline', 'dce', 'licm', 'slp'];
    expect(labels({ disable: [...shared, 'cse'] }, { disable: [...shared, 'vectorize'] })).toEqual([
      'AVX2, without cse, 4 passes that both lack',
      'AVX2, without vectorize, 4 passes that both lack',
    ]);
  });

  test('name where two orders part', () => {
    const [a, b] = labels({ passes: ['cse', 'dce', 'inline'] }, { passes: ['cse', 'inline', 'dce'] });
    expect([a, b]).toEqual([
      expect.stringContaining('dce before inline'),
      expect.stringContaining('inline before dce'),
    ]);
  });
});
