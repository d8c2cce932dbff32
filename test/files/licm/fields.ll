; passes: scope-aliasing,licm
@cells = global [2 x i32] [i32 4, i32 0]

; An index that only goes up cannot reach the field before its array.
; counter: licm.cellsPromoted == 1
; run: @upwards(1) == 16
define i32 @upwards(i64 %start) {
entry:
  %state = alloca { i32, [4 x i32] }
  %buffer = getelementptr inbounds nuw i8, ptr %state, i64 4
  store i32 1, ptr %state
  store <4 x i32> splat (i32 5), ptr %buffer, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %i, %start
  %at = getelementptr inbounds nuw i32, ptr %buffer, i64 %index
  %x = load i32, ptr %at
  %old = load i32, ptr %state
  %new = add i32 %old, %x
  store i32 %new, ptr %state
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %sum = load i32, ptr %state
  ret i32 %sum
}

; counter: licm.cellsPromoted == 0
; run: @either_way(-1) == 12
define i32 @either_way(i64 %start) {
entry:
  %state = alloca { i32, [4 x i32] }
  %buffer = getelementptr inbounds nuw i8, ptr %state, i64 4
  store i32 1, ptr %state
  store <4 x i32> splat (i32 5), ptr %buffer, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %i, %start
  %at = getelementptr inbounds i32, ptr %buffer, i64 %index
  %x = load i32, ptr %at
  %old = load i32, ptr %state
  %new = add i32 %old, %x
  store i32 %new, ptr %state
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %sum = load i32, ptr %state
  ret i32 %sum
}

; The scope starts anew in each trip, but each trip keeps the input off the same cell.
; counter: licm.cellsPromoted == 1
define i32 @in_each_trip(ptr %sum, ptr %input) {
entry:
  store i32 1, ptr %sum
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %input, i64 %i
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr %at, !noalias !0
  %old = load i32, ptr %sum, !alias.scope !0
  %new = add i32 %old, %x
  store i32 %new, ptr %sum, !alias.scope !0
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x
}

; The second trip leaves the cell alone, so there the input may be the cell.
; counter: licm.cellsPromoted == 0
define i32 @in_some_trips(ptr %sum, ptr %input) {
entry:
  store i32 1, ptr %sum
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr i32, ptr %input, i64 %i
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %x = load i32, ptr %at, !noalias !3
  %is.first = icmp eq i64 %i, 0
  br i1 %is.first, label %add, label %exit
add:
  %old = load i32, ptr %sum, !alias.scope !3
  %new = add i32 %old, %x
  store i32 %new, ptr %sum, !alias.scope !3
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x
}

; run: @overlapping() == 5
define i32 @overlapping() {
  %x = call i32 @in_some_trips(ptr getelementptr (i8, ptr @cells, i64 4), ptr @cells)
  ret i32 %x
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4}
!4 = distinct !{!4, !2}
