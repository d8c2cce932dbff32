; Without the pass, types prove nothing.
; targets: x86_64-avx2
; disable: type-aliasing

@cell = global i32 0
; run: @punned(@cell, @cell) == 1073741824
define i32 @punned(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %q, !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
