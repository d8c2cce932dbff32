; Past 64 lanes, a masked access is a loop. Each mask has lanes 1, 64 and 71 on.
; passes: none

@letters = constant [72 x i8] c"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/<>()[]"
@out = global [72 x i16] zeroinitializer

define <72 x i1> @mask() {
  %m = bitcast i72 u0x810000000000000002 to <72 x i1>
  ret <72 x i1> %m
}

; run: @load() == <7, 98, 7, 42, 7, 93, 7, 7>
define <8 x i8> @load() {
  %m = call <72 x i1> @mask()
  %v = call <72 x i8> @llvm.masked.load.v72i8.p0(ptr align 1 @letters, <72 x i1> %m, <72 x i8> splat (i8 7))
  %r = shufflevector <72 x i8> %v, <72 x i8> poison, <8 x i32> <i32 0, i32 1, i32 63, i32 64, i32 70, i32 71, i32 2, i32 65>
  ret <8 x i8> %r
}

; run: @expand() == <7, 97, 7, 98, 7, 99, 7, 7>
define <8 x i8> @expand() {
  %m = call <72 x i1> @mask()
  %v = call <72 x i8> @llvm.masked.expandload.v72i8(ptr @letters, <72 x i1> %m, <72 x i8> splat (i8 7))
  %r = shufflevector <72 x i8> %v, <72 x i8> poison, <8 x i32> <i32 0, i32 1, i32 63, i32 64, i32 70, i32 71, i32 2, i32 65>
  ret <8 x i8> %r
}

; A lane that is off holds a null pointer. Lanes of 24 bits are packed in a vector, and padded in an array.
; run: @gather() == <7, 6513249, 7, 6513249>
define <4 x i32> @gather() {
  %m = call <72 x i1> @mask()
  %p = select <72 x i1> %m, <72 x ptr> splat (ptr @letters), <72 x ptr> zeroinitializer
  %v = call <72 x i24> @llvm.masked.gather.v72i24.v72p0(<72 x ptr> align 1 %p, <72 x i1> %m, <72 x i24> splat (i24 7))
  %s = shufflevector <72 x i24> %v, <72 x i24> poison, <4 x i32> <i32 0, i32 1, i32 70, i32 71>
  %r = zext <4 x i24> %s to <4 x i32>
  ret <4 x i32> %r
}

define <72 x i16> @values() {
  %v = load <72 x i8>, ptr @letters, align 1
  %w = zext <72 x i8> %v to <72 x i16>
  ret <72 x i16> %w
}

define <8 x i16> @takeOutput() {
  %v = load <72 x i16>, ptr @out, align 2
  store <72 x i16> zeroinitializer, ptr @out, align 2
  %r = shufflevector <72 x i16> %v, <72 x i16> poison, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 63, i32 64, i32 70, i32 71>
  ret <8 x i16> %r
}

; run: @store() == <0, 98, 0, 0, 0, 42, 0, 93>
define <8 x i16> @store() {
  %m = call <72 x i1> @mask()
  %v = call <72 x i16> @values()
  call void @llvm.masked.store.v72i16.p0(<72 x i16> %v, ptr align 2 @out, <72 x i1> %m)
  %r = call <8 x i16> @takeOutput()
  ret <8 x i16> %r
}

; run: @compress() == <98, 42, 93, 0, 0, 0, 0, 0>
define <8 x i16> @compress() {
  %m = call <72 x i1> @mask()
  %v = call <72 x i16> @values()
  call void @llvm.masked.compressstore.v72i16(<72 x i16> %v, ptr @out, <72 x i1> %m)
  %r = call <8 x i16> @takeOutput()
  ret <8 x i16> %r
}

; Of lanes with one address, the last wins.
; run: @scatter() == <93, 0, 0, 0, 0, 0, 0, 0>
define <8 x i16> @scatter() {
  %m = call <72 x i1> @mask()
  %v = call <72 x i16> @values()
  call void @llvm.masked.scatter.v72i16.v72p0(<72 x i16> %v, <72 x ptr> align 2 splat (ptr @out), <72 x i1> %m)
  %r = call <8 x i16> @takeOutput()
  ret <8 x i16> %r
}
