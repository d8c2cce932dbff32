; Each loop stands behind its own copy of one test, as two `for` loops over n do.
; passes: loop-fuse
; targets: x86_64-avx2 aarch64-neon
; remark: applied loop-fuse fused
; run: @both(0) == 7
; run: @both(3) == 18
define i32 @both(i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %first, label %between
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr inbounds i32, ptr @a, i64 %i
  %x = load i32, ptr %p
  %y = mul i32 %x, 3
  store i32 %y, ptr %p
  %i.next = add nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %first, label %between
between:
  %again = icmp sgt i64 %n, 0
  br i1 %again, label %second, label %done
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %sum = phi i32 [ 0, %between ], [ %sum.next, %second ]
  %q = getelementptr inbounds i32, ptr @a, i64 %j
  %z = load i32, ptr %q
  %sum.next = add i32 %sum, %z
  %j.next = add nsw i64 %j, 1
  %goes = icmp slt i64 %j.next, %n
  br i1 %goes, label %second, label %done
done:
  %r = phi i32 [ 7, %between ], [ %sum.next, %second ]
  ret i32 %r
}

@a = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
