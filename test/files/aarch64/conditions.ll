; Compares fuse with the selects and branches that read them.
; targets: aarch64
; passes: none

; expect: ccmp
; absent: cset
; run: @both(1, 2, 7) == 1
; run: @both(1, 2, 8) == 2
; run: @both(3, 2, 7) == 2
define i32 @both(i32 %a, i32 %b, i32 %c) {
  %less = icmp slt i32 %a, %b
  %seven = icmp eq i32 %c, 7
  %all = and i1 %less, %seven
  %r = select i1 %all, i32 %a, i32 %b
  ret i32 %r
}

; expect: cinc w0, w0, lo
; run: @count(5, 1, -1) == 6
define i32 @count(i32 %total, i32 %a, i32 %b) {
  %below = icmp ult i32 %a, %b
  %one = zext i1 %below to i32
  %r = add i32 %total, %one
  ret i32 %r
}

; expect: 1 times cmp
; run: @ordered_difference(3, 10) == 7
define i32 @ordered_difference(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %low = select i1 %less, i32 %a, i32 %b
  %high = select i1 %less, i32 %b, i32 %a
  %r = sub i32 %high, %low
  ret i32 %r
}

; expect: /cbn?z x0/
; expect: /tbn?z x1, #40/
; expect: /tbn?z w2, #31/
; absent: cmp
; run: @without_flags(0, 0, 0) == 1
; run: @without_flags(1, 1099511627776, 0) == 2
; run: @without_flags(1, 0, -1) == 3
; run: @without_flags(1, 0, 0) == 4
define i32 @without_flags(i64 %a, i64 %b, i32 %c) {
  %zero = icmp eq i64 %a, 0
  br i1 %zero, label %first, label %bit
bit:
  %masked = and i64 %b, 1099511627776
  %set = icmp ne i64 %masked, 0
  br i1 %set, label %second, label %sign
sign:
  %positive = icmp sgt i32 %c, -1
  br i1 %positive, label %fourth, label %third
first:
  ret i32 1
second:
  ret i32 2
third:
  ret i32 3
fourth:
  ret i32 4
}
