; A few trips inside another loop may grow more than a loop that stands alone.
; passes: loop-unroll

; remark: replaced by 3 copies
; run: @pixels(3, 2) == 683682233
define i32 @pixels(i32 %k, i32 %n) {
entry:
  br label %rows
rows:
  %row = phi i32 [ 0, %entry ], [ %row.next, %row.end ]
  %start = phi i32 [ 1, %entry ], [ %x24, %row.end ]
  br label %channels
channels:
  %channel = phi i32 [ 0, %rows ], [ %channel.next, %channels ]
  %x0 = phi i32 [ %start, %rows ], [ %x24, %channels ]
  %x1 = mul i32 %x0, %k
  %x2 = xor i32 %x1, %channel
  %x3 = add i32 %x2, %row
  %x4 = mul i32 %x3, %k
  %x5 = xor i32 %x4, %channel
  %x6 = add i32 %x5, %row
  %x7 = mul i32 %x6, %k
  %x8 = xor i32 %x7, %channel
  %x9 = add i32 %x8, %row
  %x10 = mul i32 %x9, %k
  %x11 = xor i32 %x10, %channel
  %x12 = add i32 %x11, %row
  %x13 = mul i32 %x12, %k
  %x14 = xor i32 %x13, %channel
  %x15 = add i32 %x14, %row
  %x16 = mul i32 %x15, %k
  %x17 = xor i32 %x16, %channel
  %x18 = add i32 %x17, %row
  %x19 = mul i32 %x18, %k
  %x20 = xor i32 %x19, %channel
  %x21 = add i32 %x20, %row
  %x22 = mul i32 %x21, %k
  %x23 = xor i32 %x22, %channel
  %x24 = add i32 %x23, %row
  %channel.next = add nuw nsw i32 %channel, 1
  %more = icmp ult i32 %channel.next, 3
  br i1 %more, label %channels, label %row.end
row.end:
  %row.next = add nuw nsw i32 %row, 1
  %done = icmp eq i32 %row.next, %n
  br i1 %done, label %exit, label %rows
exit:
  ret i32 %x24
}

; no-remark: replaced by 3 copies
; run: @small(3, 2) == 683682233
define i32 @small(i32 %k, i32 %n) optsize {
entry:
  br label %rows
rows:
  %row = phi i32 [ 0, %entry ], [ %row.next, %row.end ]
  %start = phi i32 [ 1, %entry ], [ %x24, %row.end ]
  br label %channels
channels:
  %channel = phi i32 [ 0, %rows ], [ %channel.next, %channels ]
  %x0 = phi i32 [ %start, %rows ], [ %x24, %channels ]
  %x1 = mul i32 %x0, %k
  %x2 = xor i32 %x1, %channel
  %x3 = add i32 %x2, %row
  %x4 = mul i32 %x3, %k
  %x5 = xor i32 %x4, %channel
  %x6 = add i32 %x5, %row
  %x7 = mul i32 %x6, %k
  %x8 = xor i32 %x7, %channel
  %x9 = add i32 %x8, %row
  %x10 = mul i32 %x9, %k
  %x11 = xor i32 %x10, %channel
  %x12 = add i32 %x11, %row
  %x13 = mul i32 %x12, %k
  %x14 = xor i32 %x13, %channel
  %x15 = add i32 %x14, %row
  %x16 = mul i32 %x15, %k
  %x17 = xor i32 %x16, %channel
  %x18 = add i32 %x17, %row
  %x19 = mul i32 %x18, %k
  %x20 = xor i32 %x19, %channel
  %x21 = add i32 %x20, %row
  %x22 = mul i32 %x21, %k
  %x23 = xor i32 %x22, %channel
  %x24 = add i32 %x23, %row
  %channel.next = add nuw nsw i32 %channel, 1
  %more = icmp ult i32 %channel.next, 3
  br i1 %more, label %channels, label %row.end
row.end:
  %row.next = add nuw nsw i32 %row, 1
  %done = icmp eq i32 %row.next, %n
  br i1 %done, label %exit, label %rows
exit:
  ret i32 %x24
}
