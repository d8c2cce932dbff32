; Whatever would be passed or entered unlike LLVM's code is refused.
; passes: none

declare void @variadic(ptr, ...)
declare void @copies(ptr byval([8 x i64]))
declare preserve_nonecc void @keeps_none(i64)
declare void @chained(ptr nest)

; error: 'musttail' call cannot become a jump in a variadic function
define void @thunk(ptr %this, ...) {
  musttail call void (ptr, ...) @variadic(ptr %this, ...)
  ret void
}

; error: 'musttail' call cannot become a jump on
define void @forwards_copy(ptr byval([8 x i64]) %p) {
  musttail call void @copies(ptr byval([8 x i64]) %p)
  ret void
}

; error: The calling convention 'win64cc' is not supported
define win64cc i32 @windows(i32 %a) {
  ret i32 %a
}

; error: The calling convention 'preserve_mostcc' is not supported
define preserve_mostcc void @keeps_most() {
  ret void
}

; error: The calling convention 'preserve_nonecc' is not supported
define void @calls_other() {
  call preserve_nonecc void @keeps_none(i64 1)
  ret void
}

; error: A 'swiftself' parameter is not supported
define ptr @method(ptr swiftself %self) {
  ret ptr %self
}

; error: A 'nest' parameter is not supported
define void @calls_nested(ptr %chain) {
  call void @chained(ptr nest %chain)
  ret void
}

; error: A 'naked' function is not supported
define void @bare() naked {
  unreachable
}

; error: A function with 'prefix' data is not supported
define void @prefixed() prefix i32 1 {
  ret void
}

; error: A function with 'prologue' data is not supported
define void @prologued() prologue i8 144 {
  ret void
}
