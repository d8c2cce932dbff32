; A variable is promoted though its address goes into a select or a phi, or it is a copy of a constant.
; passes: mem2reg
; targets: x86_64-avx2

; no-ir: alloca
; run: @selected(true) == 72
; run: @selected(false) == 17
define i32 @selected(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  store i32 7, ptr %p
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %tens = mul i32 %x, 10
  %sum = add i32 %tens, %y
  ret i32 %sum
}

; The other pointer is read only if it is chosen.
; no-ir: alloca
; run: @joined(true, null) == 5
define i32 @joined(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 5, ptr %a
  br i1 %c, label %join, label %else
else:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %else ]
  %v = load i32, ptr %p
  ret i32 %v
}

; A store comes between the phi and the load.
; run: @overwritten(true, null) == 6
define i32 @overwritten(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 5, ptr %a
  br i1 %c, label %join, label %else
else:
  br label %join
join:
  %p = phi ptr [ %a, %entry ], [ %other, %else ]
  store i32 6, ptr %a
  %v = load i32, ptr %p
  ret i32 %v
}

; no-ir: alloca
; run: @copied(false) == 4
define i32 @copied(i1 %c) {
  %a = alloca [4 x i32]
  %b = alloca [4 x i32]
  %copy = alloca [4 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr @table, i64 16, i1 false)
  %p = select i1 %c, ptr %a, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 16, i1 false)
  %last = getelementptr i32, ptr %copy, i64 3
  %v = load i32, ptr %last
  ret i32 %v
}

@table = constant [4 x i32] [i32 1, i32 5, i32 3, i32 4], align 16

; no-ir: alloca
; run: @looked_up(1) == 5
define i32 @looked_up(i64 %i) {
  %copy = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 16, i1 false)
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; run: @changed_copy(1) == 9
define i32 @changed_copy(i64 %i) {
  %copy = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 16, i1 false)
  %second = getelementptr i32, ptr %copy, i64 1
  store i32 9, ptr %second
  %at = getelementptr i32, ptr %copy, i64 %i
  %v = load i32, ptr %at
  ret i32 %v
}

; A struct is returned as one integer.
; no-ir: freeze
; run: @returned(5, 1.0) == 4575657221408423941
define i64 @returned(i32 %a, float %b) {
  %pair = alloca { i32, float }
  store i32 %a, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store float %b, ptr %second
  %whole = load i64, ptr %pair
  ret i64 %whole
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
