import { expect, test } from 'vitest';
import { Session } from '../../src/compiler/pipeline/session';
import { Random } from '../support/random';

const original = `@scale = constant i32 3
define internal i32 @leaf(i32 %x) {
  %k = load i32, ptr @scale
  %y = mul i32 %x, %k
  ret i32 %y
}
define void @each(ptr %a, ptr %b, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %q = getelementptr i32, ptr %b, i64 %i
  %x = load i32, ptr %p
  %y = call i32 @middle(i32 %x)
  store i32 %y, ptr %q
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
@count = global i32 0
define internal i32 @opaque(i32 %x) noinline {
  %y = add i32 %x, 1
  ret i32 %y
}
define weak i32 @last(i32 %x) {
  %z = call i32 @opaque(i32 %x)
  %y = load i32, ptr @count
  ret i32 %y
}
define i32 @middle(i32 %x) {
  %y = call i32 @leaf(i32 %x)
  %z = xor i32 %y, 5
  ret i32 %z
}
attributes #0 = { nounwind }
`;

const insertions = [
  '',
  '; a comment',
  '  store i32 1, ptr @count',
  '  call i32 @leaf(i32 2)',
  '  store ptr @opaque, ptr @count',
  '  call void @undeclared()',
  '  %unused = fadd float 0.1, 0.1',
  '  %bad = add i32 %missing, 1',
  '  %early = add i32 %y, 1',
  '  %slot = alloca %unknown',
  '  store ptr blockaddress(@each, %exit), ptr @count',
  '  %half = add i32',
  '}',
  '{',
  '/*',
  '"',
  '\u00a0',
  '```',
  '@inside = global i32 0',
];

function mutated(text, random) {
  const lines = text.split('\n');
  const at = random.int(0, lines.length - 1);
  const kind = random.int(0, 3);
  if (kind === 0) lines[at] = lines[at].replace(/\d+$/, String(random.int(0, 8)));
  else if (kind === 1) lines.splice(at, 1);
  else lines.splice(at, 0, random.pick(insertions));
  return lines.join('\n');
}

const allOf = (session) => ({
  outline: session.outline,
  assembly: session.output('asm'),
  ir: session.output('ir').text,
  lines: session.outline.functions.map(({ name }) => session.compile(name).assembly.map(({ origin }) => origin)),
});

test('after any edits, a session gives what a new one would', () => {
  const random = new Random(1);
  const session = new Session();
  let [text, inPlace] = [original, 0];
  for (let step = 0; step < 400; step++) {
    text = step % 4 === 0 ? original : mutated(text, random);
    const [before, fresh] = [session.module, new Session()];
    session.load(text);
    fresh.load(text);
    if (session.module === before) inPlace++;
    expect(allOf(session), text).toEqual(allOf(fresh));
  }
  expect(inPlace).toBeGreaterThan(60);
}, 60_000);

test('an edit of one body, through an error and back, reads no other', () => {
  const session = new Session();
  session.load(original);
  const untouched = session.definition('last').entry;
  for (const line of ['%y = mul i32 %x,', '%y = mul i32 %x, 5\n']) {
    session.load(original.replace('%y = mul i32 %x, %k', line));
    expect(session.definition('last').entry).toBe(untouched);
  }
  expect(session.outline.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
});
