; What the linker is told of data.

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@middle = alias [2 x i32], getelementptr (i32, ptr @table, i64 1)
@small = global ptr inttoptr (i32 -1 to ptr)
@llvm.used = appending global [1 x ptr] [ptr @hook], section "llvm.metadata"

; expect: .section .text.hook,"axR",@progbits,unique,1
define internal void @hook() {
  ret void
}

; The address of a thread-local variable is asked for once, not on every trip.
; expect x86_64 ppc64le: 1 times __tls_get_addr
@counter = thread_local global i32 0
define void @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %p = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  store volatile i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: .size middle, 8
; expect: .quad 4294967295

; except: wasm32 i686 armv7
