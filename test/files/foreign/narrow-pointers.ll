; A triple with no data layout implies one.
; passes: none
; targets: x86_64-sse4
target triple = "i686-unknown-linux-gnu"

; error: cannot make a pointer from an integer
define i32 @from_integer(i32 %address) {
  %p = inttoptr i32 %address to ptr
  %value = load i32, ptr %p
  ret i32 %value
}

; error: cannot use an address as a number
define i1 @ordered(ptr %p, ptr %q) {
  %a = ptrtoint ptr %p to i32
  %b = ptrtoint ptr %q to i32
  %is = icmp ult i32 %a, %b
  ret i1 %is
}

; error: cannot pass a size to @malloc
define ptr @allocate(i32 %size) {
  %p = call ptr @malloc(i32 %size)
  ret ptr %p
}

; error: cannot keep a pointer in memory
define { i32, ptr } @pair(ptr %p) {
  %pair = load { i32, ptr }, ptr %p
  ret { i32, ptr } %pair
}

declare ptr @malloc(i32)
