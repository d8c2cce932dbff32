; Zeros cost one line, and no name can end its quotes or its comment.

@huge = global [1073741824 x i8] zeroinitializer
@local = thread_local global i32 5
@"a\22\0A.abort" = global i8 1
@BB0_1 = private global i8 2
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

define void @start() {
entry:
  br label %"x\0A.abort"
"x\0A.abort":
  %byte = load volatile i8, ptr @BB0_1
  store volatile i8 %byte, ptr @"a\22\0A.abort"
  br label %"x\0A.abort"
}

; expect: .zero 1073741824
; expect: /\.section \.tdata,"awT",[@%]progbits/
; expect: .init_array.101
; absent: /^\s*\.abort/

; except: wasm32
