@cells = global [64 x i32] zeroinitializer

; expect x86_64 i686: /prefetcht0 128\(/
; expect x86_64 i686: prefetchnta
; expect aarch64: /prfm pldl1keep, \[x\d+, #128\]/
; expect aarch64: pstl1strm
; expect ppc64le: dcbtst
; expect armv7: 2 times pld
; run: @ahead(@cells) == 0
define i32 @ahead(ptr %p) {
  %later = getelementptr i8, ptr %p, i64 128
  call void @llvm.prefetch.p0(ptr %later, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 0, i32 1)
  %x = load i32, ptr %p
  ret i32 %x
}

; No address faults, and that of a variable in the frame is as good as any.
; run: @anywhere(null) == 7
define i32 @anywhere(ptr %p) {
  %local = alloca [5000 x i32]
  %last = getelementptr i32, ptr %local, i64 4999
  call void @llvm.prefetch.p0(ptr %last, i32 0, i32 2, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 1, i32 1)
  call void @llvm.prefetch.p0(ptr @cells, i32 0, i32 1, i32 1)
  ret i32 7
}

; absent: /prefetch|prfm|dcbt|pld/
define void @of_code(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 0)
  ret void
}
