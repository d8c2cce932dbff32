; passes: loop-unswitch
@out = global [4 x i32] zeroinitializer

define <4 x i32> @read_out() {
  %v = load <4 x i32>, ptr @out, align 4
  ret <4 x i32> %v
}

; remark: applied loop-unswitch unswitched
; no-ir: freeze
; run: @fill_if(@out, 0, 4)
; run: @read_out() == splat 0
; run: @fill_if(@out, 7, 3)
; run: @read_out() == <7, 7, 7, 0>
define void @fill_if(ptr %d, i32 %k, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %wanted = icmp ne i32 %k, 0
  br i1 %wanted, label %fill, label %latch
fill:
  store i32 %k, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The loop may never test the flag, which may then be poison.
; ir: freeze i1 %flag
define void @nested(ptr %d, i1 %flag, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %to = getelementptr inbounds i32, ptr %d, i64 %i
  %x = load i32, ptr %to
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %test, label %latch
test:
  br i1 %flag, label %clear, label %latch
clear:
  store i32 0, ptr %to
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
