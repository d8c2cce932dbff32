; Each run was worked out one bit at a time.
; passes: loop-idiom

; remark: its 8 trips are now one look-up in a table
; run: @reflected(0) == 0
; run: @reflected(1) == 1996959894
; run: @reflected(305419896) == 1590480216
; run: @reflected(-98) == 390611388
define i32 @reflected(i32 %start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i32 [ %start, %entry ], [ %next, %loop ]
  %low = and i32 %c, 1
  %odd = icmp ne i32 %low, 0
  %half = lshr i32 %c, 1
  %flipped = xor i32 %half, -306674912
  %next = select i1 %odd, i32 %flipped, i32 %half
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; remark: 4 look-ups in tables
; run: @whole_word(0) == 0
; run: @whole_word(1) == -1195612315
; run: @whole_word(305419896) == -1909892914
; run: @whole_word(-98) == 1562488965
define i32 @whole_word(i32 %start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i32 [ %start, %entry ], [ %next, %loop ]
  %low = and i32 %c, 1
  %odd = icmp ne i32 %low, 0
  %half = lshr i32 %c, 1
  %flipped = xor i32 %half, -306674912
  %next = select i1 %odd, i32 %flipped, i32 %half
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 32
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; remark: 2 look-ups in tables
; run: @masked_with_data(0, 1) == -5535402513002963089
; run: @masked_with_data(-1, 49) == -3039664240384658158
; run: @masked_with_data(81985529216486895, -2) == -3551986868283403541
define i64 @masked_with_data(i64 %start, i8 %data) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i64 [ %start, %entry ], [ %next, %loop ]
  %d = phi i8 [ %data, %entry ], [ %d.next, %loop ]
  %wide = zext i8 %d to i64
  %mixed = xor i64 %c, %wide
  %low = and i64 %mixed, 1
  %mask = sub i64 0, %low
  %flips = and i64 %mask, -3932672073523589310
  %half = lshr i64 %c, 1
  %next = xor i64 %half, %flips
  %d.next = lshr i8 %d, 1
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}

; remark: 2 look-ups in tables
; run: @high_bit_first(-1, 49) == -14462
; run: @high_bit_first(7439, 0) == -13156
; run: @high_bit_first(128, 511) == -24848
define signext i16 @high_bit_first(i16 %start, i32 %data) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i16 [ %start, %entry ], [ %next, %loop ]
  %place = sub i32 7, %k
  %moved = lshr i32 %data, %place
  %bit = trunc i32 %moved to i1
  %top = icmp slt i16 %c, 0
  %differs = xor i1 %bit, %top
  %flips = select i1 %differs, i16 4129, i16 0
  %double = shl i16 %c, 1
  %next = xor i16 %double, %flips
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i16 %next
}

; no-remark: crc
; run: @with_carries(255) == 256
define i32 @with_carries(i32 %start) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i32 [ %start, %entry ], [ %next, %loop ]
  %half = lshr i32 %c, 1
  %sum = add i32 %c, 1
  %next = xor i32 %half, %sum
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; no-remark: crc
define i32 @small(i32 %start) optsize {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %c = phi i32 [ %start, %entry ], [ %next, %loop ]
  %low = and i32 %c, 1
  %odd = icmp ne i32 %low, 0
  %half = lshr i32 %c, 1
  %flipped = xor i32 %half, -306674912
  %next = select i1 %odd, i32 %flipped, i32 %half
  %k.next = add nuw nsw i32 %k, 1
  %more = icmp ult i32 %k.next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
