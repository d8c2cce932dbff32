import { expect, test } from 'vitest';
import { withInsertions } from '../../src/app/state/source-text';
import { Session } from '../../src/compiler/pipeline/session';

const loop = (header, work) => `${header} {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi float [ 0.0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  ${work}
  %j = add nuw nsw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop
exit:
  ret float %t
}
`;
const copy = (header, destination = '%b') =>
  loop(
    `define float ${header}`,
    `%t = fadd reassoc float %s, %x
  %q = getelementptr inbounds float, ptr ${destination}, i64 %i
  store float %x, ptr %q`,
  );
const sum = (work) => loop('define float @f(ptr %a, i64 %n)', work);
const red = (text) => `\u001B[01;31m\u001B[K${text}\u001B[m\u001B[K`;

function editsFor(source) {
  const session = new Session();
  session.load(source);
  const { remarks } = session.compile(session.module.definitions().at(-1).name);
  return remarks.flatMap(({ fix }) => (fix?.kind === 'edit' ? [fix] : []));
}

// What the fix adds stands between « and ».
test.each([
  copy('@f(ptr %a, ptr «noalias »%b, i64 %n)'),
  copy('@f(ptr %a, float*« noalias »%b, i64 %n)'),
  copy('@f(ptr %a, ptr« noalias», i64 %n)', '%0'),
  copy('@"f(a, b)"({ i8, i8 } %z, ptr %a, ; first, (\n  ptr align 4 «noalias »%"q,", i64 %n)', '%"q,"'),
  copy('@f(ptr /* a, b */ %a, ptr /* c) */ «noalias »%b, i64 %n)'),
  copy('@copy(float*, float const*, long)(ptr %a, ptr «noalias »%b, i64 %n)'),
  copy(`@größe<float>(float*, long)(${red('ptr')} %a, ${red('ptr')} «noalias »${red('%b')}, i64 %n)`),
  `define void @g(ptr %y, ptr %z) { ret void } ${copy('@f(ptr %a, ptr «noalias »%b, i64 %n)')}`,
  sum('%t = fadd« reassoc» float %s, %x'),
  sum('/* %u = x */ %t /* = y */ = fadd« reassoc» float %s, %x'),
  sum(`${red('%t')} = ${red('fadd« reassoc»')} float %s, %x`),
  sum('%u = fadd« reassoc» float %s, %x %t = fadd« reassoc» float %u, %x'),
  `define float @plus(float %l, float %r) {\n  %t = fadd« reassoc» float %l, %r\n  ret float %t\n}
${sum('%t = call float @plus(float %s, float %x)')}`,
  sum('%t = tail call« reassoc» float @llvm.fmuladd.f32(float %x, float %x, float %s)'),
])('edit %# lands in its place, and is not asked for again', (marked) => {
  const source = marked.replace(/«.*?»/g, '');
  const fixed = withInsertions(source, editsFor(source)[0].insertions);
  expect(fixed).toBe(marked.replace(/[«»]/g, ''));
  expect(editsFor(fixed)).toEqual([]);
});

test.each([['a place between two demangled names', copy('@f(int)(ptr %a, ptr %b, i64 %n) comdat($f(int))')]])(
  'there is no edit for %s',
  (_name, source) => {
    expect(editsFor(source)).toEqual([]);
  },
);
