; passes: forward-optree

; The inner loop stops short of a[i].
; ir: %x.fwd = load
define void @below_the_diagonal(ptr noalias %a, ptr noalias %b, i32 %n) {
entry:
  %end = zext i32 %n to i64
  br label %row
row:
  %i = phi i64 [ 1, %entry ], [ %i.next, %done ]
  %own = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %own
  %i.next = add nuw nsw i64 %i, 1
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %other = getelementptr inbounds double, ptr %a, i64 %j
  store double 0.0, ptr %other
  %j.next = add nuw nsw i64 %j, 1
  %more = icmp ult i64 %j.next, %i
  br i1 %more, label %column, label %done
done:
  %to = getelementptr inbounds double, ptr %b, i64 %i
  store double %x, ptr %to
  %again = icmp ult i64 %i.next, %end
  br i1 %again, label %row, label %exit
exit:
  ret void
}

; no-ir: .fwd
define void @up_to_the_diagonal(ptr noalias %a, ptr noalias %b, i32 %n) {
entry:
  %end = zext i32 %n to i64
  br label %row
row:
  %i = phi i64 [ 1, %entry ], [ %i.next, %done ]
  %own = getelementptr inbounds double, ptr %a, i64 %i
  %x = load double, ptr %own
  %i.next = add nuw nsw i64 %i, 1
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %other = getelementptr inbounds double, ptr %a, i64 %j
  store double 0.0, ptr %other
  %j.next = add nuw nsw i64 %j, 1
  %more = icmp ult i64 %j.next, %i.next
  br i1 %more, label %column, label %done
done:
  %to = getelementptr inbounds double, ptr %b, i64 %i
  store double %x, ptr %to
  %again = icmp ult i64 %i.next, %end
  br i1 %again, label %row, label %exit
exit:
  ret void
}
