; passes: dse
@cell = global [4 x i32] zeroinitializer

; counter: dse.writesErased == 1
; no-ir: store i32 7
; run: @both_paths(@cell, true) == 1
; run: @both_paths(@cell, false) == 0
define i32 @both_paths(ptr %p, i1 %c) {
  store i32 7, ptr %p
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %join
b:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 16, i1 false)
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; The first is read through another pointer, and the second is only partly overwritten.
; ir: store i32 -1
; ir: store i32 7
; run: @still_needed(@cell, @cell) == 7
define i32 @still_needed(ptr %p, ptr %q) {
  store i32 7, ptr %p
  %v = load i32, ptr %q
  store i32 -1, ptr %p
  store i8 0, ptr %p
  ret i32 %v
}

; ir: 1 times store
; run: @end_of_life(0) == 5
define i32 @end_of_life(i64 %i) {
  %local = alloca [2 x i32]
  store i32 5, ptr %local
  %p = getelementptr i32, ptr %local, i64 %i
  %v = load i32, ptr %p
  store i32 6, ptr %p
  ret i32 %v
}

; The next iteration stores to another address.
; ir: 2 times store
; run: @moving(@cell) == 2
define i32 @moving(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %latch, label %done
latch:
  store i32 2, ptr %p
  br label %loop
done:
  %v = load i32, ptr %a
  ret i32 %v
}
