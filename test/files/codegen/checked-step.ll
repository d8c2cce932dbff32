; Rust's `checked_add` leaves the sum undefined where it overflows. That takes no conditional move, and the two tests branch.
; absent x86_64: /cmov|set/
; run: @within(3, 9) == 1
; run: @within(-1, 9) == 0
; run: @within(8, 9) == 0
define i64 @within(i64 %i, i64 %n) {
entry:
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 %i)
  %sum = extractvalue { i64, i1 } %pair, 0
  %overflows = extractvalue { i64, i1 } %pair, 1
  %fits = xor i1 %overflows, true
  %next = select i1 %overflows, i64 undef, i64 %sum
  %isBelow = icmp ult i64 %next, %n
  %goes = select i1 %fits, i1 %isBelow, i1 false
  br i1 %goes, label %yes, label %no
yes:
  %one = load volatile i64, ptr @one
  ret i64 %one
no:
  ret i64 0
}

@one = global i64 1
