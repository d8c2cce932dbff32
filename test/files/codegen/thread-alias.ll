@counter = thread_local global i32 0
@other_name = thread_local alias i32, ptr @counter

; An alias of a thread-local variable is one too.
; expect: /other_name[@(](tlsgd|TLSGD)|:tlsdesc:other_name|la.tls.gd a0, other_name/
define i32 @read() {
  %value = load i32, ptr @other_name
  ret i32 %value
}

; except: wasm32
