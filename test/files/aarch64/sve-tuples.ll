; A tuple of scalable vectors is selected member by member, and its slot grows with the vectors.
; passes: none
; targets: aarch64-sve
; expect aarch64-sve: addvl
; run: @second(true) == 2
; run: @second(false) == 0
%pair = type { <vscale x 4 x i32>, <vscale x 4 x i32> }

define i32 @second(i1 %which) {
  %slot = alloca %pair
  %guard = alloca i32
  store volatile i32 0, ptr %guard
  %ones = insertvalue %pair poison, <vscale x 4 x i32> splat (i32 1), 0
  %both = insertvalue %pair %ones, <vscale x 4 x i32> splat (i32 2), 1
  %chosen = select i1 %which, %pair %both, %pair zeroinitializer
  store volatile %pair %chosen, ptr %slot
  %back = load volatile %pair, ptr %slot
  %member = extractvalue %pair %back, 1
  %most = call i32 @llvm.vector.reduce.umax(<vscale x 4 x i32> %member)
  %kept = load volatile i32, ptr %guard
  %sum = add i32 %most, %kept
  ret i32 %sum
}
