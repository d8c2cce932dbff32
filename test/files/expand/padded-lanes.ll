; error: A masked store of i24 lanes is not supported
define void @store(ptr %p, <2 x i1> %mask) {
  call void @llvm.masked.store.v2i24.p0(<2 x i24> <i24 1, i24 7>, ptr %p, <2 x i1> %mask)
  ret void
}
