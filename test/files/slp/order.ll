; passes: slp
; set: slp.ignore-cost=true
@cells = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define <4 x i32> @read_cells() {
  %v = load <4 x i32>, ptr @cells, align 4
  ret <4 x i32> %v
}

; Each lane needs the one before, which must stay as a scalar.
; ir: store <4 x i32>
; ir: 3 times add i32
; run: @running(@cells, 10)
; run: @read_cells() == <11, 13, 16, 20>
define void @running(ptr %d, i32 %y) {
  %d0 = getelementptr i32, ptr %d, i64 0
  %x0 = load i32, ptr %d0
  %y0 = add i32 %y, %x0
  store i32 %y0, ptr %d0
  %d1 = getelementptr i32, ptr %d, i64 1
  %x1 = load i32, ptr %d1
  %y1 = add i32 %y0, %x1
  store i32 %y1, ptr %d1
  %d2 = getelementptr i32, ptr %d, i64 2
  %x2 = load i32, ptr %d2
  %y2 = add i32 %y1, %x2
  store i32 %y2, ptr %d2
  %d3 = getelementptr i32, ptr %d, i64 3
  %x3 = load i32, ptr %d3
  %y3 = add i32 %y2, %x3
  store i32 %y3, ptr %d3
  ret void
}

; The first load must see its cell before the store of a byte does.
; no-ir: load <4 x i32>
; run: @overwritten(@cells)
; run: @read_cells() == <11, 13, 16, 20>
define void @overwritten(ptr %d) {
  %d0 = getelementptr i32, ptr %d, i64 0
  %x0 = load i32, ptr %d0
  store i8 0, ptr %d
  %d1 = getelementptr i32, ptr %d, i64 1
  %x1 = load i32, ptr %d1
  %d2 = getelementptr i32, ptr %d, i64 2
  %x2 = load i32, ptr %d2
  %d3 = getelementptr i32, ptr %d, i64 3
  %x3 = load i32, ptr %d3
  store i32 %x0, ptr %d0
  store i32 %x1, ptr %d1
  store i32 %x2, ptr %d2
  store i32 %x3, ptr %d3
  ret void
}
