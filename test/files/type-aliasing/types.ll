; Accesses of different types are apart, unless one is of char or the addresses show an overlap.
; targets: x86_64-avx2

; ir: ret i32 1
; remark: applied early-cse by-type: This load is needless. This rests on strict aliasing
define i32 @int_and_float(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %q, !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; ir: load i32
define i32 @char_reaches_all(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !13
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; ir: ret i32 1
define i32 @two_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !21
  store i32 2, ptr %q, !tbaa !22
  %v = load i32, ptr %p, !tbaa !21
  ret i32 %v
}

; ir: load i32
define i32 @field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !22
  store i32 2, ptr %q, !tbaa !10
  %v = load i32, ptr %p, !tbaa !22
  ret i32 %v
}

; ir: load i32
define i32 @other_language(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %q, !tbaa !32
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

@cell = global i32 0
; run: @punned(@cell) == 1073741824
define i32 @punned(ptr %p) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %p, !tbaa !11
  %v = load i32, ptr %p, !tbaa !10
  ret i32 %v
}

; Memory may change its type at each store.
; run: @reused(@cell, @cell) == 2.0
define float @reused(ptr %p, ptr %q) {
  store i32 1073741824, ptr %p, !tbaa !11
  %v = load float, ptr %q, !tbaa !11
  store i32 5, ptr %p, !tbaa !10
  ret float %v
}

; run: @restored(@cell, @cell) == 1
define i32 @restored(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  store float 2.0, ptr %q, !tbaa !11
  store i32 1, ptr %p, !tbaa !10
  %v = load volatile i32, ptr %p
  ret i32 %v
}

; remark: /applied vectorize vectorised: .*rests on strict aliasing: only their types keep the store to %at and the load of %data apart/
define void @scale(ptr %vector, i64 %n, float %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %data = load ptr, ptr %vector, !tbaa !12
  %at = getelementptr inbounds float, ptr %data, i64 %i
  %x = load float, ptr %at, !tbaa !11
  %y = fmul float %x, %k
  store float %y, ptr %at, !tbaa !11
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pointer", !1, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!4, !4, i64 0}
!13 = !{!1, !1, i64 0}
!20 = !{!"pair", !2, i64 0, !2, i64 4}
!21 = !{!20, !2, i64 0}
!22 = !{!20, !2, i64 4}
!30 = !{!"other root"}
!31 = !{!"float", !30, i64 0}
!32 = !{!31, !31, i64 0}
