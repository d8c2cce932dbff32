; Every remainder, with and without a trip of the unrolled loop.
; passes: runtime-unroll
; remark: runs 4 iterations
; ir: 5 times mul
; run: @alternate(1) == -1
; run: @alternate(2) == 4
; run: @alternate(3) == 2
; run: @alternate(4) == 7
; run: @alternate(5) == 5
; run: @alternate(7) == 8
; run: @alternate(8) == 13
define i32 @alternate(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ 1, %entry ], [ %y, %loop ]
  %low = trunc i64 %i to i32
  %tripled = mul i32 %low, 3
  %y = sub i32 %tripled, %x
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

; A counter that comes round makes more trips than its type holds.
; counter: runtime-unroll.loopsUnrolled == 1
; run: @wraps(0) == 256
; run: @wraps(255) == 255
define i32 @wraps(i8 %n) {
entry:
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  %trips = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %trips, 1
  %fewer = add i8 %left, -1
  %isLast = icmp eq i8 %fewer, 0
  br i1 %isLast, label %done, label %loop
done:
  ret i32 %next
}

; remark: missed runtime-unroll no-gain
define float @chain(i64 %n, float %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ 1.0, %entry ], [ %y, %loop ]
  %y = fmul float %x, %k
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %y
}
