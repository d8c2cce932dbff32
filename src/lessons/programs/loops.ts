import { load, loop, program, store } from './program';

const sumOfTwo = [load('x', 'i32', 'a'), load('y', 'i32', 'b'), '%z = add i32 %x, %y', store('%z', 'i32', 'd')];

export const addArrays = program(
  `// d, a and b are restrict
for (i = 0; i < n; i++)
  d[i] = a[i] + b[i];`,
  loop({ name: 'add', parameters: 'ptr noalias %d, ptr noalias %a, ptr noalias %b', body: sumOfTwo }),
);

export const addOverlapping = program(
  `// d, a and b may overlap
for (i = 0; i < n; i++)
  d[i] = a[i] + b[i];`,
  loop({ name: 'add', parameters: 'ptr %d, ptr %a, ptr %b', body: sumOfTwo }),
);

const shiftedBy = (distance: number) =>
  program(
    `for (i = 0; i < n; i++)
  a[i + ${distance}] = a[i] * 3;`,
    loop({
      name: 'grow',
      parameters: 'ptr %a',
      body: [
        load('x', 'i32', 'a'),
        '%y = mul i32 %x, 3',
        `%j = add nuw nsw i64 %i, ${distance}`,
        store('%y', 'i32', 'a', '%j'),
      ],
    }),
  );

export const distanceOne = shiftedBy(1);
export const distanceFour = shiftedBy(4);

export const histogram = program(
  `for (i = 0; i < n; i++)
  bins[a[i]]++;`,
  loop({
    name: 'histogram',
    parameters: 'ptr noalias %bins, ptr noalias %a',
    body: [
      load('byte', 'i8', 'a'),
      '%bin = zext i8 %byte to i64',
      load('count', 'i32', 'bins', '%bin'),
      '%up = add i32 %count, 1',
      'store i32 %up, ptr %count.p',
    ],
  }),
);

export const intSum = program(
  `for (i = 0; i < n; i++)
  sum += a[i];`,
  loop({
    name: 'sum',
    parameters: 'ptr %a',
    sum: { type: 'i32', start: '0' },
    body: [load('x', 'i32', 'a'), '%sum.next = add i32 %sum, %x'],
  }),
);

export const strictFloatSum = program(
  `// float
for (i = 0; i < n; i++)
  sum += a[i];`,
  loop({
    name: 'sum',
    parameters: 'ptr %a',
    sum: { type: 'float', start: '0.0' },
    body: [load('x', 'float', 'a'), '%sum.next = fadd float %sum, %x'],
  }),
);

export const maximum = program(
  `for (i = 0; i < n; i++)
  if (a[i] > most) most = a[i];`,
  loop({
    name: 'maximum',
    parameters: 'ptr %a',
    sum: { type: 'i16', start: '-32768' },
    body: [load('x', 'i16', 'a'), '%above = icmp sgt i16 %x, %sum', '%sum.next = select i1 %above, i16 %x, i16 %sum'],
  }),
);

export const strideTwo = program(
  `for (i = 0; i < n; i++)
  mono[i] = lr[2 * i] + lr[2 * i + 1];`,
  loop({
    name: 'mix_down',
    parameters: 'ptr noalias %mono, ptr noalias %lr',
    body: [
      '%even = shl nuw nsw i64 %i, 1',
      '%odd = add nuw nsw i64 %even, 1',
      load('left', 'float', 'lr', '%even'),
      load('right', 'float', 'lr', '%odd'),
      '%both = fadd float %left, %right',
      store('%both', 'float', 'mono'),
    ],
  }),
);

export const differences = program(
  `for (i = 0; i < n; i++) {
  d[i] = a[i] - before;
  before = a[i];
}`,
  loop({
    name: 'differences',
    parameters: 'ptr noalias %d, ptr noalias %a',
    body: [
      '%before = phi i32 [ 0, %entry ], [ %x, %loop ]',
      load('x', 'i32', 'a'),
      '%step = sub i32 %x, %before',
      store('%step', 'i32', 'd'),
    ],
  }),
);
