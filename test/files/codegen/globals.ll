; Initial values of every shape are laid out as LLVM lays them out.
; passes: none

%record = type { i8, i33, <3 x i16>, ptr, double }
$shared = comdat any

@"odd name; 1" = internal global [3 x i32] [i32 1, i32 -2, i32 3]
@.text = private unnamed_addr constant [6 x i8] c"a\22\0A\\#\00"
@record = global %record { i8 -1, i33 4294967297, <3 x i16> <i16 1, i16 2, i16 3>, ptr getelementptr (i32, ptr @"odd name; 1", i64 2), double 2.5 }
@bits = constant <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
@relative = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr @.text to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@shared = linkonce_odr global i64 7, comdat
@tentative = common global i64 0
@placed = global i16 9, section "my data"
@other = alias i64, ptr @shared

; run: @read(@record, 0) == 255
; run: @read(@record, 12) == 1
; run: @read(@record, 20) == 3
; run: @read(@bits, 0) == 141
; run: @read(@other, 0) == 7
; run: @read(@tentative, 7) == 0
; run: @read(@placed, 0) == 9
define i32 @read(ptr %base, i64 %offset) {
  %address = getelementptr i8, ptr %base, i64 %offset
  %byte = load i8, ptr %address
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

; run: @through_pointer() == 3
define i32 @through_pointer() {
  %field = getelementptr %record, ptr @record, i64 0, i32 3
  %pointer = load ptr, ptr %field
  %value = load i32, ptr %pointer
  ret i32 %value
}

; run: @through_distance(1) == 34
; run: @through_distance(4) == 35
define i8 @through_distance(i32 %index) {
  %distance = load i32, ptr @relative
  %text = getelementptr i8, ptr @relative, i32 %distance
  %address = getelementptr i8, ptr %text, i32 %index
  %byte = load i8, ptr %address
  ret i8 %byte
}
