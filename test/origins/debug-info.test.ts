import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assemble, hasTools, runTool } from '../support/toolchain';
import { irOf, loaded, optQuietly, readTestFile, UNOPTIMISED } from './support';

const why = `static float square(float x) { return x * x; }
static float total(const float *x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += square(x[i]);
  return s;
}
float why(float *a, float *b, int n) {
  float first = total(a, n);
  return first + total(b, n);
}
void scale(float *a, int n) {
  for (int i = 0; i < n; i++) a[i] *= 2;
}
`;
const floatOrder = (session, name) => session.compile(name).remarks.filter(({ code }) => code === 'float-order');

describe('inlined copies of a loop', () => {
  const ir = readTestFile('findings/remarks/inlined-float-sum.ll');

  test('each have the line of the fadd, and the name that is printed for that copy', () => {
    const session = loaded(ir);
    const remarks = floatOrder(session, 'kernel');
    const lines = ir.split('\n');
    expect(remarks.map(({ line }) => lines[line - 1].trim())).toEqual(Array(3).fill('%add = fadd float %5, %4'));
    const calls = remarks.map(
      ({ message }) => lines[/inlined at line (\d+)/.exec(message)[1] - 1].trim().split(' ')[0],
    );
    expect(calls).toEqual(['%call', '%call1', '%call2']);
    const kernel = /@kernel\(.*?\n}/s.exec(session.output('ir').text)[0];
    const sums = [...kernel.matchAll(/fadd float (%s\.i[.\d]*),/g)].map(([, name]) => name);
    expect(remarks.map(({ message }) => /terms of (\S+)/.exec(message)[1])).toEqual(sums);
  });

  test('follow their callee when an edit comes between the two, without another compile', () => {
    const session = loaded(ir);
    const { counters } = session.compile('kernel');
    const edited = ir.replace('define internal float @total', '; one\n; two\n$&');
    session.load(edited);
    const [kept, fresh] = [session, loaded(edited)].map((each) => each.compile('kernel'));
    expect(kept.counters).toBe(counters);
    expect(kept.remarks).toEqual(fresh.remarks);
    expect(kept.assembly.map(({ origin }) => origin)).toEqual(fresh.assembly.map(({ origin }) => origin));
  });
});

test.each(['x86_64-avx2', 'ppc64le-pwr8'])('on %s a store marks no load that only shares its index', (target) => {
  const session = loaded(`define void @f(ptr noalias %d, ptr %s, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %next ]
  %p = getelementptr inbounds i32, ptr %s, i64 %i
  %x = load i32, ptr %p
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %next
then:
  %y = mul i32 %x, %x
  br label %next
next:
  %z = phi i32 [ %y, %then ], [ 7, %loop ]
  %q = getelementptr inbounds i32, ptr %d, i64 %i
  store i32 %z, ptr %q
  %j = add nuw nsw i64 %i, 1
  %e = icmp eq i64 %j, %n
  br i1 %e, label %exit, label %loop
exit:
  ret void
}`);
  const { assembly } = session.compile('f', { target });
  const [load, store] = [6, 15].map((line) => assembly.filter(({ origin }) => origin?.includes(line)));
  expect(Math.min(load.length, store.length)).toBeGreaterThan(1);
  expect(store.filter((line) => load.includes(line) && /\(|^ +(l|st)/.test(line.text))).toEqual([]);
});

describe.runIf(hasTools('clang-22', 'opt-22'))('with debug information', () => {
  test.each([[UNOPTIMISED], [['-O0']], [['-O1']]])('remarks use the names and lines of the source: %s', (flags) => {
    const remarks = floatOrder(loaded(irOf('why.c', why, ['-g', ...flags])), 'why');
    expect(remarks.map(({ message }) => /terms of (\S+) .* (At .*)/.exec(message).slice(1).join(' ')).sort()).toEqual([
      '`s` At why.c:5, in `total`, inlined at why.c:10.',
      '`s` At why.c:5, in `total`, inlined at why.c:9.',
    ]);
    expect(remarks[0].source).toEqual({ file: 'why.c', line: 5, column: 7 });
  });

  test('inlined code has the chain of calls that it came through', () => {
    const text = optQuietly(loaded(irOf('why.c', why)).output('ir').text, '-passes=verify');
    const lines = [];
    let node = /@why\(.*?fmul [^\n]*!dbg (!\d+)/s.exec(text)[1];
    while (node) {
      const [, line, next] = new RegExp(`^${node} = .*?line: (\\d+)(?:.*inlinedAt: (!\\d+))?`, 'm').exec(text);
      lines.push(Number(line));
      node = next;
    }
    expect(lines).toEqual([1, 5, 9]);
  });

  test('LLVM obeys the hints on our loops', () => {
    const ir = loaded(irOf('why.c', why)).output('ir', { target: 'x86_64-sse4' }).text;
    const vectorised = (text) => runTool('opt-22', ['-S', '-passes=loop-vectorize', '-force-vector-width=16'], text);
    expect(ir).toMatch(/^(!\d+) = distinct !\{\1, /m);
    const scale = (text) => /@scale\(.*?\n}/s.exec(vectorised(text))[0];
    expect(scale(ir)).not.toContain('<16 x float>');
    expect(scale(ir.replaceAll('isvectorized', 'other'))).toContain('<16 x float>');
  });

  test.each([
    ['ppc64le-pwr8', 'powerpc64le-linux-gnu-as'],
    ['aarch64-neon', 'aarch64-linux-gnu-as'],
    ['x86_64-avx2', 'x86_64-linux-gnu-as'],
  ])('the assembly for %s gives llvm-mc and %s a line table', (target, gnuAs) => {
    const { text } = loaded(irOf('a, b;#.c', why)).output('asm', { target });
    expect(text).toMatch(/\.loc +\d 1 41\n +(fmul|xsmulsp|vmulss)/);
    const directory = mkdtempSync(join(tmpdir(), 'lanewise-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const objects = [assemble(target, text)];
    if (hasTools(gnuAs)) {
      runTool(gnuAs, ['--fatal-warnings', '-o', join(directory, 'a.o')], text);
      objects.push(readFileSync(join(directory, 'a.o')));
    }
    for (const object of objects) {
      const table = runTool('llvm-dwarfdump-22', ['--debug-line', '-'], object).toString();
      const lines = new Set([...table.matchAll(/^0x\w{16} +(\d+)/gm)].map(([, line]) => Number(line)));
      expect(table).toContain('a, b;#.c');
      expect([...lines]).toEqual(expect.arrayContaining([1, 4, 5, 8, 10, 13]));
    }
  });

  const include = `-I${fileURLToPath(new URL('../conformance/include', import.meta.url))}`;
  const kernels = process.env.KERNELS?.split(',') ?? ['loop_shapes', 'conditional'];
  test.each(kernels)('%s.c stays valid through every pass, and gets the same code as without', (name) => {
    const text = readTestFile(`conformance/kernels/${name}.c`);
    const [plain, described, optimised] = [UNOPTIMISED, ['-g', ...UNOPTIMISED], ['-g', '-O2', '-fno-vectorize']].map(
      (flags) => loaded(irOf('k.c', text, [include, '-ffreestanding', ...flags])),
    );
    for (const session of [described, optimised]) optQuietly(session.output('ir').text, '-passes=verify');
    const code = (session) => session.output('asm').text.replace(/^ *\.(loc|file) .*\n|^\n/gm, '');
    expect(code(described)).toBe(code(plain));
  });
});
