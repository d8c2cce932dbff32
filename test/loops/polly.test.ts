import { describe, expect, test } from 'vitest';
import { readModule } from '../../src/compiler/ir/reader';
import { Session } from '../../src/compiler/pipeline/session';
import { forwardedTree } from '../../src/lessons/examples/polly';
import { readShared, sharedIrFiles } from '../support/shared';
import { hasTools, machines, runTool } from '../support/toolchain';

function load(source) {
  const session = new Session({ verify: true });
  session.load(source);
  return session;
}

function optimise(source, settings) {
  const output = load(source).output('ir', settings);
  expect(output.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return output;
}

const ELEMENTS = 4400;

/** Calls every function on the same four arrays, and prints a hash of them. */
function withDriver(ir) {
  const calls = readModule(ir)
    .module.definitions()
    .flatMap((fn) =>
      [5, 1024].map((number) => {
        const args = fn.args.map(({ type, index }) => {
          if (type.kind === 'pointer') return `ptr getelementptr (double, ptr @data, i64 ${index * ELEMENTS})`;
          return `${type.text} ${type.kind === 'int' ? number : 1.5}`;
        });
        return `call ${fn.convention ?? ''} void @${fn.name}(${args.join(', ')})`;
      }),
    );
  const overData = (name, body) => `
    ${name}:
      %${name}.i = phi i64 [ 0, %${name}.start ], [ %${name}.next, %${name} ]
      ${body.replace('ADDRESS', `%${name}.p = getelementptr double, ptr @data, i64 %${name}.i`)}
      %${name}.next = add i64 %${name}.i, 1
      %${name}.more = icmp ult i64 %${name}.next, ${4 * ELEMENTS}
      br i1 %${name}.more, label %${name}, label %${name}.end
    ${name}.end:`;
  return `${ir.replace(/^declare double @f\((.*)\).*$/m, 'define double @f($1) { ret double 7.25 }')}
    @data = global [${4 * ELEMENTS} x double] zeroinitializer
    @format = constant [5 x i8] c"%llx\\00"
    declare i32 @printf(ptr, ...)
    define i32 @main() {
    fill.start:
      br label %fill
      ${overData('fill', 'ADDRESS\n%x = uitofp i64 %fill.i to double\n%y = fdiv double %x, 7.0\nstore double %y, ptr %fill.p')}
      ${calls.join('\n')}
      br label %sum.start
    sum.start:
      br label %sum
      ${overData('sum', '%old = phi i64 [ 0, %sum.start ], [ %hash, %sum ]\nADDRESS\n%bits = load i64, ptr %sum.p\n%mixed = mul i64 %old, 33\n%hash = add i64 %mixed, %bits')}
      call i32 (ptr, ...) @printf(ptr @format, i64 %hash)
      ret i32 0
    }`;
}

const expected = JSON.parse(readShared('corpus/polly/expected.json') ?? '{"files": {}}').files;
const files = sharedIrFiles('corpus/polly').filter(({ name }) => expected[name].needs !== 'not-applicable');

describe.skipIf(files.length === 0)("Polly's own tests", () => {
  test.each(files)('$name', ({ name, text }) => {
    const { flags, stats, statsWithoutKnownAnalysis, needs } = expected[name];
    const options = {
      'forward-optree.normalize-phi': flags.includes('-polly-optree-normalize-phi=true'),
      'forward-optree.hoist-invariant-loads': flags.includes('-polly-invariant-load-hoisting=true'),
    };
    const passes = ['forward-optree'];
    const after = optimise(text, { passes, options });
    expect(after.report.stats['forward-optree']).toEqual(stats);
    const basic = optimise(text, { passes, options: { ...options, 'forward-optree.known-content': false } });
    expect(basic.report.stats['forward-optree']).toEqual(statsWithoutKnownAnalysis);

    const before = optimise(text, { passes: [] });
    if (needs === 'refusal') {
      expect(after.text).toBe(before.text);
      expect(after.report.remarks.map(({ kind }) => kind)).toEqual(['missed']);
    } else if (hasTools('lli-22')) {
      const [want, got] = [before, after].map((output) => String(runTool('lli-22', ['-O0'], withDriver(output.text))));
      expect(after.text).not.toBe(before.text);
      expect(want).toMatch(/^[0-9a-f]{8,}$/);
      expect(got).toBe(want);
    }
  });
});

describe('the example', () => {
  const { source } = forwardedTree.document;
  const story = (settings) =>
    optimise(source, settings)
      .report.remarks.filter(({ pass, kind }) => /^(forward|loop-distribute)/.test(pass) || kind === 'applied')
      .map(({ code }) => code)
      .sort();

  // Armv7 leaves its float arithmetic scalar either way.
  test.each(Object.keys(machines).filter((target) => target !== 'armv7-neon'))(
    'vectorises on %s only with forward-optree',
    (target) => {
      expect(story({ target })).toEqual(['distributed', 'forwarded', 'vectorised']);
      expect(story({ target, disable: ['forward-optree'] })).toEqual(['scalar-dependence']);
    },
  );

  test('is described before and after', () => {
    const { stages } = load(source).trace('envelope', { passes: ['forward-optree'] });
    const [{ before, after }] = stages.flatMap(({ insights }) => insights).find(({ kind }) => kind === 'scops')
      .data.scops;
    const accesses = ({ statements }) =>
      statements.find(({ name }) => name === 'emit').accesses.map(({ mode, text }) => `${mode} ${text}`);
    expect(accesses(before)).toEqual(['read %level', 'write out[i0]']);
    expect(accesses(after)).toEqual(['read in[i0]', 'read %gain', 'write out[i0]']);
    expect(before.dependences).toEqual([{ kind: 'scalar', value: '%level', from: 0, to: 1, forwarding: 0 }]);
    expect(after.dependences).toEqual([]);
    expect(before.statements[0]).toMatchObject({ isRegion: true, constraints: ['n > 0', '0 ≤ i0 < n'] });
  });
});
