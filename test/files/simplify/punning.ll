; passes: simplify
@bits = global i64 4611686018427387904

; A double that was copied byte by byte stays a double.
; no-ir: <8 x i8>
; run: @chosen(1.0, 2.0, true, false) == 1.0
; run: @chosen(1.0, 2.0, false, false) == 2.0
; run: @chosen(1.0, 2.0, false, true) == 0.0
define double @chosen(double %a, double %b, i1 %first, i1 %neither) {
entry:
  %x = bitcast double %a to <8 x i8>
  %y = bitcast double %b to <8 x i8>
  %one = select i1 %first, <8 x i8> %x, <8 x i8> %y
  br i1 %neither, label %clear, label %join
clear:
  br label %join
join:
  %bytes = phi <8 x i8> [ %one, %entry ], [ zeroinitializer, %clear ]
  %result = bitcast <8 x i8> %bytes to double
  ret double %result
}

; A lane is read, so the bytes stay.
; ir: select i1 %first, <8 x i8>
; run: @also_as_bytes(258, 3, true) == 259
define i64 @also_as_bytes(i64 %a, i64 %b, i1 %first) {
  %x = bitcast i64 %a to <8 x i8>
  %y = bitcast i64 %b to <8 x i8>
  %one = select i1 %first, <8 x i8> %x, <8 x i8> %y
  %whole = bitcast <8 x i8> %one to i64
  %lane = extractelement <8 x i8> %one, i32 1
  %wide = zext i8 %lane to i64
  %sum = add i64 %whole, %wide
  ret i64 %sum
}

; The load keeps its place before the store.
; ir: load double
; run: @loaded() == 2.0
define double @loaded() {
  %bytes = load <8 x i8>, ptr @bits
  store i64 0, ptr @bits
  %result = bitcast <8 x i8> %bytes to double
  ret double %result
}

; absent x86_64: /movq/
; run: @high_part(-1.75) == -1.5
define double @high_part(double %x) {
  %bits = bitcast double %x to i64
  %high = and i64 %bits, -2251799813685248
  %result = bitcast i64 %high to double
  ret double %result
}

; no-ir: sdiv
; run: @half_or_one(<-4, -3, 6, 7>) == <-2, 1, 3, 1>
define <4 x i32> @half_or_one(<4 x i32> %x) {
  %low = and <4 x i32> %x, splat (i32 1)
  %even = icmp eq <4 x i32> %low, zeroinitializer
  %half = sdiv <4 x i32> %x, splat (i32 2)
  %result = select <4 x i1> %even, <4 x i32> %half, <4 x i32> splat (i32 1)
  ret <4 x i32> %result
}

; An even number need not be a multiple of four.
; ir: sdiv
; run: @quarter_or_one(-6) == -1
define i32 @quarter_or_one(i32 %x) {
  %low = and i32 %x, 1
  %even = icmp eq i32 %low, 0
  %quarter = sdiv i32 %x, 4
  %result = select i1 %even, i32 %quarter, i32 1
  ret i32 %result
}

; The poison lane must not spread to the one that is read.
; run: @half_poison(false, 1109917696) == 1.0
define float @half_poison(i1 %c, i64 %x) {
  %lanes = bitcast i64 %x to <2 x i32>
  %chosen = select i1 %c, <2 x i32> %lanes, <2 x i32> <i32 1065353216, i32 poison>
  %floats = bitcast <2 x i32> %chosen to <2 x float>
  %first = extractelement <2 x float> %floats, i32 0
  ret float %first
}
