import { describe, expect, test } from 'vitest';
import { attachment } from '../../src/compiler/ir/metadata/node';
import { readModule } from '../../src/compiler/ir/reader';
import { hasTools } from '../support/toolchain';
import { loaded, optQuietly, readTestFile } from './support';

describe('nodes', () => {
  const { module } = readModule(`define i32 @f(ptr %p) {
  %a = load i32, ptr %p, !tbaa !0
  %b = load i32, ptr %p, !tbaa !1
  ret i32 %a, !other !{!"a, \\22b\\22}", i1 true, null, ptr @f, <2 x i8> <i8 1, i8 2>, !{}}
}
!llvm.module.flags = !{!8, !9}
!0 = !{!2, !2, i64 0}
!1 = !{ !3,!3, i64 0 } ; the same, through another name
!2 = !{!"int", !4, i64 0}
!3 = !{!"\\69nt", !4, i64 0}
!4 = !{!"root"}
!5 = distinct !{!"root"}
!6 = !{!7}
!7 = !{!6}
!8 = !{i32 8, !"PIC Level", i32 2}
!9 = !{i32 1, !"target-abi", !"lp64d"}`);
  const table = module.metadata;
  const [first, second, ret] = module.globals.get('f').instructions();

  test('with the same operands are one, whoever made them', () => {
    expect(attachment(first, 'tbaa')).toBe(attachment(second, 'tbaa'));
    expect(table.tuple(['root'])).toBe(table.get('!4'));
    expect(table.get('!5')).not.toBe(table.get('!4'));
    expect(table.selfReferential([])).not.toBe(table.selfReferential([]));
  });

  test('have their operands parsed', () => {
    const [text, flag, ...rest] = attachment(ret, 'other').operands;
    expect([text, flag.bits]).toEqual(['a, "b"}', 1n]);
    expect(rest.slice(0, 3).map(({ text }) => text)).toEqual(['null', 'ptr @f', '<2 x i8> <i8 1, i8 2>']);
    expect(rest[3]).toBe(table.tuple([]));
  });

  test('may lead back to themselves, or lie very deep', () => {
    expect(table.get('!6').operands[0].operands[0]).toBe(table.get('!6'));
    const chain = Array.from({ length: 20_000 }, (_, index) => `!${index + 1} = !{!${index}}`).join('\n');
    expect(readModule(`!0 = !{}\n${chain}`).module.metadata.get('!20000').operands).toHaveLength(1);
  });

  test('give the module its flags', () => {
    expect(['PIC Level', 'target-abi', 'PIE Level'].map((name) => module.moduleFlag(name))).toEqual([
      2,
      'lp64d',
      undefined,
    ]);
  });
});

describe.runIf(hasTools('opt-22'))('LLVM has no objection to what is printed', () => {
  const printed = (ir) => {
    const output = loaded(ir).output('ir', { passes: [] });
    optQuietly(output.text, '-passes=verify');
    return output;
  };

  test('for a variable that is lost', () => {
    expect(printed(readTestFile('findings/wrong-code/debug-value-null-node.ll')).text).toContain('#dbg_value(!{}, !5');
  });

  test('for a scope in place of a list of scopes', () => {
    const { text, diagnostics } = printed(readTestFile('findings/wrong-code/alias-scope-passed-through.ll'));
    expect(text).not.toContain('!alias.scope');
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ line: 4, message: expect.stringContaining('!alias.scope') }),
    );
  });

  const body = (statement) => `define void @f(ptr %p, i1 %c) {\n  ${statement}\n  br label %end\nend:\n  ret void\n}
!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!"int", !{!"root"}, i64 0}\n!3 = distinct !{}`;

  test.each([
    ['load i32, ptr %p', '!noalias', '!{!0}', '!{!1}'],
    ['load i32, ptr %p', '!tbaa', '!{!2}', '!{!2, !2, i64 0}'],
    ['load i32, ptr %p', '!range', '!{i8 0, i8 2}', '!{i32 0, i32 2}'],
    ['load i32, ptr %p', '!range', '!{i32 5, i32 9, i32 0, i32 2}', '!{i32 0, i32 2, i32 5, i32 9}'],
    ['load ptr, ptr %p', '!nonnull', '!{i32 1}', '!{}'],
    ['load ptr, ptr %p', '!align', '!{i64 3}', '!{i64 4}'],
    ['load ptr, ptr %p', '!dereferenceable', '!{i32 4}', '!{i64 4}'],
    ['load i32, ptr %p', '!llvm.access.group', '!0', '!3'],
    ['fdiv float 1.0, 3.0', '!fpmath', '!{}', '!{float 2.5}'],
    ['select i1 %c, i8 0, i8 1', '!prof', '!{!"branch_weights", i32 1}', '!{!"branch_weights", i32 1, i32 9}'],
  ])('for %s with a wrong %s, while a right one stays', (statement, kind, wrong, right) => {
    expect(printed(body(`${statement}, ${kind} ${wrong}`)).text).not.toContain(kind);
    expect(printed(body(`${statement}, ${kind} ${right}`)).text).toContain(`${kind} ${right}`);
  });

  const described = readTestFile('findings/wrong-code/debug-value-null-node.ll');
  test.each([
    ['no list of compile units', described.replace(/^!llvm.dbg.cu.*/m, '')],
    ['no version', described.replace(/^!llvm.module.flags.*/m, '')],
    ['a location that is none', described.replace('ret void, !dbg !6', 'ret void, !dbg !2')],
    ['a function without its subprogram', described.replace('@f() !dbg !3', '@f()')],
    ['a record of what is no variable', described.replace('metadata !5', 'metadata !2')],
  ])('for debug information with %s', (_, ir) => {
    expect(optQuietly(printed(ir).text, '-passes=verify')).toContain('!DICompileUnit');
  });
});
