import { program } from './program';

const V4 = '<4 x i32>';
const V4I1 = '<4 x i1>';

export const allOnSelect = program(
  '// ispc, in code that every lane runs\nr = all_on ? x + y : x;',
  `define ${V4} @blend(${V4} %x, ${V4} %y) {
  %sum = add ${V4} %x, %y
  %r = select ${V4I1} <i1 true, i1 true, i1 poison, i1 true>, ${V4} %sum, ${V4} %x
  ret ${V4} %r
}`,
);

export const widenedMask = program(
  '// ispc keeps masks as 32-bit lanes\nr = x < y ? y - x : x;',
  `define ${V4} @blend(${V4} %x, ${V4} %y) {
  %less = icmp slt ${V4} %x, %y
  %wide = sext ${V4I1} %less to ${V4}
  %mask = trunc ${V4} %wide to ${V4I1}
  %gap = sub ${V4} %y, %x
  %r = select ${V4I1} %mask, ${V4} %gap, ${V4} %x
  ret ${V4} %r
}`,
);

export const constantQuery = program(
  '// ispc\nif (all(mask)) *p = x;\nelse masked_store(p, x, mask);',
  `define void @put(ptr %p, ${V4} %x) {
entry:
  %bits = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> splat (float -1.0))
  %all = icmp eq i32 %bits, 15
  br i1 %all, label %fast, label %slow

fast:
  store ${V4} %x, ptr %p
  ret void

slow:
  call void @masked_store(ptr %p, ${V4} %x)
  ret void
}

declare void @masked_store(ptr, ${V4})`,
);

export const hiddenMask = program(
  '// The mask is all on, but says so obscurely.\nmasked_store(p, x, (x | 1) != (x << 1));',
  `define void @put(ptr %p, ${V4} %x) {
  %odd = or ${V4} %x, splat (i32 1)
  %even = shl ${V4} %x, splat (i32 1)
  %mask = icmp ne ${V4} %odd, %even
  call void @llvm.masked.store.v4i32.p0(${V4} %x, ptr align 4 %p, ${V4I1} %mask)
  ret void
}`,
);

/** Builds a vector from the given lanes, such as `a0` or `b3`, one at a time. */
function laneByLane(parameters: readonly string[], lanes: readonly string[]): string {
  const moves = lanes.map(
    (lane, at) =>
      `  %${lane}.${at} = extractelement ${V4} %${lane[0]}, i64 ${lane[1]}\n` +
      `  %r${at} = insertelement ${V4} ${at === 0 ? 'poison' : `%r${at - 1}`}, i32 %${lane}.${at}, i64 ${at}\n`,
  );
  return `define ${V4} @pick(${parameters.map((name) => `${V4} %${name}`).join(', ')}) {\n${moves.join('')}  ret ${V4} %r3\n}`;
}

export const zipByHand = program(
  'r = (v4){ a[0], b[0], a[1], b[1] };',
  laneByLane(['a', 'b'], ['a0', 'b0', 'a1', 'b1']),
);
export const threeSources = program(
  'r = (v4){ a[0], b[0], c[2], c[3] };',
  laneByLane(['a', 'b', 'c'], ['a0', 'b0', 'c2', 'c3']),
);

export const oddShuffle = program(
  'r = __builtin_shufflevector(a, b, 3, 17, 17, 0, …);',
  `define <16 x i8> @pick(<16 x i8> %a, <16 x i8> %b) {
  %r = shufflevector <16 x i8> %a, <16 x i8> %b, <16 x i32> <${[3, 17, 17, 0, 9, 30, 2, 5, 21, 1, 8, 8, 26, 4, 15, 19].map((lane) => `i32 ${lane}`).join(', ')}>
  ret <16 x i8> %r
}`,
);

export const addInMemory = program(
  '*d = *a + *b;  // vector int',
  `define void @add(ptr %d, ptr %a, ptr %b) {
  %x = load ${V4}, ptr %a
  %y = load ${V4}, ptr %b
  %z = add ${V4} %x, %y
  store ${V4} %z, ptr %d
  ret void
}`,
);

export const splatInWeb = program(
  'sum = *a + *b;\n*d = sum ^ vec_splat(sum, 1);',
  `define void @add_lane(ptr %d, ptr %a, ptr %b) {
  %x = load ${V4}, ptr %a
  %y = load ${V4}, ptr %b
  %sum = add ${V4} %x, %y
  %lane = shufflevector ${V4} %sum, ${V4} poison, ${V4} splat (i32 1)
  %z = xor ${V4} %sum, %lane
  store ${V4} %z, ptr %d
  ret void
}`,
);

export const argumentInLoop = program(
  '// k is a vector argument\nfor (i = 0; i < n; i++)\n  a[i] += k;',
  `define void @add_each(ptr %a, ${V4} %k, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds ${V4}, ptr %a, i64 %i
  %x = load ${V4}, ptr %p
  %y = add ${V4} %x, %k
  store ${V4} %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}`,
);

export const wideAdd = program(
  '*d = *a + *b;  // 16 ints',
  `define void @add(ptr %d, ptr %a, ptr %b) {
  %x = load <16 x i32>, ptr %a
  %y = load <16 x i32>, ptr %b
  %z = add <16 x i32> %x, %y
  store <16 x i32> %z, ptr %d
  ret void
}`,
);

export const wideInteger = program(
  'return a + b;  // __int128',
  `define i128 @add(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}`,
);

export const scaledLoad = program(
  'return k + a[i + 2];',
  `define i32 @get(ptr %a, i64 %i, i32 %k) {
  %j = add i64 %i, 2
  %p = getelementptr i32, ptr %a, i64 %j
  %x = load i32, ptr %p
  %r = add i32 %k, %x
  ret i32 %r
}`,
);

export const liveAcrossCall = program(
  'v4 sum = a + b;\ntick();\nreturn sum;',
  `define ${V4} @keep(${V4} %a, ${V4} %b) {
  %sum = add ${V4} %a, %b
  call void @tick()
  ret ${V4} %sum
}

declare void @tick()`,
);
