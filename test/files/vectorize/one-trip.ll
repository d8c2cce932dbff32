; passes: vectorize
; targets: ppc64le x86_64 aarch64-neon
@in = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; One vector does all the work, so no loop is left.
; ir: load <4 x i32>
; no-ir: phi
; run: @sum(@in) == 10
define i32 @sum(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %t = add i32 %s, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t
}
