; passes: mem2reg
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; no-ir: alloca
; ir: 2 times = phi
; run: @sum(5) == 10
define i32 @sum(i32 %n) {
entry:
  %i = alloca i32
  %total = alloca i32
  %scratch = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %total
  br label %test
test:
  %at = load i32, ptr %i
  %more = icmp slt i32 %at, %n
  br i1 %more, label %body, label %done
body:
  store i32 %at, ptr %scratch
  %term = load i32, ptr %scratch
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %next = add i32 %at, 1
  store i32 %next, ptr %i
  br label %test
done:
  %result = load i32, ptr %total
  ret i32 %result
}

; A struct that is cleared, written, and copied to another.
; no-ir: alloca
; run: @copied(7) == 16843016
define i32 @copied(i32 %x) {
  %first = alloca { i32, i32, ptr }
  %second = alloca { i32, i32, ptr }
  call void @llvm.memset.p0.i64(ptr %first, i8 1, i64 16, i1 false)
  store i32 %x, ptr %first
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 16, i1 false)
  %field = getelementptr i8, ptr %second, i64 4
  %a = load i32, ptr %second
  %b = load i32, ptr %field
  %sum = add i32 %a, %b
  ret i32 %sum
}

; no-ir: alloca
; run: @union(<1.0, 2.0, 3.0, 4.0>, 0) == <1065353216, 1073741824, 0, 0>
define <4 x i32> @union(<4 x float> %v, i64 %high) {
  %both = alloca <4 x float>
  store <4 x float> %v, ptr %both
  %half = getelementptr i8, ptr %both, i64 8
  store i64 %high, ptr %half
  %bits = load <4 x i32>, ptr %both
  ret <4 x i32> %bits
}

; The pointer variable goes first, and frees the one that it points to.
; no-ir: alloca
; run: @pointed_at(3) == 3
define i32 @pointed_at(i32 %x) {
  %value = alloca i32
  %pointer = alloca ptr
  store ptr %value, ptr %pointer
  %p = load ptr, ptr %pointer
  store i32 %x, ptr %p
  %result = load i32, ptr %value
  ret i32 %result
}

; Poison in one byte must not reach its neighbour.
; run: @neighbour(255) == 7
define i8 @neighbour(i8 %x) {
  %pair = alloca i16
  store i16 7, ptr %pair
  %high = getelementptr i8, ptr %pair, i64 1
  %overflowed = add nuw i8 %x, 1
  store i8 %overflowed, ptr %high
  %low = load i8, ptr %pair
  ret i8 %low
}

; remark: missed mem2reg variable-offset: The variable %table stays in memory
; remark: missed mem2reg volatile-access: The variable %flag
; ir: 2 times alloca
define i32 @refused(i64 %i) {
  %table = alloca [4 x i32]
  %flag = alloca i32
  %at = getelementptr i32, ptr %table, i64 %i
  store i32 1, ptr %at
  store volatile i32 1, ptr %flag
  %first = load i32, ptr %table
  ret i32 %first
}
