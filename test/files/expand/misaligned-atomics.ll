; The machine's atomic instructions fault or tear on an address that is not a multiple of the size.

; expect: __atomic_load
define i64 @load(ptr %p) {
  %value = load atomic i64, ptr %p seq_cst, align 4
  ret i64 %value
}

; expect: __atomic_compare_exchange
define i32 @add(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 seq_cst, align 2
  ret i32 %old
}

; absent ppc64le aarch64 x86_64 riscv64 wasm32: __atomic
define i64 @aligned(ptr %p) {
  %value = load atomic i64, ptr %p seq_cst, align 8
  ret i64 %value
}
