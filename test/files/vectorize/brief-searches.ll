; Searches that mostly stop within a few elements stay scalar.
; targets: x86_64-avx2

; remark: takes turns with another
; no-ir: x i8>
define i64 @words(ptr %text, i64 %n) {
entry:
  br label %token
token:
  %start = phi i64 [ 0, %entry ], [ %j, %counted ]
  %count = phi i64 [ 0, %entry ], [ %count.next, %counted ]
  %any = icmp ult i64 %start, %n
  br i1 %any, label %blanks, label %exit
blanks:
  %i = phi i64 [ %start, %token ], [ %i.next, %blank ]
  %i.at = getelementptr inbounds i8, ptr %text, i64 %i
  %c = load i8, ptr %i.at
  %is.blank = icmp eq i8 %c, 32
  br i1 %is.blank, label %blank, label %letters
blank:
  %i.next = add nuw i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %blanks, label %exit
letters:
  %j = phi i64 [ %i, %blanks ], [ %j.next, %letter ]
  %j.at = getelementptr inbounds i8, ptr %text, i64 %j
  %d = load i8, ptr %j.at
  %ends = icmp eq i8 %d, 32
  br i1 %ends, label %counted, label %letter
letter:
  %j.next = add nuw i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %letters, label %exit
counted:
  %count.next = add i64 %count, 1
  br label %token
exit:
  ret i64 %count
}
