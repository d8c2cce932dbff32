; A rare way goes after the return, whichever way the text has it.
declare i64 @llvm.expect.i64(i64, i64)
declare i1 @llvm.expect.with.probability.i1(i1, i1, double)
define weak void @complain() cold {
  ret void
}

; ir: !prof
; remark: applied branch-weights expected
; expect x86_64: /retq[\s\S]*\$77/
; expect aarch64: /ret[\s\S]*#77/
; expect ppc64le: /blr[\s\S]*, 77/
define void @expected(i32 %x, ptr %p) {
  %isZero = icmp eq i32 %x, 0
  %wide = zext i1 %isZero to i64
  %hinted = call i64 @llvm.expect.i64(i64 %wide, i64 0)
  %test = icmp ne i64 %hinted, 0
  br i1 %test, label %rare, label %done
rare:
  store volatile i32 77, ptr %p
  br label %done
done:
  store volatile i32 %x, ptr %p
  ret void
}

; The weights turn round with the branch when its `xor` is folded.
; expect x86_64: /retq[\s\S]*\$77/
define void @inverted(i1 %c, ptr %p) {
  %not = xor i1 %c, true
  %hinted = call i1 @llvm.expect.with.probability.i1(i1 %not, i1 true, double 0.001)
  br i1 %hinted, label %rare, label %done
rare:
  store volatile i32 77, ptr %p
  br label %done
done:
  store volatile i32 1, ptr %p
  ret void
}

; remark: cold call of @complain
; expect x86_64: /retq[\s\S]*complain/
define void @cold(i1 %c, ptr %p) {
  br i1 %c, label %rare, label %done
rare:
  call void @complain()
  br label %done
done:
  store volatile i32 1, ptr %p
  ret void
}

; A branch that nearly always goes one way is better than a select.
; no-ir: select
; run: @profiled(3, 4) == 12
; run: @profiled(0, 4) == 13
define i32 @profiled(i32 %x, i32 %y) {
entry:
  %isZero = icmp eq i32 %x, 0
  br i1 %isZero, label %rare, label %done, !prof !{!"branch_weights", i32 1, i32 5000}
rare:
  %more = add i32 %y, 9
  br label %done
done:
  %r = phi i32 [ 12, %entry ], [ %more, %rare ]
  ret i32 %r
}

; expect x86_64: /retq[\s\S]*\$77/
define void @cases(i32 %x, ptr %p) {
  switch i32 %x, label %done [ i32 1, label %rare
                               i32 9, label %usual ], !prof !{!"branch_weights", i32 900, i32 1, i32 900}
rare:
  store volatile i32 77, ptr %p
  br label %done
usual:
  store volatile i32 5, ptr %p
  br label %done
done:
  store volatile i32 1, ptr %p
  ret void
}

define weak void @grow(ptr %vector) {
  ret void
}

; remark: applied branch-weights full-buffer
; expect x86_64: /retq[\s\S]*grow/
define void @push(ptr %vector, ptr %limit) {
  %end = load ptr, ptr %vector
  %capacity = load ptr, ptr %limit
  %isFull = icmp eq ptr %end, %capacity
  br i1 %isFull, label %full, label %room
full:
  call void @grow(ptr %vector)
  br label %done
room:
  store i8 1, ptr %end
  br label %done
done:
  store volatile i32 1, ptr %vector
  ret void
}
