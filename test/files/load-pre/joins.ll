; passes: load-pre
@cell = global i32 3

; remark: applied load-pre redundant
; ir: 1 times load i32
; run: @every_path(@cell, false) == 6
; run: @every_path(@cell, true) == 9
define i32 @every_path(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 9, ptr %p
  br label %join
b:
  %old = load i32, ptr %p
  br label %join
join:
  %extra = phi i32 [ 0, %a ], [ %old, %b ]
  %v = load i32, ptr %p
  %sum = add i32 %v, %extra
  ret i32 %sum
}

; %q may be %p, so that path loads again.
; remark: applied load-pre partly-redundant
; ir: phi i32
; run: @one_path_writes(@cell, @cell, false) == 18
; run: @one_path_writes(@cell, @cell, true) == 10
define i32 @one_path_writes(ptr %p, ptr %q, i1 %c) {
  %old = load i32, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 1, ptr %q
  br label %join
join:
  %v = load i32, ptr %p
  %sum = add i32 %v, %old
  ret i32 %sum
}

; What the iteration before stored is at another address.
; no-remark: applied load-pre
; run: @moving(@pair) == 12
@pair = global [2 x i32] [i32 5, i32 7]
define i32 @moving(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %sum, %body ]
  %p = getelementptr i32, ptr %a, i64 %i
  br label %body
body:
  %v = load i32, ptr %p
  store i32 0, ptr %p
  %sum = add i32 %total, %v
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}
