; A variable below the call stays in the entry block.
; passes: inline
declare void @use(ptr)
define void @g(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @use(ptr null)
  br label %b
b:
  ret void
}

; ir: /\{\s+(\S+:\s+)?%x = alloca/
; no-ir: call void @g
define void @f(i1 %c) {
  call void @g(i1 %c)
  %x = alloca i32
  call void @use(ptr %x)
  ret void
}
