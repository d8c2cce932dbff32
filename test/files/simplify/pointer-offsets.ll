; passes: simplify
; ir: ret i1 true
define i1 @inside() {
  %array = alloca [4 x i8]
  %end = getelementptr i8, ptr %array, i64 4
  %r = icmp ult ptr %array, %end
  ret i1 %r
}

; ir: ret i1 false
define i1 @apart(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  %r = icmp eq ptr %p, %next
  ret i1 %r
}

; The sum may wrap.
; ir: icmp
define i1 @unordered(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  %r = icmp ult ptr %p, %next
  ret i1 %r
}
