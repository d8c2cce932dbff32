; The scope lasts one iteration, and rotation joins parts of two.
; passes: loop-rotate
declare void @llvm.experimental.noalias.scope.decl(metadata)

; remark: applied loop-rotate
; no-ir: !alias.scope
define i32 @f(ptr %a, ptr %b, i32 %n) {
entry:
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i1, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %pa = getelementptr i32, ptr %a, i32 %i
  %v = load i32, ptr %pa, !alias.scope !2
  %c = icmp slt i32 %i, %n
  br i1 %c, label %body, label %x
body:
  %i1 = add i32 %i, 1
  %pn = getelementptr i32, ptr %a, i32 %i1
  %u = load i32, ptr %pn
  %w0 = add i32 %v, 1
  %w = add i32 %w0, %u
  %pb = getelementptr i32, ptr %b, i32 %i
  store i32 %w, ptr %pb, !noalias !2
  br label %h
x:
  ret i32 %v
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
