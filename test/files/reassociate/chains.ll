; passes: reassociate,licm

; ir: add i32 %b, 3
; no-ir: sub
; run: @cancels(2147483647, 4) == 7
define i32 @cancels(i32 %a, i32 %b) {
  %x = add i32 %a, 1
  %y = sub i32 %b, %a
  %z = add i32 %x, %y
  %r = add i32 %z, 2
  ret i32 %r
}

; run: @all_negated(1, 2, 4) == -6
define i32 @all_negated(i32 %a, i32 %b, i32 %c) {
  %x = sub i32 %a, %b
  %y = sub i32 %x, %c
  %r = sub i32 %y, %a
  ret i32 %r
}

; Floats are regrouped only by leave.
; counter: reassociate.chainsRegrouped == 0
; run: @strict(1.0) == 0.0
define double @strict(double %a) {
  %x = fadd double %a, 1.0e20
  %r = fadd double %x, -1.0e20
  ret double %r
}

; remark: applied reassociate invariants-grouped
; counter: licm.instructionsHoisted == 1
; run: @invariants(@pair, 8, 16) == 60
@pair = global [2 x i32] [i32 5, i32 7]
define i32 @invariants(ptr %a, i32 %j, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %x = xor i32 %v, %j
  %y = xor i32 %x, %k
  %sum = add i32 %total, %y
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}
