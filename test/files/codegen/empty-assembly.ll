; An asm statement with an empty template is no instruction, but nothing is known of what it does.

; Rust's black_box: the value goes through memory, and is loaded again.
; ir: load i32
; run: @black_box(20) == 41
define i32 @black_box(i32 %x) {
  %slot = alloca i32
  %double = shl i32 %x, 1
  store i32 %double, ptr %slot
  call void asm sideeffect "", "r,~{memory}"(ptr %slot)
  %back = load i32, ptr %slot
  %sum = add i32 %back, 1
  ret i32 %sum
}

; A result that nothing else wants is still computed.
; expect x86_64: imull
; expect aarch64: mul
; expect ppc64le: mullw
; run: @kept(3, 4)
define void @kept(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  call void asm sideeffect "", "r|m,i,~{memory},~{dirflag},~{fpsr},~{flags}"(i32 %product, i32 7)
  ret void
}

; A constant is hidden from the passes and from the selector.
; ir: udiv
; expect: /div/
; run: @opaque(100) == 12
define i64 @opaque(i64 %x) {
  %eight = call i64 asm "", "=r,0"(i64 8)
  %quotient = udiv i64 %x, %eight
  ret i64 %quotient
}

; run: @vector(<1, 2, 3, 4, 5, 6, 7, 8>) == <2, 4, 6, 8, 10, 12, 14, 16>
define <8 x i16> @vector(<8 x i16> %v) {
  %x = call <8 x i16> asm "", "=x,0"(<8 x i16> %v)
  %w = call <8 x i16> asm "/* ${0} */", "=w,0"(<8 x i16> %x)
  %sum = add <8 x i16> %v, %w
  ret <8 x i16> %sum
}

; Google Benchmark's DoNotOptimize: the output is stored through a pointer.
; run: @indirect(2.5) == 2.5
define double @indirect(double %x) {
  %slot = alloca double
  call void asm sideeffect "", "=*r|m,0,~{memory}"(ptr elementtype(double) %slot, double %x)
  call void asm sideeffect "", "=*m,*m"(ptr elementtype(double) %slot, ptr elementtype(double) %slot)
  %back = load double, ptr %slot
  ret double %back
}

; Outputs may take their inputs in another order, and see them as another type.
; run: @crossed(1.0, 3) == 1065353213
define i32 @crossed(float %a, i8 %b) {
  %both = call { i8, i32 } asm "", "=&r,={ax},{ax},0"(float %a, i8 %b)
  %byte = extractvalue { i8, i32 } %both, 0
  %bits = extractvalue { i8, i32 } %both, 1
  %wide = zext i8 %byte to i32
  %difference = sub i32 %bits, %wide
  ret i32 %difference
}

; Both stores stay.
; ir: 2 times store
; run: @fenced()
@cell = global i32 0
define void @fenced() {
  store i32 1, ptr @cell
  call void asm sideeffect "", "~{memory}"()
  store i32 2, ptr @cell
  ret void
}
