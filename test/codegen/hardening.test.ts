import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { targets } from '../../src/compiler/targets';
import { canHost, runHosted } from '../support/hosted';
import {
  assemble,
  canRun,
  compileWithLlvm,
  hasTools,
  is32Bit,
  machines,
  runTool,
  withProgram,
} from '../support/toolchain';

const architectures = ['ppc64le-pwr8', 'aarch64-sve', 'x86_64-avx2'];

function assemblyOf(source, target, passes = []) {
  const { text, diagnostics } = compile(source, { target, passes });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return text;
}

const flags = (values) => {
  const nodes = Object.entries(values).map(
    ([name, value], index) =>
      `!${index} = !{i32 1, !"${name}", ${typeof value === 'string' ? `!"${value}"` : `i32 ${value}`}}`,
  );
  return `\n!llvm.module.flags = !{${nodes.map((_, index) => `!${index}`)}}\n${nodes.join('\n')}\n`;
};

describe('on a real or emulated machine', () => {
  const driver = readFileSync(new URL('hardening-driver.c', import.meta.url), 'utf8');
  const probed = '"probe-stack"="inline-asm"';
  const overflow = (type) => `%b = alloca ${type}\n call void @overflow(ptr %b, i64 %n)`;
  const stride = (alloca) => `%b = alloca ${alloca}\n call void @use(ptr %b)`;

  // The driver gives each a stack with a guard page 8 KiB down, and mapped memory below it.
  const cases = ({ scalable }) => [
    ['sspstrong', overflow('[24 x i8]'), 24, 'returns'],
    ['sspstrong', overflow('[24 x i8]'), 40, 'aborts'],
    ['sspstrong', overflow('i64'), 24, 'aborts'],
    ['ssp', overflow('i8, i64 %n'), 16, 'returns'],
    ['sspreq', `${overflow('[24 x i8]')}\n tail call void @use(ptr null)`, 40, 'aborts'],
    ['sspreq', `${overflow('[24 x i8]')}\n call void @leave() noreturn`, 40, 'aborts'],
    // Without probes, these step over the guard page.
    ['', stride('[100000 x i8]'), 0, 'returns'],
    ['', stride('i8, i64 %n'), 100000, 'returns'],
    [probed, stride('[1000 x i8]'), 0, 'returns'],
    [probed, stride('[15000 x i8]'), 0, 'faults'],
    [probed, stride('[100000 x i8]'), 0, 'faults'],
    [probed, stride('[100000 x i8], align 4096'), 0, 'faults'],
    [probed, stride('i8, i64 %n'), 0, 'returns'],
    [probed, stride('i8, i64 %n'), 5000, 'returns'],
    [probed, stride('i8, i64 %n'), 100000, 'faults'],
    ...(scalable
      ? [
          [probed, stride('[2000 x <vscale x 4 x i32>]'), 0, 'faults'],
          ['sspstrong', overflow('<vscale x 4 x i32>'), 16, 'returns'],
          ['sspstrong', overflow('<vscale x 4 x i32>'), 40, 'aborts'],
        ]
      : []),
  ];

  for (const [index, target] of targets.entries()) {
    test.runIf(canHost(target.name) && !is32Bit(target.name))(
      `${target.name} catches overflows of a buffer and of the stack`,
      () => {
        const all = cases(target);
        const source = `
declare void @overflow(ptr, i64)
declare void @use(ptr)
declare void @leave()
${all.map(([attributes, body], n) => `define void @f${n}(i64 %n) ${attributes} {\n${body}\n ${body.endsWith('noreturn') ? 'unreachable' : 'ret void'}\n}`).join('\n')}
@cases = global [${all.length + 1} x {ptr, i64}] [${all.map(([, , size], n) => `{ptr, i64} {ptr @f${n}, i64 ${size}}, `).join('')}{ptr, i64} zeroinitializer]`;
        const files = { 'driver.c': driver, 'ours.s': assemblyOf(source, target.name) };
        const outcomes = String(
          runHosted(target.name, index % 2 ? 'gnu' : 'llvm', { files, flags: ['-Wl,-z,now'] }).stdout,
        ).split('\n');
        expect(all.map((each, n) => each.with(3, outcomes[n]))).toEqual(all);
      },
    );
  }

  test.runIf(canRun('aarch64-sve'))('every kind of indirect branch finds its landing pad', () => {
    const source = (attributes) => `
@next = global ptr @jumps
@last = global ptr @chooses
@label = global ptr blockaddress(@jumps, %there)
@cell = global i32 0
define i32 @main() ${attributes} {
  %f = load ptr, ptr @next
  %r = call i32 %f()
  ret i32 %r
}
define i32 @jumps() ${attributes} {
  %to = load ptr, ptr @label
  indirectbr ptr %to, [label %there, label %elsewhere]
there:
  %f = load ptr, ptr @last
  %r = tail call i32 %f(i32 3)
  ret i32 %r
elsewhere:
  ret i32 1
}
define i32 @chooses(i32 %n) ${attributes} {
  switch i32 %n, label %c0 [${[1, 2, 3, 4, 5, 6].map((n) => `i32 ${n}, label %c${n}`).join(' ')}]
${[0, 1, 2, 3, 4, 5, 6].map((n) => `c${n}:\n store volatile i32 ${n}, ptr @cell\n ret i32 ${39 + n}`).join('\n')}
}`;
    const run = (attributes) => {
      const object = assemble('aarch64-sve', assemblyOf(source(attributes), 'aarch64-sve'));
      return withProgram('aarch64-sve', [object], ['-z', 'force-bti'], ([launch]) => launch().status);
    };
    expect(run('')).toBe('SIGILL');
    expect(run('"branch-target-enforcement"')).toBe(42);
    expect(run('"branch-target-enforcement" "sign-return-address"="all"')).toBe(42);
  });
});

