/** Programs that do the same to neighbouring elements. */
import { load, loop, program } from './program';

const lanes = [0, 1, 2, 3];

export const fourSums = program(
  lanes.map((lane) => `d[${lane}] = a[${lane}] + ${10 * lane + 10};`).join('\n'),
  `define void @four_sums(ptr noalias %d, ptr noalias %a) {
${lanes
  .flatMap((lane) => [
    ...load(`x${lane}`, 'i32', 'a', `${lane}`).split('\n'),
    `%y${lane} = add i32 %x${lane}, ${10 * lane + 10}`,
    `%d${lane} = getelementptr inbounds i32, ptr %d, i64 ${lane}`,
    `store i32 %y${lane}, ptr %d${lane}`,
  ])
  .map((line) => `  ${line}`)
  .join('\n')}
  ret void
}`,
);

export const stereoGain = program(
  `for (i = 0; i < n; i++) {
  a[2*i] *= left;
  a[2*i + 1] *= right;
}`,
  loop({
    name: 'balance',
    parameters: 'ptr %a, float %left, float %right',
    body: [
      '%even = shl nuw nsw i64 %i, 1',
      '%odd = add nuw nsw i64 %even, 1',
      load('l', 'float', 'a', '%even'),
      load('r', 'float', 'a', '%odd'),
      '%l.new = fmul float %l, %left',
      '%r.new = fmul float %r, %right',
      'store float %l.new, ptr %l.p',
      'store float %r.new, ptr %r.p',
    ],
  }),
);
