/** Small modules for the browser tests. */

export const vectorAdd = `define void @add(ptr %a, ptr %b) {
  %x = load <4 x i32>, ptr %a
  %y = load <4 x i32>, ptr %b
  %sum = add <4 x i32> %x, %y
  store <4 x i32> %sum, ptr %a
  ret void
}
`;

export const unoptimised = `define i32 @scale(i32 %0) {
  %2 = alloca i32
  store i32 %0, ptr %2
  %3 = load i32, ptr %2
  %4 = mul i32 %3, 8
  %5 = xor i32 %4, 77
  %6 = sub i32 %5, %4
  ret i32 %6
}
`;

export const floatSum = `define float @sum(ptr %x) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %new, %loop ]
  %p = getelementptr float, ptr %x, i64 %i
  %xi = load float, ptr %p
  %new = fadd float %total, %xi
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %done

done:
  ret float %new
}
`;

/** `count` functions of `length` instructions that no pass can fold. */
export function manyFunctions(count: number, length: number): string {
  const opcodes = ['add', 'xor', 'mul'];
  const body = (seed: number) =>
    Array.from(
      { length },
      (_, at) => `  %v${at + 1} = ${opcodes[at % 3]} i64 %v${at}, ${at % 2 ? '%k' : seed * 7919 + at * 104729}\n`,
    );
  const define = (index: number) =>
    `define i64 @f${index}(i64 %v0, i64 %k) {\n${body(index + 1).join('')}  ret i64 %v${length}\n}\n`;
  return Array.from({ length: count }, (_, index) => define(index)).join('');
}