describe.runIf(hasTools('llc-22', 'llvm-readelf-22', 'llvm-mc-22'))('beside LLVM', () => {
  test('the same functions get a stack protector', () => {
    const allocas = [
      'i32',
      '[4 x i8]',
      '[8 x i8]',
      '[9 x i32]',
      '{i32, [20 x i8]}',
      '{i32, {[2 x i64]}}',
      '{i32, i32}',
      '[2 x [9 x i8]]',
      'i32, i64 4',
      'i8, i64 9',
      'i8, i64 %n',
    ];
    const uses = [
      'store volatile i8 0, ptr %a',
      'call void @use(ptr %a)',
      'store ptr %a, ptr %p',
      'store volatile i128 0, ptr %a',
      '%q = getelementptr i8, ptr %a, i64 %n\n store volatile i8 0, ptr %q',
      '%q = getelementptr i8, ptr %a, i64 2\n store volatile i32 0, ptr %q',
      '%c = icmp eq i64 %n, 0\n %q = select i1 %c, ptr %a, ptr %p\n store volatile i8 0, ptr %q',
    ];
    const levels = ['', 'ssp', 'ssp "stack-protector-buffer-size"="4"', 'sspstrong', 'sspreq'];
    const bodies = levels.flatMap((level) =>
      allocas.flatMap((alloca) =>
        uses.map((use) => `(i64 %n, ptr %p) ${level} {\n %a = alloca ${alloca}\n ${use}\n ret void\n}`),
      ),
    );
    const source = `declare void @use(ptr)\n${bodies.map((body, n) => `define void @f${n}${body}`).join('\n')}`;
    const guarded = (assembly) =>
      String(assembly)
        .split(/^f\d+:/m)
        .slice(1)
        .flatMap((code, n) => (code.includes('__stack_chk_fail') ? bodies[n] : []));
    const theirs = runTool('llc-22', [`-mtriple=${machines['x86_64-sse4'].triple}`, '-O0'], source);
    expect(guarded(assemblyOf(source, 'x86_64-sse4'))).toEqual(guarded(theirs));
  });

  test.each([
    ['x86_64-sse4', { 'cf-protection-branch': 1 }],
    ['x86_64-sse4', { 'cf-protection-branch': 1, 'cf-protection-return': 1 }],
    ['aarch64-neon', { 'branch-target-enforcement': 1, 'sign-return-address': 0 }],
    ['aarch64-neon', { 'branch-target-enforcement': 2, 'sign-return-address': 2, 'guarded-control-stack': 2 }],
  ])('%s has the same property note for %j', (target, values) => {
    const source = `define void @f() {\n ret void\n}${flags(values)}`;
    const properties = (object) => /Properties:.*/.exec(runTool('llvm-readelf-22', ['-n', '-'], object))[0];
    expect(properties(assemble(target, assemblyOf(source, target)))).toBe(properties(compileWithLlvm(target, source)));
  });

  const guard = (kind, more = {}) =>
    `define void @f() sspreq {\n ret void\n}${flags(Object.fromEntries([['', kind], ...Object.entries(more)].map(([key, value]) => [`stack-protector-guard${key && '-'}${key}`, value])))}`;

  test.each([
    ['x86_64-sse4', guard('tls', { reg: 'gs', offset: 20 }), /%gs:20/],
    ['x86_64-sse4', guard('tls', { reg: 'gs', symbol: 'mine' }), /%gs:mine\(%rip\)/],
    ['x86_64-sse4', guard('global'), /__stack_chk_guard@GOTPCREL/],
    ['aarch64-neon', guard('sysreg', { reg: 'sp_el0', offset: -16 }), /sp_el0.*\n.*#-16/],
    ['aarch64-neon', `target triple = "x86_64-linux-gnu"\n${guard('tls', { reg: 'gs' })}`, /__stack_chk_guard/],
    ['ppc64le-pwr8', guard('tls', { reg: 'r13', offset: 3192 }), /3192\(%r13\)/],
    ['ppc64le-pwr8', guard('global'), /__stack_chk_guard@got/],
  ])('%s finds the guard where the flags say (%#)', (target, source, place) => {
    const assembly = assemblyOf(source, target);
    expect(assembly).toMatch(place);
    assemble(target, assembly);
  });

  test('a guard in an unknown place gets an error', () => {
    expect(compile(guard('sysreg', { reg: 'x0' }), { target: 'aarch64-neon' }).diagnostics.at(-1)).toMatchObject({
      severity: 'error',
      line: 1,
    });
  });
});

describe('a protection that is not implemented', () => {
  const asking = (attributes, rest = '') => `\ndefine void @f() ${attributes} {\n ret void\n}${rest}`;
  const said = (source, target, severity) =>
    compile(source, { target })
      .diagnostics.filter((each) => each.severity === severity && each.line === 2)
      .map(({ message }) => message)
      .join();

  test.each([
    ['safestack', asking('safestack')],
    ['shadowcallstack', asking('shadowcallstack')],
    ['speculative_load_hardening', asking('speculative_load_hardening')],
    ['patchable-function-entry', asking('"patchable-function-entry"="2"')],
    ['fentry-call', asking('"fentry-call"="true"')],
    ['instrument-function-entry-inlined', asking('"instrument-function-entry-inlined"="mcount"')],
    ['kcfi', asking('', flags({ kcfi: 1 }))],
  ])('gets an error: %s', (name, source) => {
    for (const target of architectures) expect(said(source, target, 'error')).toContain(name);
  });

  test('is no obstacle where it is switched off', () => {
    expect(said(asking('"patchable-function-entry"="0" "target-features"="-retpoline"'), 'x86_64-avx2', 'error')).toBe(
      '',
    );
  });

  test("gets a note where it is another machine's", () => {
    const retpolines = asking('"target-features"="+sse2,+retpoline-indirect-calls"');
    expect(said(retpolines, 'x86_64-avx2', 'error')).toContain('+retpoline-indirect-calls');
    for (const [name, source] of [
      ['retpoline', retpolines],
      ['cf-protection-branch', asking('', flags({ 'cf-protection-branch': 1 }))],
    ]) {
      expect(said(source, 'ppc64le-pwr8', 'error')).toBe('');
      expect(said(source, 'ppc64le-pwr8', 'note')).toContain(name);
    }
  });
});
