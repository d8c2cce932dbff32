; passes: simplify,licm,cse
; except: wasm32 armv7 i686
@word = constant [6 x i8] c"ab\00cd\00"
@changing = global [3 x i8] c"ab\00"


declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare float @sqrtf(float)
declare double @sin(double)
declare ptr @__errno_location() memory(none)

; ir: ret i64 1
define i64 @of_literal() {
  %length = call i64 @strlen(ptr getelementptr (i8, ptr @word, i64 4))
  ret i64 %length
}

; ir: call i64 @strlen
define i64 @of_variable() {
  %length = call i64 @strlen(ptr @changing)
  ret i64 %length
}

; ir: call i64 @strlen
define i64 @freestanding() "no-builtins" {
  %length = call i64 @strlen(ptr @word)
  ret i64 %length
}

; no-ir: memcmp
define i1 @same_four(ptr %a, ptr %b) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 4)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

; ir: memcmp
define i1 @first_of_four(ptr %a, ptr %b) {
  %order = call i32 @memcmp(ptr %a, ptr %b, i64 4)
  %less = icmp slt i32 %order, 0
  ret i1 %less
}

; ir: llvm.sqrt
define float @length(float %x, float %y) {
  %xx = fmul float %x, %x
  %yy = fmul float %y, %y
  %sum = fadd float %xx, %yy
  %root = call float @sqrtf(float %sum)
  ret float %root
}

; ir: call float @sqrtf
define float @mean(float %x, float %y) {
  %product = fmul float %x, %y
  %root = call float @sqrtf(float %product)
  ret float %root
}

; `sin` may change an `int`, but nothing wider.
; ir: 1 times load double
; ir: 2 times load i32
define double @around_a_call(ptr %p) {
  %errno = call ptr @__errno_location()
  %before = load i32, ptr %errno
  %x = load double, ptr %p
  %sine = call double @sin(double %x)
  %again = load double, ptr %p
  %after = load i32, ptr %errno
  %same = icmp eq i32 %before, %after
  %result = select i1 %same, double %sine, double %again
  ret double %result
}

; counter: licm.instructionsHoisted == 1
define void @measured_once(ptr noalias %to, ptr %text) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %to, i64 %i
  store i8 0, ptr %at
  %next = add i64 %i, 1
  %length = call i64 @strlen(ptr %text)
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; counter: licm.instructionsHoisted == 0
define void @measured_anew(ptr %to, ptr %text) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %to, i64 %i
  store i8 0, ptr %at
  %next = add i64 %i, 1
  %length = call i64 @strlen(ptr %text)
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare double @pow(double, double)

; Two products would round twice.
; ir: @pow
define double @cube(double %x) {
  %cube = call double @pow(double %x, double 3.0)
  ret double %cube
}
