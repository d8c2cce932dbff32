; No index can be scaled by the size of this access.
; passes: none
@bytes = global [18 x i8] c"abcdefghijklmnopqr"

; run: @last_of_three(@bytes) == 114
define i8 @last_of_three(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = mul nsw i64 %i, 6
  %p = getelementptr inbounds i8, ptr %a, i64 %offset
  %six = load <6 x i8>, ptr %p, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  %last = extractelement <6 x i8> %six, i32 5
  ret i8 %last
}
