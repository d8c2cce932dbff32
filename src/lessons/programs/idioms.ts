import { load, loop, program, store } from './program';

const THREE_ARRAYS = 'ptr noalias %d, ptr noalias %a, ptr noalias %b';

/** `%x` and `%y`, promoted to `int` as C does. */
const promoted = (type: string, extension: string): string[] => [
  load('a.i', type, 'a'),
  load('b.i', type, 'b'),
  `%x = ${extension} ${type} %a.i to i32`,
  `%y = ${extension} ${type} %b.i to i32`,
];

export const average = program(
  `// unsigned char
for (i = 0; i < n; i++)
  d[i] = (a[i] + b[i] + 1) >> 1;`,
  loop({
    name: 'average',
    parameters: THREE_ARRAYS,
    body: [
      ...promoted('i8', 'zext'),
      '%xy = add i32 %x, %y',
      '%up = add i32 %xy, 1',
      '%half = lshr i32 %up, 1',
      '%z = trunc i32 %half to i8',
      store('%z', 'i8', 'd'),
    ],
  }),
);

export const saturate = program(
  `// unsigned char
for (i = 0; i < n; i++)
  d[i] = min(a[i] + b[i], 255);`,
  loop({
    name: 'brighten',
    parameters: THREE_ARRAYS,
    body: [
      ...promoted('i8', 'zext'),
      '%xy = add i32 %x, %y',
      '%over = icmp sgt i32 %xy, 255',
      '%capped = select i1 %over, i32 255, i32 %xy',
      '%z = trunc i32 %capped to i8',
      store('%z', 'i8', 'd'),
    ],
  }),
);

export const sumOfDifferences = program(
  `// unsigned char
for (i = 0; i < n; i++)
  sum += abs(a[i] - b[i]);`,
  loop({
    name: 'sad',
    parameters: 'ptr %a, ptr %b',
    sum: { type: 'i32', start: '0' },
    body: [
      ...promoted('i8', 'zext'),
      '%gap = sub nsw i32 %x, %y',
      '%size = call i32 @llvm.abs.i32(i32 %gap, i1 true)',
      '%sum.next = add i32 %sum, %size',
    ],
  }),
);

export const dotProduct = program(
  `// short
for (i = 0; i < n; i++)
  sum += a[i] * b[i];`,
  loop({
    name: 'dot',
    parameters: 'ptr %a, ptr %b',
    sum: { type: 'i32', start: '0' },
    body: [...promoted('i16', 'sext'), '%xy = mul nsw i32 %x, %y', '%sum.next = add i32 %sum, %xy'],
  }),
);

export const highBits = program(
  `// unsigned char
for (i = 0; i < n; i++)
  d[i] = a[i] * b[i] >> 8;`,
  loop({
    name: 'multiply',
    parameters: THREE_ARRAYS,
    body: [
      ...promoted('i8', 'zext'),
      '%xy = mul nsw i32 %x, %y',
      '%high = lshr i32 %xy, 8',
      '%z = trunc i32 %high to i8',
      store('%z', 'i8', 'd'),
    ],
  }),
);
