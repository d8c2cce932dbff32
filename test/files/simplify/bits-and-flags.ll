; passes: simplify

; no-ir: lshr
; run: @spread(-91) == <1, 0, 1, 0, 0, 1, 0, 1>
define <8 x i8> @spread(i32 %x) {
  %one = insertelement <8 x i32> poison, i32 %x, i64 0
  %all = shufflevector <8 x i32> %one, <8 x i32> poison, <8 x i32> zeroinitializer
  %down = lshr <8 x i32> %all, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %bytes = trunc <8 x i32> %down to <8 x i8>
  %bits = and <8 x i8> %bytes, splat (i8 1)
  ret <8 x i8> %bits
}

; Bit 8 is outside a byte.
; ir: lshr
; run: @beyond(256) == <0, 1>
define <2 x i8> @beyond(i32 %x) {
  %one = insertelement <2 x i32> poison, i32 %x, i64 0
  %all = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %down = lshr <2 x i32> %all, <i32 7, i32 8>
  %bytes = trunc <2 x i32> %down to <2 x i8>
  %bits = and <2 x i8> %bytes, splat (i8 1)
  ret <2 x i8> %bits
}

; ir: phi i1
; no-ir: phi i8
; run: @any_is_five(5) == 0
; run: @any_is_five(6) == 1
define i8 @any_is_five(i32 %n) {
entry:
  br label %loop
loop:
  %any = phi i8 [ 0, %entry ], [ %any.next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = trunc i8 %any to i1
  %is = icmp eq i32 %i, 5
  %or = or i1 %before, %is
  %any.next = zext i1 %or to i8
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %any.next
}
