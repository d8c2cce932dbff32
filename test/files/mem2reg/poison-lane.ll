; A store into half of a poison lane must survive.

; run: @f(1, 3) == 3
define i32 @f(i64 %hi, i32 %x) {
  %u = alloca <2 x i64>
  %v = insertelement <2 x i64> poison, i64 %hi, i32 1
  store <2 x i64> %v, ptr %u
  store i32 %x, ptr %u
  %p = getelementptr i8, ptr %u, i64 4
  store i32 %x, ptr %p
  %w = load <2 x i64>, ptr %u
  %e = extractelement <2 x i64> %w, i32 0
  %r = trunc i64 %e to i32
  ret i32 %r
}

; run: @loop(1, 3, true) == 3
define i32 @loop(i64 %hi, i32 %x, i1 %c) {
entry:
  %u = alloca <2 x i64>
  %v = insertelement <2 x i64> poison, i64 %hi, i32 1
  store <2 x i64> %v, ptr %u
  store i32 %x, ptr %u
  br i1 %c, label %a, label %b
a:
  %p = getelementptr i8, ptr %u, i64 8
  store i32 7, ptr %p
  br label %b
b:
  %r = load i32, ptr %u
  ret i32 %r
}
