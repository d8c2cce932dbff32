; passes: simplify
@numbers = global [4 x i32] zeroinitializer

; ir: ret i64 %n
; run: @length(@numbers, 3) == 3
define i64 @length(ptr %p, i64 %n) {
  %end = getelementptr inbounds nuw i32, ptr %p, i64 %n
  %high = ptrtoint ptr %end to i64
  %low = ptrtoint ptr %p to i64
  %bytes = sub i64 %high, %low
  %count = lshr exact i64 %bytes, 2
  ret i64 %count
}

; ir: ret i1 false
define i1 @element_is_null(ptr nonnull %p, i64 %i) {
  %element = getelementptr inbounds i32, ptr %p, i64 %i
  %address = ptrtoint ptr %element to i64
  %null = icmp eq i64 %address, 0
  ret i1 %null
}

; Without inbounds, the offset may lead anywhere.
; ir: icmp eq ptr
define i1 @any_offset(ptr nonnull %p, i64 %i) {
  %element = getelementptr i8, ptr %p, i64 %i
  %null = icmp eq ptr %element, null
  ret i1 %null
}

@optional = extern_weak global i32
; ir: icmp eq ptr
define i1 @weak_symbol() {
  %null = icmp eq ptr @optional, null
  ret i1 %null
}
