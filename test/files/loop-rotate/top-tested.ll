; The guard makes the first test, so a loop that never runs still gives its start values.
; passes: loop-rotate

; remark: applied loop-rotate rotated
; ir: br i1 %more, label %body, label %done
; no-ir: br label
; run: @swaps(0, 1, 2) == 1
; run: @swaps(1, 1, 2) == 2
; run: @swaps(6, 1, 2) == 1
define i32 @swaps(i32 %n, i32 %first, i32 %second) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ %first, %entry ], [ %b, %body ]
  %b = phi i32 [ %second, %entry ], [ %a, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  %next = add nsw i32 %i, 1
  br label %test

done:
  ret i32 %a
}

; Two latches become one, and a value from the header leaves by two exits.
; remark: applied loop-rotate rotated
; run: @two_latches(0) == 0
; run: @two_latches(4) == 25
; run: @two_latches(100) == 49
define i32 @two_latches(i32 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %small, %odd ], [ %large, %even ]
  %square = mul i32 %i, %i
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done

body:
  switch i32 %i, label %even [ i32 7, label %found
                               i32 2, label %odd
                               i32 5, label %even ]

odd:
  %small = add i32 %i, 1
  br label %test

even:
  %large = add i32 %i, 2
  br label %test

found:
  br label %done

done:
  ret i32 %square
}

; The body widens the counter again, so that the loop carries only one variable.
; ir: 1 times phi
define void @widened(ptr %a, i64 %n) {
entry:
  br label %test

test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %wide = zext i32 %i to i64
  %more = icmp ult i64 %wide, %n
  br i1 %more, label %body, label %done

body:
  %p = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 0, ptr %p
  %next = add i32 %i, 1
  br label %test

done:
  ret void
}
