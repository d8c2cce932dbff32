; A section has one set of flags, whatever mixture it holds.
@fixed = constant i32 1, section "mixed"
@changing = global i32 2, section "mixed"
@address = constant ptr @fixed, section "table"
@number = constant i64 7, section "table"
@outside = externally_initialized global i32 5

; run: @sum() == 3
define i32 @sum() {
  %a = load volatile i32, ptr @fixed
  %b = load volatile i32, ptr @changing
  %sum = add i32 %a, %b
  ret i32 %sum
}

; ir: @outside = externally_initialized global
; expect ppc64le aarch64 x86_64 riscv64: 2 times .section table,"aw"
; expect wasm32: 2 times .section table,""
