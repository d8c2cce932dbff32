import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src';
import { assemble, canRun, linkAndRun, machines, runTool } from '../support/toolchain';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const source = read('kernels.c');

const kernels = [...source.matchAll(/((?:^\/\/ [\w-]+: .*\n)*)^(KERNEL|OVERLAPPING)\((\w+)/gm)].map(
  ([, notes, macro, name]) => ({
    name,
    overlaps: macro === 'OVERLAPPING',
    notes: Object.fromEntries([...notes.matchAll(/^\/\/ ([\w-]+): (.*)$/gm)].map(([, key, text]) => [key, text])),
  }),
);

const forms = {
  O0: ['-O0'],
  O2: ['-O2', '-fno-vectorize', '-fno-slp-vectorize', '-fno-unroll-loops'],
};

function clang(target, text, ...flags) {
  const common = [
    `--target=${machines[target].triple}`,
    ...(/^(armv7|i686)/.test(target) ? machines[target].clangFlags : []),

    '-ffreestanding',
    '-ffp-contract=off',
    '-w',
    '-x',
    'c',
    '-',
    '-o',
    '-',
  ];
  return runTool('clang-22', [...common, ...flags], text);
}

/** The driver, the table of kernels, and the kernels as clang compiles them. */
function referenceObject(target) {
  const renames = kernels.map(({ name }) => `#define ${name} reference_${name}\n`).join('');
  const undo = kernels.map(({ name }) => `#undef ${name}\nKernel ${name};\n`).join('');
  const rows = kernels.map(({ name, overlaps }) => `{${name}, (Kernel *)reference_${name}, ${+overlaps}},`).join('\n');
  return clang(target, `${read('driver.c')}${renames}${source}${undo}const Pair pairs[] = {${rows} {0}};`, '-c', '-O0');
}

describe.each(Object.keys(machines))('vectorize for %s', (target) => {
  if (!canRun(target)) return it.skip('needs LLVM and qemu');
  const once = (make) => {
    const known = new Map();
    return (key = '') => known.get(key) ?? known.set(key, make(key)).get(key);
  };
  const reference = once(() => referenceObject(target));
  const irOf = once((form) =>
    String(clang(target, source, '-S', '-emit-llvm', ...forms[form])).replaceAll('unroll.disable', 'none'),
  );
  const build = (form, options = {}) => {
    const { ok, text, report, diagnostics } = compile(irOf(form), { target, options });
    expect(ok, JSON.stringify(diagnostics)).toBe(true);
    const { status } = linkAndRun(target, [assemble(target, text), reference()]);
    expect(kernels[Number(status) - 1]?.name ?? status, 'the first kernel that is wrong').toBe(0);
    return { text, report };
  };

  it.each(Object.keys(forms))(
    'vectorises every kernel from clang -%s, with the right instructions and results',
    (form) => {
      const { text, report } = build(form);
      for (const { name, notes } of kernels.filter(({ notes }) => notes.only?.includes(target) ?? true)) {
        const remarks = report.remarks.filter((remark) => remark.function === name && remark.pass === 'vectorize');
        const said = remarks.map(({ code, message }) => `${code}: ${message}`).join('\n');
        if (target === 'armv7-neon' && said.startsWith('subnormals:')) continue;
        // RISC-V has no instruction for these two idioms.
        const lacksIdiom = target.startsWith('riscv') && /dot product|absolute differences/.test(notes.uses);
        expect.soft(said, name).toMatch(new RegExp(`^vectorised: .*${lacksIdiom ? '' : (notes.uses ?? '')}`, 'm'));
        const instruction = notes[target] ?? notes[target.split('-')[0]];
        const body = text.slice(text.indexOf(`\n${name}:`), text.indexOf(`.size`, text.indexOf(`\n${name}:`)));
        if (instruction) expect.soft(new RegExp(instruction).test(body), `${name} has ${instruction}`).toBe(true);
      }
    },
  );

  it('stays right with forced lanes, unrolling and peeling', () => {
    const { report } = build('O2', {
      'vectorize.lanes': 4,
      'vectorize.unroll': 3,
      'vectorize.peel': 'always',
      'vectorize.mode': 'traditional',
    });
    expect(report.remarks.filter(({ code }) => code === 'peeled').length).toBeGreaterThan(20);
  });

  if (/sve|avx2/.test(target)) {
    it('stays right when predicated mode is forced', () => {
      const { report } = build('O2', { 'vectorize.mode': 'predicated', 'vectorize.lanes': 4 });
      expect(report.stats.vectorize.loopsPredicated).toBeGreaterThan(8);
    });
  }
});
