; passes: inline
define i32 @callee() null_pointer_is_valid {
  %v = load i32, ptr null
  ret i32 %v
}

; remark: it may use address 0
define i32 @caller() {
  %v = call i32 @callee()
  ret i32 %v
}
