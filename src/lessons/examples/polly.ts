import { DATA_LAYOUT } from '../programs/program';
import { example } from './example';

export const forwardedTree = example({
  id: 'forwarded-tree',
  group: 'Loops',
  title: 'Recompute a value to free a loop',
  summary:
    'Once each statement computes its own %level, the loop splits and half of it vectorises. Switch forward-optree off to compare.',
  c: `void envelope(float *restrict out, float *restrict left, const float *restrict in, float gain, long n) {
  for (long i = 0; i < n; i++) {
    float level = in[i] * gain;
    if (level < left[i]) left[i + 1] = left[i] - level;
    out[i] = level + 1;
  }
}`,
  document: {
    selection: { stage: 'forward-optree' },
    front: ['scop'],
    source: `; %level ties out[i], which could be vectorised, to left[i + 1], which needs left[i].
define void @envelope(ptr noalias %out, ptr noalias %left, ptr noalias %in, float %gain, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %measure, label %done

measure:
  %i = phi i64 [ 0, %entry ], [ %next, %emit ]
  %next = add nuw nsw i64 %i, 1
  %in.p = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %in.p
  %level = fmul float %x, %gain
  %left.p = getelementptr inbounds float, ptr %left, i64 %i
  %room = load float, ptr %left.p
  %fits = fcmp olt float %level, %room
  br i1 %fits, label %spend, label %emit

spend:
  %rest = fsub float %room, %level
  %rest.p = getelementptr inbounds float, ptr %left, i64 %next
  store float %rest, ptr %rest.p
  br label %emit

emit:
  %y = fadd float %level, 1.0
  %out.p = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %out.p
  %more = icmp slt i64 %next, %n
  br i1 %more, label %measure, label %done

done:
  ret void
}

${DATA_LAYOUT}
`,
  },
});
