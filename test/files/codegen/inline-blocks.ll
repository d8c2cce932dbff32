; memcpy.inline and memset.inline call nothing, whatever the size.

@from = global [100100 x i8] zeroinitializer
@to = global [100100 x i8] zeroinitializer

; absent: /mem(cpy|set)/
; run: @variable(0, 0) == 0
; run: @variable(5, 4) == 5
; run: @variable(5, 5) == 0
; run: @variable(64, 63) == 64
; run: @variable(77, 76) == 77
; run: @variable(77, 77) == 0
define i8 @variable(i32 %size, i64 %at) {
  %byte = trunc i32 %size to i8
  call void @llvm.memset.inline.p0.i32(ptr @from, i8 %byte, i32 %size, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr @to, ptr @from, i32 %size, i1 false)
  %p = getelementptr i8, ptr @to, i64 %at
  %seen = load i8, ptr %p
  ret i8 %seen
}

; absent: /mem(cpy|set)/
; run: @large(100006) == 9
; run: @large(50000) == 9
; run: @large(100007) == 0
define i8 @large(i64 %at) {
  call void @llvm.memset.inline.p0.i64(ptr @from, i8 9, i64 100099, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr @to, ptr @from, i64 100007, i1 true)
  %p = getelementptr i8, ptr @to, i64 %at
  %seen = load i8, ptr %p
  ret i8 %seen
}
