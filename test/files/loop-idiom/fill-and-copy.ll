; passes: loop-idiom
@to = global [4 x i32] zeroinitializer
@from = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; ir: @llvm.memset
; no-ir: phi
; run: @fill(@to, 2) == 0
; run: @fill(@to, 3) == -1
define i32 @fill(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 -1, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %a, i64 2
  %result = load i32, ptr %third
  ret i32 %result
}

; ir: @llvm.memcpy
; run: @copy(@to, @from, 2) == -1
; run: @copy(@to, @from, 3) == 3
define i32 @copy(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %q
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %a, i64 2
  %result = load i32, ptr %third
  ret i32 %result
}

; no-ir: call
define i32 @may_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %q
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %a, i64 2
  %result = load i32, ptr %third
  ret i32 %result
}

; no-ir: call
; run: @unequal_bytes(@to, 4) == 1
define i32 @unequal_bytes(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %a, i64 2
  %result = load i32, ptr %third
  ret i32 %result
}

; no-ir: call
define i32 @freestanding(ptr %a, i64 %n) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %a, i64 2
  %result = load i32, ptr %third
  ret i32 %result
}
