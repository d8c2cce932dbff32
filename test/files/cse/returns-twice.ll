; After `setjmp`, any call may come back into the function, so even memory that never escapes is read afresh.
; Pasted IR often lacks `returns_twice`, so the name must be enough.
declare noalias ptr @malloc(i64)
declare i32 @_setjmp(ptr)
declare i32 @save(ptr) returns_twice
declare void @may_jump()

; ir: load i32, ptr %p
; ir: store i32 2
define i32 @by_name(ptr %env) {
  %p = call ptr @malloc(i64 4)
  store i32 1, ptr %p
  %again = call i32 @_setjmp(ptr %env)
  %seen = load i32, ptr %p
  store i32 2, ptr %p
  call void @may_jump()
  store i32 3, ptr %p
  ret i32 %seen
}

; ir: load i32, ptr %p
define i32 @by_attribute(ptr noalias %p, ptr %env) {
  store i32 1, ptr %p
  %again = call i32 @save(ptr %env)
  %seen = load i32, ptr %p
  store i32 2, ptr %p
  call void @may_jump()
  ret i32 %seen
}

; except: wasm32 i686 armv7
