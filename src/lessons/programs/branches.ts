import { load, loop, program, store } from './program';

const TWO_ARRAYS = 'ptr noalias %d, ptr noalias %a';

export const ifElse = program(
  `for (i = 0; i < n; i++)
  d[i] = a[i] > 0 ? a[i] * 3 : 7;`,
  loop({
    name: 'choose',
    parameters: TWO_ARRAYS,
    body: [
      load('x', 'i32', 'a'),
      '%positive = icmp sgt i32 %x, 0',
      'br i1 %positive, label %then, label %join',
      'then:',
      '%tripled = mul i32 %x, 3',
      'br label %join',
      'join:',
      '%y = phi i32 [ %tripled, %then ], [ 7, %loop ]',
      store('%y', 'i32', 'd'),
    ],
  }),
);

export const conditionalStore = program(
  `for (i = 0; i < n; i++)
  if (a[i] > 0) d[i] = a[i];`,
  loop({
    name: 'keep_positive',
    parameters: TWO_ARRAYS,
    body: [
      load('x', 'i32', 'a'),
      '%positive = icmp sgt i32 %x, 0',
      'br i1 %positive, label %then, label %join',
      'then:',
      store('%x', 'i32', 'd'),
      'br label %join',
      'join:',
    ],
  }),
);

export const nestedConditions = program(
  `for (i = 0; i < n; i++)
  if (a[i] != 0)
    if (d[i] > 100) d[i] /= a[i];`,
  loop({
    name: 'scale_down',
    parameters: TWO_ARRAYS,
    body: [
      load('x', 'i32', 'a'),
      '%nonzero = icmp ne i32 %x, 0',
      'br i1 %nonzero, label %look, label %join',
      'look:',
      load('y', 'i32', 'd'),
      '%large = icmp ugt i32 %y, 100',
      'br i1 %large, label %divide, label %join',
      'divide:',
      '%z = udiv i32 %y, %x',
      'store i32 %z, ptr %y.p',
      'br label %join',
      'join:',
    ],
  }),
);

export const search = program(
  `for (i = 0; i < n; i++)
  if (a[i] == key) break;
  else d[i] = a[i];`,
  loop({
    name: 'copy_until',
    parameters: `${TWO_ARRAYS}, i32 %key`,
    body: [
      load('x', 'i32', 'a'),
      '%found = icmp eq i32 %x, %key',
      'br i1 %found, label %exit, label %copy',
      'copy:',
      store('%x', 'i32', 'd'),
    ],
  }),
);

export const invariantFlag = program(
  `for (i = 0; i < n; i++) {
  d[i] += 1;
  if (clear) a[i] = 0;
}`,
  loop({
    name: 'count_and_clear',
    parameters: `${TWO_ARRAYS}, i1 %clear`,
    body: [
      load('x', 'i32', 'd'),
      '%y = add i32 %x, 1',
      'store i32 %y, ptr %x.p',
      'br i1 %clear, label %then, label %join',
      'then:',
      store('0', 'i32', 'a'),
      'br label %join',
      'join:',
    ],
  }),
);
