; Nothing may stand before a catchswitch, so %x stays.
; passes: slp
; set: slp.ignore-cost=true
declare void @g()
declare void @use(i64)
declare i32 @__CxxFrameHandler3(...)
; error: not supported
; no-ir: extractelement
; ir: add <2 x i64>
define void @f(ptr noalias %d, ptr noalias %s) personality ptr @__CxxFrameHandler3 {
entry:
  %s1 = getelementptr i64, ptr %s, i64 1
  %d1 = getelementptr i64, ptr %d, i64 1
  %a = load i64, ptr %s
  %b = load i64, ptr %s1
  %x = add i64 %a, 1
  %y = add i64 %b, 2
  store i64 %x, ptr %d
  store i64 %y, ptr %d1
  invoke void @g() to label %ok unwind label %cs
cs:
  %t = catchswitch within none [label %h] unwind to caller
h:
  %p = phi i64 [%x, %cs]
  %c = catchpad within %t [ptr null, i32 64, ptr null]
  call void @use(i64 %p) ["funclet"(token %c)]
  catchret from %c to label %ok
ok:
  ret void
}
