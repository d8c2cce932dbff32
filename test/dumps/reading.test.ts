import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { limits } from '../../src/compiler/ir/limits';
import { checkDumped } from '../../src/dumps/check';
import { chooseStage, momentAt } from '../../src/dumps/choose-stage';
import { condense } from '../../src/dumps/condense';
import { printNamed } from '../../src/dumps/old-names';
import { readDump } from '../../src/dumps/reader';
import { isDump } from '../../src/dumps/recognise';
import { DumpSession } from '../../src/dumps/session';
import { stagesOf } from '../../src/dumps/stages';
import { readDumpStream } from '../../src/dumps/stream';
import { withoutNumbering } from '../../src/listing/diff';
import { CLANG, clangSays, loopsInC, outputsOf } from '../support/dumps';
import { checkIr, hasTools } from '../support/toolchain';

const hasLlvm = hasTools('clang-22', 'opt-22', 'llc-22', 'llvm-as-22');
const twoLoops = loopsInC.slice(0, loopsInC.indexOf('void rec'));
const hidden = { hideMetadata: true, hideDebugRecords: true };

function irAt(text, stage?) {
  const dump = readDump(text);
  const moment = chooseStage(dump, stage);
  if (typeof moment === 'string') throw new Error(moment);
  return new DumpSession(dump, moment).output('ir', { passes: [] });
}

