; In one block, the statements are told apart only with this option.
; set: forward-optree.granularity=store

; remark: loop (2) reads %k from c[i0]
; remark: applied loop-distribute
; remark: applied vectorize
define void @shared_value(ptr noalias %a, ptr noalias %b, i64 %n, ptr noalias %c) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %c.p = getelementptr inbounds i32, ptr %c, i64 %i
  %k = load i32, ptr %c.p
  %j = add nuw nsw i64 %i, 1
  %a.p = getelementptr inbounds i32, ptr %a, i64 %i
  %a.q = getelementptr inbounds i32, ptr %a, i64 %j
  %x = load i32, ptr %a.p
  %tripled = mul i32 %x, %k
  store i32 %tripled, ptr %a.q
  %b.p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %k, ptr %b.p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
