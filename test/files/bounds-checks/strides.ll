; Indices that may wrap, as Rust's do.
; targets: x86_64-avx2 i686 ppc64le-pwr8

@data = global [6 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9]

; A step of -2 is a huge one, which wraps. The copy with the check then runs.
; remark: applied bounds-checks hoisted
; run: @column(6, 1, 2, 3) == 11
; run: @column(6, 4, -2, 3) == 12
; run: @column(6, 5, 0, 2) == 18
define i32 @column(i64 %length, i64 %first, i64 %step, i64 %n) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  %row = mul i64 %k, %step
  %i = add i64 %row, %first
  %inside = icmp ult i64 %i, %length
  br i1 %inside, label %body, label %fail
body:
  %at = getelementptr i32, ptr @data, i64 %i
  %x = load i32, ptr %at
  %next = add i32 %sum, %x
  %k.next = add nuw i64 %k, 1
  %more = icmp ult i64 %k.next, %n
  br i1 %more, label %loop, label %exit
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret i32 %next
}

; `for chunk in bytes.chunks(4)`, where each must be whole.
; remark: applied bounds-checks hoisted
; run: @chunks(24, 6) == 23
; run: @chunks(11, 2) == 4
define i32 @chunks(i64 %length, i64 %n) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  %start = shl i64 %k, 2
  %left = sub nuw i64 %length, %start
  %size = call i64 @llvm.umin.i64(i64 %left, i64 4)
  %more = icmp ult i64 %k, %n
  br i1 %more, label %check, label %exit
check:
  %whole = icmp eq i64 %size, 4
  br i1 %whole, label %body, label %fail
body:
  %at = getelementptr i8, ptr @data, i64 %start
  %x = load i32, ptr %at
  %next = add i32 %sum, %x
  %k.next = add i64 %k, 1
  br label %loop
fail:
  call void @llvm.trap()
  unreachable
exit:
  ret i32 %sum
}
