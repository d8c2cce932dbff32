/** Calls of code that a file test cannot hold: LLVM's own, and a `setjmp`. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src';
import { assemble, canRun, compileWithLlvm, linkAndRun } from '../support/toolchain';

function statusOf(target: string, source: string, other: Buffer): number | string {
  const { text, diagnostics } = compile(source, { target });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return linkAndRun(target, [assemble(target, text), other]).status;
}

const range = (first: number, count: number): number[] => Array.from({ length: count }, (_, index) => first + index);

/** The registers that calls keep, how one is stored and loaded, and how the return address gets among them. */
const jumpBuffers = {
  'x86_64-avx2': {
    registers: ['rbx', 'rbp', 'r12', 'r13', 'r14', 'r15', 'rsp', 'rcx'],
    store: (reg: string, offset: number) => `movq %${reg}, ${offset}(%rdi)`,
    load: (reg: string, offset: number) => `movq ${offset}(%rdi), %${reg}`,
    enter: 'popq %rcx',
    leave: (result: number) => `movl $${result}, %eax\njmpq *%rcx`,
  },
  'aarch64-neon': {
    registers: [...range(19, 12), 9].map((number) => `x${number}`),
    store: (reg: string, offset: number) => `str ${reg}, [x0, #${offset}]`,
    load: (reg: string, offset: number) => `ldr ${reg}, [x0, #${offset}]`,
    enter: 'mov x9, sp',
    leave: (result: number) => `mov sp, x9\nmov w0, #${result}\nret`,
  },
  'ppc64le-pwr8': {
    registers: [0, 1, ...range(14, 18)].map(String),
    store: (reg: string, offset: number) => `std ${reg}, ${offset}(3)`,
    load: (reg: string, offset: number) => `ld ${reg}, ${offset}(3)`,
    enter: 'mflr 0',
    leave: (result: number) => `mtlr 0\nli 3, ${result}\nblr`,
  },
};

describe.each(Object.entries(jumpBuffers))('%s', (target, { registers, store, load, enter, leave }) => {
  test.skipIf(!canRun(target)).each([
    ['signext i8', 'sext', -128],
    ['zeroext i8', 'zext', 128],
    ['signext i16', 'sext', -32640],
    ['zeroext i16', 'zext', 32896],
    ['zeroext i1', 'zext', 0],
  ])("reads LLVM's %s result", (result, extension, expected) => {
    const type = result.split(' ')[1];
    const callee = `define ${result} @narrow(i32 %x) {\n%r = trunc i32 %x to ${type}\nret ${type} %r\n}`;
    const caller = `declare ${result} @narrow(i32)
      define i32 @main() {
        %r = call ${result} @narrow(i32 ${0x12348080})
        %wide = ${extension} ${type} %r to i32
        %slot = alloca i32
        store volatile i32 %wide, ptr %slot
        %stored = load volatile i32, ptr %slot
        %isWrong = icmp ne i32 %stored, ${expected}
        %status = zext i1 %isWrong to i32
        ret i32 %status
      }`;
    expect(statusOf(target, caller, compileWithLlvm(target, callee, '-O2'))).toBe(0);
  });

  test.skipIf(!canRun(target))('keeps spilled values for the second return of setjmp', () => {
    const all = (move: typeof store) => registers.map((reg, index) => move(reg, 8 * index)).join('\n');
    const library = `.globl setjmp, longjmp
      setjmp:\n${enter}\n${all(store)}\n${leave(0)}
      longjmp:\n${all(load)}\n${leave(1)}\n`;
    // More values than any target has registers for. On the first return each is dead once its successor is made.
    const count = 24;
    const each = (line: (index: number) => string) => range(0, count).map(line).join('\n');
    const source = `@buffer = global [32 x i64] zeroinitializer
      @one = global i32 1
      @sink = global i32 0
      declare i32 @setjmp(ptr) returns_twice
      declare void @longjmp(ptr)
      declare void @lanewise.safepoint()
      define i32 @main() {
      entry:
        ${each((index) => `%old${index} = load volatile i32, ptr @one`)}
        %second = call i32 @setjmp(ptr @buffer)
        %isFirst = icmp eq i32 %second, 0
        br i1 %isFirst, label %loop, label %after
      loop:
        ${each((index) => `%now${index} = phi i32 [%old${index}, %entry], [%new${index}, %loop]`)}
        ${each((index) => `%new${index} = mul i32 %now${index}, 3`)}
        call void @lanewise.safepoint()
        ${each((index) => `store volatile i32 %new${index}, ptr @sink`)}
        %more = icmp ult i32 %new0, 20
        br i1 %more, label %loop, label %jump
      jump:
        call void @longjmp(ptr @buffer)
        unreachable
      after:
        %sum0 = add i32 0, 0
        ${each((index) => `%sum${index + 1} = add i32 %sum${index}, %old${index}`)}
        ret i32 %sum${count}
      }`;
    expect(statusOf(target, source, assemble(target, library))).toBe(count);
  });
});
