; The last value of an i128 does not follow from a distance that is right modulo 2^64.
; passes: none
@A = global [64 x i32] zeroinitializer

; run: @f(@A, 9223372036854775805, -9223372036854775804) == 0
define i64 @f(ptr %a, i64 %s, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %s, %entry ], [ %i1, %loop ]
  %j = sub i64 %i, %s
  %p = getelementptr inbounds i32, ptr %a, i64 %j
  %v = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %p, i64 1
  %v1 = mul i32 %v, 3
  store i32 %v1, ptr %q
  %w = zext i64 %i to i128
  %i1 = add nuw i64 %i, 1
  %d = icmp eq i64 %i1, %n
  br i1 %d, label %o, label %loop
o:
  %h = lshr i128 %w, 64
  %t = trunc i128 %h to i64
  ret i64 %t
}
