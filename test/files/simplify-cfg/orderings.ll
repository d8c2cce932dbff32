; passes: simplify-cfg,simplify

; no-ir: /switch|i8/
; run: @by_order(1, 2) == 10
; run: @by_order(2, 2) == 20
; run: @by_order(2, -1) == 30
define i32 @by_order(i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %differ = icmp ne i32 %a, %b
  %flag = zext i1 %differ to i8
  %order = select i1 %less, i8 -1, i8 %flag
  switch i8 %order, label %never [ i8 -1, label %join  i8 0, label %equal  i8 1, label %greater ]
never:
  unreachable
equal:
  br label %join
greater:
  br label %join
join:
  %result = phi i32 [ 10, %entry ], [ 20, %equal ], [ 30, %greater ]
  ret i32 %result
}

; `std::visit` lists more cases than its variant has.
; no-ir: switch
; run: @visit(0) == 5
; run: @visit(1) == 7
define i32 @visit(i32 %index) {
entry:
  switch i32 %index, label %never [ i32 0, label %first  i32 1, label %second  i32 2, label %nor  i32 3, label %nor ]
never:
  unreachable
nor:
  unreachable
first:
  ret i32 5
second:
  ret i32 7
}

@second = global i32 4

; `(a <=> b) < 0` for a pair.
; no-ir: i8
; run: @pair_less(1, 2, 0) == true
; run: @pair_less(2, 2, 3) == true
; run: @pair_less(2, 2, 4) == false
define i1 @pair_less(i32 %a, i32 %b, i32 %c) {
entry:
  %less = icmp slt i32 %a, %b
  %first = select i1 %less, i8 -1, i8 1
  %same = icmp eq i32 %a, %b
  br i1 %same, label %tie, label %join
tie:
  %d = load volatile i32, ptr @second
  %later = call i8 @llvm.scmp.i8.i32(i32 %c, i32 %d)
  br label %join
join:
  %order = phi i8 [ %first, %entry ], [ %later, %tie ]
  %result = icmp slt i8 %order, 0
  ret i1 %result
}
