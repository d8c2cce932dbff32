import { expect, test } from 'vitest';
import { compile } from '../../src';

test('a branch on 20,000 tests joined by || does not overflow the search for special iterations', () => {
  const links = Array.from(
    { length: 20_000 },
    (_, k) => `%t${k} = icmp eq i64 %i, ${k}\n%c${k + 1} = select i1 %c${k}, i1 true, i1 %t${k}`,
  );
  const source = `define void @f(ptr %p, i64 %n, i1 %c0) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  ${links.join('\n')}
  br i1 %c${links.length}, label %write, label %latch
write:
  store i8 1, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`;
  const { diagnostics } = compile(source, { emit: 'ir', passes: ['split-borders', 'loop-peel'] });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});
