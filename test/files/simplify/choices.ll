; What the standard libraries of C++ and Rust spell as choices becomes plain compares.
; passes: simplify, simplify-cfg
; targets: x86_64-avx2

; Rust's `Ord::min`.
; ir: llvm.umin
define i32 @ordering(i32 %a, i32 %b) {
entry:
  %less = icmp ult i32 %a, %b
  %differs = icmp ne i32 %a, %b
  %flag = zext i1 %differs to i8
  %order = select i1 %less, i8 -1, i8 %flag
  switch i8 %order, label %never [ i8 -1, label %first  i8 0, label %first  i8 1, label %join ]
never:
  unreachable
first:
  br label %join
join:
  %least = phi i32 [ %a, %first ], [ %b, %entry ]
  ret i32 %least
}

; ir: icmp sgt i32 %x, 100
define i1 @above(i32 %x) {
  %less = icmp slt i32 %x, 100
  %differs = icmp ne i32 %x, 100
  %above = select i1 %less, i1 false, i1 %differs
  ret i1 %above
}

; ir: icmp sle i32 %a, %b
define i1 @three_way(i32 %a, i32 %b) {
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  %at_most = icmp slt i8 %order, 1
  ret i1 %at_most
}

; An `optional<int>` in one register.
; no-ir: i64
; run: @value_or(true, 5) == 5
; run: @value_or(false, 5) == 1
define i32 @value_or(i1 %has, i32 %x) {
  %wide = zext i32 %x to i64
  %some = or i64 %wide, 4294967296
  %optional = select i1 %has, i64 %some, i64 0
  %high = lshr i64 %optional, 32
  %engaged = trunc i64 %high to i1
  %value = trunc i64 %optional to i32
  %result = select i1 %engaged, i32 %value, i32 1
  ret i32 %result
}

; ir: ret ptr %p
define ptr @same_or_null(ptr %p) {
  %is_null = icmp eq ptr %p, null
  %q = select i1 %is_null, ptr null, ptr %p
  ret ptr %q
}

; Null could not stand for a pointer that compares equal to it.
; ir: select
define ptr @null_either_way(ptr %p) {
  %is_null = icmp eq ptr %p, null
  %q = select i1 %is_null, ptr %p, ptr null
  ret ptr %q
}

; no-ir: <2 x float>
define void @swap_pair(ptr %p) {
  %pair = load <2 x float>, ptr %p
  %x = extractelement <2 x float> %pair, i64 0
  %y = extractelement <2 x float> %pair, i64 1
  %sum = fadd float %x, %y
  %half = insertelement <2 x float> poison, float %sum, i64 0
  %new = insertelement <2 x float> %half, float %x, i64 1
  store <2 x float> %new, ptr %p
  ret void
}

; run: @elements(-36) == -3
; run: @elements(120) == 10
; absent: shr
define i64 @elements(i64 %bytes) {
  %count = sdiv exact i64 %bytes, 12
  ret i64 %count
}

; A `pair<int, int>`, put together in either order.
; no-ir: i64
; run: @second(true, 3, 4) == 4
; run: @second(false, 3, 4) == 3
define i32 @second(i1 %keeps, i32 %a, i32 %b) {
  %a.low = zext i32 %a to i64
  %b.low = zext i32 %b to i64
  %a.high = shl i64 %a.low, 32
  %b.high = shl i64 %b.low, 32
  %kept = or i64 %a.low, %b.high
  %swapped = or i64 %b.low, %a.high
  %pair = select i1 %keeps, i64 %kept, i64 %swapped
  %high = lshr i64 %pair, 32
  %second = trunc i64 %high to i32
  ret i32 %second
}

@pair = global [2 x i32] [i32 1, i32 2]
; no-ir: /(load|store) i64/
; run: @swap_ints(@pair) == 1
; run: @swap_ints(@pair) == 2
define i32 @swap_ints(ptr %p) {
  %pair = load i64, ptr %p, align 4
  %first = trunc i64 %pair to i32
  %high = lshr i64 %pair, 32
  %second = trunc i64 %high to i32
  %low = zext i32 %second to i64
  %wide = zext i32 %first to i64
  %moved = shl i64 %wide, 32
  %swapped = or i64 %low, %moved
  store i64 %swapped, ptr %p, align 4
  ret i32 %first
}

; ir: llvm.usub.sat
define i32 @checked_sub(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %difference = extractvalue { i32, i1 } %pair, 0
  %overflows = extractvalue { i32, i1 } %pair, 1
  %result = select i1 %overflows, i32 0, i32 %difference
  ret i32 %result
}

; ir: icmp eq i64 %n, 0
define i1 @is_empty(ptr %begin, i64 %n) {
  %end = getelementptr inbounds i32, ptr %begin, i64 %n
  %empty = icmp eq ptr %begin, %end
  ret i1 %empty
}

; run: @may_wrap(@pair, 4611686018427387904) == true
define i1 @may_wrap(ptr %begin, i64 %n) {
  %end = getelementptr i32, ptr %begin, i64 %n
  %empty = icmp eq ptr %begin, %end
  ret i1 %empty
}

declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32)
declare i8 @llvm.scmp.i8.i32(i32, i32)
