; passes: simplify-cfg
@cell = global i32 5

; Both arms load and store the same place.
; no-ir: br
; ir: 1 times = load
; ir: 1 times store
; run: @both_arms(@cell, true) == 15
; run: @both_arms(@cell, false) == 14
define i32 @both_arms(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = load i32, ptr %p
  %tripled = mul i32 %a, 3
  store i32 %tripled, ptr %p
  br label %join
else:
  %b = load i32, ptr %p
  %toggled = xor i32 %b, 1
  store i32 %toggled, ptr %p
  br label %join
join:
  %result = phi i32 [ %tripled, %then ], [ %toggled, %else ]
  ret i32 %result
}

; The branch is all that keeps the load and the division safe.
; ir: 2 times br i1
; run: @guarded(null, 0) == 0
define i32 @guarded(ptr %p, i32 %d) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %middle, label %read
read:
  %loaded = load i32, ptr %p
  br label %middle
middle:
  %x = phi i32 [ 0, %entry ], [ %loaded, %read ]
  %zero = icmp eq i32 %d, 0
  br i1 %zero, label %done, label %divide
divide:
  %quotient = udiv i32 %x, %d
  br label %done
done:
  %result = phi i32 [ 0, %middle ], [ %quotient, %divide ]
  ret i32 %result
}

; no-ir: br
; ir: icmp ult i32
; run: @between(5) == 7
; run: @between(10) == 3
define i32 @between(i32 %x) {
entry:
  %above = icmp sgt i32 %x, 4
  br i1 %above, label %second, label %test
second:
  %below = icmp slt i32 %x, 10
  br label %test
test:
  %both = phi i1 [ false, %entry ], [ %below, %second ]
  br i1 %both, label %yes, label %no
yes:
  br label %done
no:
  br label %done
done:
  %result = phi i32 [ 7, %yes ], [ 3, %no ]
  ret i32 %result
}

; A loop keeps its preheader, and each of its exit tests.
; ir: preheader:
; ir: 3 times br i1
; run: @two_exits(9, 4) == 4
define i32 @two_exits(i32 %n, i32 %stop) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %preheader, label %done
preheader:
  br label %loop
loop:
  %i = phi i32 [ 0, %preheader ], [ %next, %latch ]
  %stopped = icmp eq i32 %i, %stop
  br i1 %stopped, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ -1, %entry ], [ %i, %loop ], [ %i, %latch ]
  ret i32 %result
}

; no-ir: switch i32
; ir: ret i32 20
define i32 @constant_switch() {
entry:
  switch i32 2, label %other [ i32 1, label %other
                               i32 2, label %two ]
two:
  ret i32 20
other:
  ret i32 0
}