/** The instructions of a function, without what a print of one function cannot say. */
const codeOf = (ir, name) =>
  new RegExp(`^define .*@${name}\\(.*\\n([^]*?)^}`, 'm')
    .exec(compile(ir, { emit: 'ir', passes: [] }).text)[1]
    .replace(/, !.*| #\d+| *;.*/g, '');

const listings = (dump, name) =>
  stagesOf(dump.functions.get(name), hidden).map(({ key, lines }) => [key, lines.map(({ text }) => text).join('\n')]);
const changedAt = (text) => clangSays(`-emit-llvm -mllvm -print-changed${text}`);

describe.skipIf(!hasLlvm)('from clang', () => {
  const forms = ['after-all', 'before-all', 'changed', 'changed=quiet', 'changed=diff'];
  const cases = forms.flatMap((form) => [`-mllvm -print-${form}`, `-mllvm -print-${form} -mllvm -print-module-scope`]);

  test.each(cases)('%s gives the IR that clang ends with, and condenses to the same stages', (flags) => {
    const { stdout, stderr } = outputsOf(`${CLANG} -emit-llvm ${flags}`, twoLoops);
    const dump = readDump(stderr);
    expect(isDump(stderr)).toBe(true);
    expect(dump.warnings).toEqual([]);
    expect([...dump.functions.keys()].sort()).toEqual(['saxpy', 'sq', 'sumsq']);
    const { ok, text } = irAt(stderr);
    expect(ok).toBe(true);
    checkIr(text);
    for (const name of ['saxpy', 'sumsq']) expect(codeOf(text, name)).toBe(codeOf(stdout, name));

    const stages = listings(dump, 'saxpy');
    expect(stages.find(([, code]) => code.includes('<8 x float>'))[0]).toBe('llvm:LoopVectorizePass');
    expect(listings(readDump(condense(dump)), 'saxpy')).toEqual(stages);
  });

  test('a loop’s print is folded into its function as a print of the module has it', () => {
    const [folded, whole] = ['', ' -mllvm -print-module-scope'].map((scope) => {
      const stages = listings(readDump(changedAt(`${scope} -fno-discard-value-names`)), 'saxpy');
      const [, code] = stages.find(([key]) => key === 'llvm:IndVarSimplifyPass');
      return code.split('\n').map(withoutNumbering).sort();
    });
    expect(folded).toEqual(whole);
  });

  test('a value is followed from the first print to the last', () => {
    const text = changedAt('');
    const stages = stagesOf(readDump(text).functions.get('saxpy'), hidden);
    const [first, last] = ['start', 'LoopDistributePass'].map((wanted) =>
      stages.find(({ name }) => name === wanted).lines.find(({ text }) => text.includes('fmuladd')),
    );
    expect(last.origin).toBe(first.origin);
    expect(first.origin.length).toBeGreaterThan(5);
  });

  test('machine passes are text with blocks, and cannot be compiled from', () => {
    const dump = readDump(clangSays('-mllvm -print-after-all -mllvm -filter-print-funcs=saxpy'));
    const last = stagesOf(dump.functions.get('saxpy'), hidden).at(-1);
    expect(last).toMatchObject({ form: 'machine', canRun: false });
    expect(last.lines.some(({ text }) => text.includes('VFMADD'))).toBe(true);
    expect(last.lines.filter(({ block }) => block).length).toBeGreaterThan(3);
    expect(chooseStage(dump, 'greedy')).toMatch(/machine code/);
  });

  test.each(['loop-vectorize', undefined])('at %s, what LLVM’s vector loops leave is not vectorised again', (stage) => {
    const dump = readDump(changedAt(''));
    const session = new DumpSession(dump, chooseStage(dump, stage));
    const { remarks } = session.output('ir').report;
    expect(remarks.filter(({ function: name, code }) => code === 'vectorised' && /saxpy|two/.test(name))).toEqual([]);
    expect(remarks.some(({ function: name, code }) => name === 'saxpy' && code === 'disabled')).toBe(true);
    expect(remarks.some(({ function: name, code }) => name === 'rec' && code === 'disabled')).toBe(false);
  });

  test('a stage is named by its class or its flag, and by its run', () => {
    const text = changedAt('');
    expect(irAt(text, 'start').text).toContain('alloca');
    expect(irAt(text, 'sroa').text).not.toContain('alloca');
    expect(irAt(text, 'GVNPass').text).not.toContain('x float>');
    expect(irAt(text, 'loop-vectorize').text).toContain('x float>');
    expect(() => irAt(text, 'SROAPass#99')).toThrow(/no stage.*choose from start, /);
    expect(irAt(text, 'LoopRotatePass').diagnostics[0].message).toMatch(/only part of @saxpy.* taken after \w+/);
    expect(irAt(changedAt(' -mllvm -print-module-scope'), 'LoopRotatePass').diagnostics).toEqual([]);
  });

  test.each([
    ['CRLF and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['a time on each line', (text) => text.replace(/^/gm, (_, at) => `2025-01-01T10:00:${10 + (at % 50)}Z `)],
    ['a prompt and a code fence', (text) => `$ clang -O2 loops.c\n\`\`\`\n${text}\`\`\`\n`],
    ['remarks between the prints', () => changedAt(' -Rpass=.* -Rpass-analysis=.* -fcolor-diagnostics')],
  ])('%s change nothing', (_, mangle) => {
    expect(codeOf(irAt(mangle(changedAt(''))).text, 'rec')).toBe(codeOf(irAt(changedAt('')).text, 'rec'));
  });

  test('a cut dump keeps what is whole, and says where it stops', () => {
    const text = changedAt('');
    const cut = text.slice(0, text.indexOf('<8 x float>'));
    const { ok, diagnostics, text: ir } = irAt(cut);
    expect(ok).toBe(true);
    expect(ir).not.toContain('<8 x');
    expect(diagnostics).toMatchObject([
      {
        line: cut.split('\n').length,
        message: expect.stringMatching(/stops here, in the print after LoopVectorizePass/),
      },
    ]);
    expect(readDump(condense(readDump(cut))).warnings).toHaveLength(1);
  });

  test('a cut at any place gives valid IR or an error, and never throws', () => {
    const text = changedAt('');
    for (let at = 3001; at < text.length; at += 30_011) {
      const { ok, text: ir } = irAt(text.slice(0, at));
      if (ok) checkIr(ir);
    }
  });

  test('a print that another compile broke into is left out, and the rest is read', () => {
    const text = changedAt('');
    const at = text.indexOf('\n', text.indexOf('<8 x float>')) + 1;
    const other = '*** IR Dump After SROAPass on other ***\ndefine i32 @other(i32 %x) {\n  ret i32 %x\n}\n';
    const mixed = text.slice(0, at) + other + text.slice(at);
    expect(readDump(mixed).warnings[0].text).toMatch(/after LoopVectorizePass is cut short or mixed/);
    expect(codeOf(irAt(mixed).text, 'saxpy')).toBe(codeOf(irAt(text).text, 'saxpy'));
  });

  test('what is kept grows with the changes, and not with the text', () => {
    const text = clangSays('-emit-llvm -mllvm -print-after-all -mllvm -print-module-scope', twoLoops);
    expect(condense(readDump(text)).length).toBeLessThan(text.length / 5);
  });

  test('the check passes LLVM’s passes, and blames one whose result is altered', () => {
    const verdicts = (text) => {
      const dump = readDump(text);
      const plan = new DumpSession(dump, momentAt(0)).plan({});
      return checkDumped(dump, dump.functions.get('rec'), plan);
    };
    const text = changedAt('');
    expect(verdicts(text).filter(({ verdict }) => verdict === 'same').length).toBeGreaterThan(15);
    expect(verdicts(text).filter(({ verdict }) => verdict === 'differs')).toEqual([]);
    const at = text.indexOf('*** IR Dump After LoopUnrollPass on rec');
    const wrong = text.slice(0, at) + text.slice(at).replace(/(mul nsw i32 %\d+), 3/, '$1, 5');
    expect(verdicts(wrong).at(-1)).toMatchObject({ key: 'llvm:LoopUnrollPass', verdict: 'differs' });
  });

  test('a function or variable that a diff shows only in part is refused, not guessed at', () => {
    const source = `static int mode = 5;
      void set(void) { mode = 9; }
      int get(void) { return mode; }`;
    const { ok, diagnostics } = irAt(clangSays('-emit-llvm -mllvm -print-changed=diff', source));
    expect(ok).toBe(false);
    expect(diagnostics.at(-1).message).toMatch(/or changed @mode/);
    expect(irAt(clangSays('-emit-llvm -mllvm -print-changed', source)).text).toMatch(/@mode = .* i1 false/);
  });

  test('a table that the dump never prints is not guessed at, and its pass is not blamed', () => {
    const source = 'int f(int x) { switch (x) { case 0: return 4; case 1: return 9; case 2: return 77; } return 0; }';
    const text = clangSays('-emit-llvm -mllvm -print-changed -mllvm -filter-print-funcs=f', source);
    expect(irAt(text).diagnostics.at(-1)).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('@switch.table.f'),
    });
    const dump = readDump(text);
    const checks = checkDumped(dump, dump.functions.get('f'), new DumpSession(dump, momentAt(0)).plan({}));
    expect(new Set(checks.map(({ verdict }) => verdict))).toEqual(new Set(['same', 'not-checked']));
  });

  test('a local function keeps the convention of its calls, which a diff shows only in them', () => {
    const source = '__attribute__((noinline)) static int f(int x) { return x * x; } int g(int x) { return f(x) + 1; }';
    const { text } = irAt(clangSays('-emit-llvm -mllvm -print-changed=diff', source));
    expect(text).toMatch(/define internal fastcc .*@f\(/);
    expect(text).toMatch(/call fastcc .*@f\(/);
  });

  test('a print that format 1 listed as a function is a stage', () => {
    const text = changedAt('');
    const dump = readDump(text);
    const second = stagesOf(dump.functions.get('saxpy'))
      .filter(({ name, lines }, at, all) => name === 'InstCombinePass' && lines !== all[at - 1].lines)
      .at(1);
    expect(printNamed(dump, text, 'saxpy.after.InstCombinePass.2')).toEqual({
      function: 'saxpy',
      stage: `${second.key}@saxpy`,
    });
    expect(printNamed(dump, text, 'saxpy.after.Nothing')).toBeUndefined();
  });
});

describe.skipIf(!hasLlvm)('from other tools', () => {
  const unoptimised = () => outputsOf(`${CLANG} -emit-llvm -Xclang -disable-llvm-passes`, loopsInC).stdout;

  test('opt: the IR at a stage is that of the pipeline up to there', () => {
    const { stderr } = outputsOf(
      'opt-22 -passes=sroa,instcombine<no-verify-fixpoint>,gvn -print-after-all -S',
      unoptimised(),
    );
    const { stdout } = outputsOf('opt-22 -passes=sroa -S', unoptimised());
    expect(codeOf(irAt(stderr, 'SROAPass').text, 'two')).toBe(codeOf(stdout, 'two'));
  });

  test.each(['after-all', 'before-all', 'changed', 'changed=diff'])(
    'llc -print-%s, on the old pass manager',
    (form) => {
      const optimised = outputsOf(`${CLANG} -O1 -emit-llvm`, twoLoops).stdout;
      const dump = readDump(outputsOf(`llc-22 -O2 -print-${form}`, optimised).stderr);
      expect(dump.warnings).toEqual([]);
      const stages = listings(dump, 'saxpy');
      expect(stages.at(-1)[1]).toContain('$xmm0');
      expect(stages.find(([key]) => key === 'llvm:machine-scheduler')?.[1]).toMatch(/%\d+:fr32/);
      expect(listings(readDump(condense(dump)), 'saxpy')).toEqual(stages);
    },
  );

  test.skipIf(!hasTools('rustc'))('rustc', () => {
    const source = '#[no_mangle] pub fn sum(a: &[i32]) -> i32 { a.iter().fold(0, |s, x| s.wrapping_add(*x)) }';
    const flags = '-O --crate-type=lib -Ccodegen-units=1 -Cllvm-args=-print-after-all --emit=llvm-ir=- -';
    const { stdout, stderr } = outputsOf(`rustc ${flags}`, source);
    expect(codeOf(irAt(stderr).text, 'sum')).toBe(codeOf(stdout, 'sum'));
  });
});

test('one function under one banner, or a test that looks for banners, is ordinary IR', () => {
  const fn = 'define void @f() {\n  ret void\n}\n';
  for (const text of [
    `*** IR Dump After GVNPass on f ***\n${fn}`,
    '; CHECK: *** IR Dump After A ***\n'.repeat(2) + fn,
  ]) {
    expect(isDump(text)).toBe(false);
    expect(compile(text).ok).toBe(true);
  }
});

test('a file past the limit is refused unread, and a pipe as soon as it passes it', async () => {
  async function* chunks() {
    yield { length: limits.dumpBytes + 1 };
    throw new Error('read on');
  }
  expect(await readDumpStream(undefined, limits.dumpBytes + 1)).toBeUndefined();
  expect(await readDumpStream(chunks(), 0)).toBeUndefined();
});
