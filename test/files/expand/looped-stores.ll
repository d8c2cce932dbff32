; A masked store of 8 or more lanes is a loop over the bits of its mask.
; passes: none
@memory = global [64 x i8] zeroinitializer

; run: @halves(0) == <9, 9, 9, 9, 9, 9, 9, 9>
; run: @halves(133) == <1, 9, 3, 9, 9, 9, 9, 8>
; run: @halves(255) == <1, 2, 3, 4, 5, 6, 7, 8>
define <8 x i16> @halves(i32 %bits) {
  %byte = trunc i32 %bits to i8
  %mask = bitcast i8 %byte to <8 x i1>
  store <8 x i16> splat (i16 9), ptr @memory, align 1
  call void @llvm.masked.store.v8i16.p0(<8 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 8>, ptr @memory, <8 x i1> %mask)
  %result = load <8 x i16>, ptr @memory, align 1
  ret <8 x i16> %result
}

; run: @last_bytes(-1) == 1799
; run: @last_bytes(-9223372036854775808) == 1792
; run: @last_bytes(4611686018427387905) == 7
define i32 @last_bytes(i64 %bits) {
  %mask = bitcast i64 %bits to <64 x i1>
  store <64 x i8> zeroinitializer, ptr @memory, align 1
  call void @llvm.masked.store.v64i8.p0(<64 x i8> splat (i8 7), ptr @memory, <64 x i1> %mask)
  %last = load i16, ptr getelementptr (i8, ptr @memory, i64 62), align 1
  %result = zext i16 %last to i32
  ret i32 %result
}

; run: @pointers(2) == true
; run: @pointers(253) == false
define zeroext i1 @pointers(i32 %bits) {
  %byte = trunc i32 %bits to i8
  %mask = bitcast i8 %byte to <8 x i1>
  store <64 x i8> zeroinitializer, ptr @memory, align 1
  call void @llvm.masked.store.v8p0.p0(<8 x ptr> splat (ptr @memory), ptr @memory, <8 x i1> %mask)
  %second = load ptr, ptr getelementptr (i8, ptr @memory, i64 8), align 1
  %result = icmp eq ptr %second, @memory
  ret i1 %result
}

; except: wasm32 i686 armv7
