; Counting the trips of the scalar loop after the vector one takes a division of more than 64 bits.
; passes: vectorize
; run: @last_marked(3) == 0
; run: @last_marked(61) == 1
define void @mark(ptr %array, i32 %n) {
entry:
  %end = zext i32 %n to i64
  %any = icmp slt i64 0, %end
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %record = mul nsw i64 %i, 4
  %field = add nsw i64 %record, 2
  %at = getelementptr inbounds i32, ptr %array, i64 %field
  store i32 1, ptr %at
  %next = add i64 %i, 3
  %again = icmp slt i64 %next, %end
  br i1 %again, label %loop, label %done
done:
  ret void
}

define i32 @last_marked(i32 %n) {
  %array = alloca [256 x i32]
  %last = getelementptr i32, ptr %array, i64 242
  store i32 0, ptr %last
  call void @mark(ptr %array, i32 %n)
  %value = load i32, ptr %last
  ret i32 %value
}
