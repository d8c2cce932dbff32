import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compile } from '../../src';
import { targets } from '../../src/compiler/targets';
import { canHost, runHosted } from '../support/hosted';
import { is32Bit } from '../support/toolchain';

const driver = readFileSync(new URL('unwind-driver.cpp', import.meta.url), 'utf8');
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** Keeps values of a type alive across `middle`. */
const holding = (type, count, middle, name = 'v') => `
  ${times(count, (n) => `%${name}${n} = load volatile ${type}, ptr @cell`)}
  ${middle}
  ${times(count, (n) => `store volatile ${type} %${name}${n}, ptr @cell`)}`;
const busy = (middle) => holding('i64', 32, holding('double', 20, holding('<4 x i32>', 34, middle, 'q'), 'd'), 'x');

const sink = (pointer = 'null') => `call void @sink(ptr ${pointer})`;
const buffer = (bytes, align = 16) => `%b = alloca [${bytes} x i8], align ${align}\n store volatile i8 0, ptr %b`;
const dynamic = '%c = alloca i8, i64 %n';
const probed = '"probe-stack"="inline-asm"';
const signed = '"sign-return-address"="all" "branch-target-enforcement"';

/** Three ways out, so that code lies after an epilogue. A leaf calls nothing. */
const framed = (start, middle, isLeaf = false) => `
  ${start}
  switch i64 %n, label %long [i64 0, label %short  i64 1, label %tail]
short:
  ret void
tail:
  ${holding('i64', 3, middle, 't')}
  ${isLeaf ? '' : 'tail call void @last()'}
  ret void
long:
  ${middle}
  ret void`;

/** The frame can be built on one arm and dropped before the arms meet. */
const rejoining = (middle) => `
  %isShort = icmp eq i64 %n, 0
  br i1 %isShort, label %done, label %long
long:
  ${middle}
  br label %done
done:
  store volatile i8 0, ptr @cell
  ret void`;

const common = {
  rejoins: ['', rejoining(busy(sink()))],
  rejoinsSigned: [`"frame-pointer"="all" ${signed}`, rejoining(holding('i64', 3, sink()))],
  saves: ['', `${busy(sink())}\n ret void`],
  leafSaves: ['', `${busy('')}\n ret void`],
  exits: ['', framed(buffer(40), sink('%b'))],
  large: ['', framed(buffer(70000), sink('%b'))],
  largeSaves: ['', `${buffer(70000)}\n ${holding('<4 x i32>', 3, sink('%b'))}\n ret void`],
  leafLarge: ['', framed(buffer(70000), '', true)],
  aligned: ['', framed(buffer(100, 256), sink('%b'))],
  dynamic: ['', framed(dynamic, sink('%c'))],
  alignedDynamic: ['', `${buffer(40000, 64)}\n ${dynamic}\n ${holding('<4 x i32>', 3, sink('%c'))}\n ret void`],
  chained: ['"frame-pointer"="all"', framed(buffer(40), sink('%b'))],
  leafChained: ['"frame-pointer"="all"', framed(buffer(40), '', true)],
  realigned: ['"stackrealign" alignstack(32)', framed('', sink())],
  probedPages: [probed, framed(buffer(10000), sink('%b'))],
  leafProbedPages: [probed, framed(buffer(10000), '', true)],
  probedLoop: [probed, framed(buffer(100000), sink('%b'))],
  leafProbedLoop: [probed, framed(buffer(100000), '', true)],
  probedAligned: [probed, framed(`${buffer(100000, 128)}\n ${dynamic}`, sink('%c'))],
  guarded: [`sspreq "zero-call-used-regs"="used" ${signed}`, framed(buffer(40), sink('%b'))],
  otherKey: [`${signed} "sign-return-address-key"="b_key"`, framed('', sink())],
};

const scalable = '<vscale x 4 x i32>';
const withScalable = {
  scalableSlot: [probed, framed(`%z = alloca <vscale x 64 x i32>`, sink('%z'))],
  scalableSaves: ['', `call void @keepsScalable(${scalable} zeroinitializer)\n ret void`],
};
const keepsScalable = `define void @keepsScalable(${scalable} %z) {
  ${holding(scalable, 30, sink())}
  ret void
}`;

function moduleFor({ scalable }) {
  const cases = Object.entries({ ...common, ...(scalable && withScalable) });
  const list = (prefix) =>
    `[${cases.length + 1} x ptr] [${cases.map(([name]) => `ptr @${prefix}${name}, `).join('')}ptr null]`;
  return `
@cell = global [256 x i8] zeroinitializer, align 16
@functions = global ${list('')}
@names = global ${list('name.')}
declare void @sink(ptr)
define dso_local void @last() {
  ret void
}
${scalable ? keepsScalable : ''}
${cases
  .map(
    ([name, [attributes, body]]) => `@name.${name} = constant [${name.length + 1} x i8] c"${name}\\00"
define void @${name}(i64 %n) ${attributes} {${body}\n}`,
  )
  .join('\n')}`;
}

/** Lists the address of every instruction in `places`. */
function withPlaces(assembly) {
  let count = 0;
  const labelled = assembly.replace(/^ {2}[a-z]/gm, (start) => `.Lplace${count++}:\n${start}`);
  return `${labelled}.data\n.p2align 3\n.globl places, places_end\nplaces:\n${times(count, (n) => `.quad .Lplace${n}`)}\nplaces_end:\n`;
}

for (const [index, target] of targets.entries()) {
  // Each architecture has two targets, and so meets both assemblers and both places for a frame.
  const [toolchain, passes] = index % 2 === 0 ? ['gnu', []] : ['llvm', ['shrink-wrap']];
  test.runIf(canHost(target.name) && !is32Bit(target.name))(
    `on ${target.name}, the caller is found from every instruction, and exceptions pass`,
    () => {
      const { text, diagnostics } = compile(moduleFor(target), { target: target.name, passes });
      expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
      const files = { 'driver.cpp': driver, 'ours.s': withPlaces(text) };
      const { status, stdout } = runHosted(target.name, toolchain, { files, flags: ['-l:libstdc++.so.6', '-lgcc_s'] });
      expect({ status, faults: String(stdout) }).toEqual({ status: 0, faults: '' });
    },
  );
}
