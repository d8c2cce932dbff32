; passes: none

; The upper limb has 32 bits, in a register of 64.
; run: @top_of_96(-3) == 70368744177663
define i64 @top_of_96(i64 %a) {
  %wide = sext i64 %a to i96
  %top = lshr i96 %wide, 50
  %low = trunc i96 %top to i64
  ret i64 %low
}

; With all 64 lanes on, the mask of the leading ones cannot come from a shift.
; run: @packs_all(0) == 7
define i8 @packs_all(i8 %unwanted) {
  %room = alloca <64 x i8>
  store <64 x i8> zeroinitializer, ptr %room
  %one = insertelement <64 x i8> poison, i8 %unwanted, i64 0
  %all = shufflevector <64 x i8> %one, <64 x i8> poison, <64 x i32> zeroinitializer
  %kept = icmp ne <64 x i8> %all, splat (i8 7)
  call void @llvm.masked.compressstore.v64i8(<64 x i8> splat (i8 7), ptr %room, <64 x i1> %kept)
  %place = getelementptr i8, ptr %room, i64 63
  %last = load i8, ptr %place
  ret i8 %last
}

; run: @last_of_16(<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16>) == 16
define i64 @last_of_16(<16 x i64> %a) {
  %last = extractelement <16 x i64> %a, i64 15
  ret i64 %last
}
