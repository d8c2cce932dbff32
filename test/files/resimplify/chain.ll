; The load gives 1, so the branch goes; only then is the second load known to give 1 too.
; passes: resimplify
@cell = global i32 0

; ir: ret i32 1
; no-ir: load
; run: @chain(@cell, @cell) == 1
define i32 @chain(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %first = load i32, ptr %p
  %zero = icmp eq i32 %first, 0
  br i1 %zero, label %write, label %join
write:
  store i32 2, ptr %q
  br label %join
join:
  %second = load i32, ptr %p
  ret i32 %second
}
