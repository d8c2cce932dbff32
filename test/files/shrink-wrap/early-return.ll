; passes: shrink-wrap
; The test comes before any register is saved, though %n outlives a call.
; remark: applied shrink-wrap wrapped
; expect x86_64: /cmp[\s\S]*push/
; absent x86_64: /push[\s\S]*cmp/
; absent aarch64: /stp[\s\S]*cmp/
; absent ppc64le: /mflr[\s\S]*cmp/
; run: @fibonacci(1) == 1
; run: @fibonacci(10) == 55
define i64 @fibonacci(i64 %n) {
entry:
  %isSmall = icmp slt i64 %n, 2
  br i1 %isSmall, label %done, label %recurse
recurse:
  %less = add i64 %n, -1
  %a = call i64 @fibonacci(i64 %less)
  %lesser = add i64 %n, -2
  %b = call i64 @fibonacci(i64 %lesser)
  %sum = add i64 %a, %b
  br label %done
done:
  %r = phi i64 [ %n, %entry ], [ %sum, %recurse ]
  ret i64 %r
}

; %k is live before the frame, in it and after it.
; counter: shrink-wrap.framesMoved == 1
; run: @through(0, 3) == 3
; run: @through(7, 3) == 39
define i64 @through(i64 %n, i64 %k) {
entry:
  %isZero = icmp eq i64 %n, 0
  br i1 %isZero, label %done, label %call
call:
  %a = call i64 @fibonacci(i64 %n)
  br label %done
done:
  %r = phi i64 [ 1, %entry ], [ %a, %call ]
  %scaled = mul i64 %r, %k
  ret i64 %scaled
}

; Every path calls.
; counter: shrink-wrap.framesMoved == 0
; run: @always(true) == 9
define i64 @always(i1 %c) {
entry:
  br i1 %c, label %first, label %second
first:
  %a = call i64 @fibonacci(i64 5)
  br label %second
second:
  %n = phi i64 [ 3, %entry ], [ %a, %first ]
  %b = call i64 @fibonacci(i64 %n)
  %r = add i64 %b, 4
  ret i64 %r
}
