; passes: jump-thread
@cell = global i32 0

; The copied block's value is used further down, so it needs a phi.
; remark: applied jump-thread threaded
; no-ir: switch
; run: @state(true, 4) == 13
; run: @state(false, 4) == 20
define i32 @state(i1 %c, i32 %x) {
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr @cell
  br label %join
b:
  store volatile i32 2, ptr @cell
  br label %join
join:
  %state = phi i32 [ 3, %a ], [ 5, %b ]
  %product = mul i32 %x, %state
  switch i32 %state, label %never [ i32 3, label %three  i32 5, label %end ]
three:
  store volatile i32 3, ptr @cell
  br label %end
end:
  %extra = phi i32 [ 1, %three ], [ 0, %join ]
  %result = add i32 %product, %extra
  ret i32 %result
never:
  ret i32 -1
}

; Only the path on which %x is below 5 knows that it is below 10.
; remark: One path to this branch
; ir: icmp slt i32 %x, 10
; run: @implied(1) == 1
; run: @implied(7) == 1
; run: @implied(12) == 2
define i32 @implied(i32 %x) {
  %tiny = icmp slt i32 %x, 5
  br i1 %tiny, label %note, label %join
note:
  store volatile i32 1, ptr @cell
  br label %join
join:
  %small = icmp slt i32 %x, 10
  br i1 %small, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
