import { load, loop, program, store } from './program';

export const triangular = program(
  `for (i = 0; i < n; i++)
  sum += i;`,
  loop({ name: 'triangle', parameters: '', sum: { type: 'i64', start: '0' }, body: ['%sum.next = add i64 %sum, %i'] }),
);

export const invariantExit = program(
  `for (i = 0; i < n; i++) {
  a[i] = 0;
  if (stop) break;
}`,
  loop({
    name: 'clear',
    parameters: 'ptr %a, i1 %stop',
    body: [store('0', 'i32', 'a'), 'br i1 %stop, label %exit, label %go.on', 'go.on:'],
  }),
);

export const shortLoop = program(
  `for (i = 0; i < 3; i++)
  sum = sum * 10 + a[i];`,
  loop({
    name: 'digits',
    parameters: 'ptr %a',
    trips: 3,
    sum: { type: 'i32', start: '0' },
    body: [load('x', 'i32', 'a'), '%tens = mul i32 %sum, 10', '%sum.next = add i32 %tens, %x'],
  }),
);

const polled = (trips: number) =>
  program(
    `for (i = 0; i < ${trips}; i++) {
  safepoint();  // lets the collector in
  sum = sum * 31 ^ a[i];
}`,
    `${loop({
      name: 'hash',
      parameters: 'ptr %a',
      trips,
      sum: { type: 'i32', start: '0' },
      body: [
        'call void @lanewise.safepoint()',
        load('x', 'i32', 'a'),
        '%old = mul i32 %sum, 31',
        '%sum.next = xor i32 %old, %x',
      ],
    })}

declare void @lanewise.safepoint()`,
  );

export const shortPolled = polled(11);
export const longPolled = polled(101);

export const misaligned = program(
  `// a is aligned to 16 bytes
for (i = 0; i < n; i++)
  a[i + 1] += 5;`,
  loop({
    name: 'bump',
    parameters: 'ptr align 16 %a',
    body: ['%j = add nuw nsw i64 %i, 1', load('x', 'i32', 'a', '%j'), '%y = add i32 %x, 5', 'store i32 %y, ptr %x.p'],
  }),
);

export const separable = program(
  `for (i = 0; i < n; i++) {
  a[i + 1] = a[i] * 3;
  d[i] = b[i] + 1;
}`,
  loop({
    name: 'both',
    parameters: 'ptr noalias %a, ptr noalias %d, ptr %b',
    body: [
      load('x', 'i32', 'a'),
      '%y = mul i32 %x, 3',
      '%j = add nuw nsw i64 %i, 1',
      store('%y', 'i32', 'a', '%j'),
      load('u', 'i32', 'b'),
      '%v = add i32 %u, 1',
      store('%v', 'i32', 'd'),
    ],
  }),
);
