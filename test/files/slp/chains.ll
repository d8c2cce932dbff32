; Four scalar chains overlap. Packed, they are one chain of slow 64-bit multiplies.
; passes: slp
; targets: x86_64-avx2

; no-ir: <4 x i64>
define void @hash(ptr noalias %state, ptr noalias %data, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %h0 = phi i64 [ 1, %entry ], [ %mixed0, %loop ]
  %h1 = phi i64 [ 2, %entry ], [ %mixed1, %loop ]
  %h2 = phi i64 [ 3, %entry ], [ %mixed2, %loop ]
  %h3 = phi i64 [ 4, %entry ], [ %mixed3, %loop ]
  %row = getelementptr [4 x i64], ptr %data, i64 %i
  %p0 = getelementptr i64, ptr %row, i64 0
  %x0 = load i64, ptr %p0
  %scaled0 = mul i64 %x0, -4417276706812531889
  %sum0 = add i64 %h0, %scaled0
  %turned0 = call i64 @llvm.fshl.i64(i64 %sum0, i64 %sum0, i64 31)
  %mixed0 = mul i64 %turned0, -7046029288634856825
  %p1 = getelementptr i64, ptr %row, i64 1
  %x1 = load i64, ptr %p1
  %scaled1 = mul i64 %x1, -4417276706812531889
  %sum1 = add i64 %h1, %scaled1
  %turned1 = call i64 @llvm.fshl.i64(i64 %sum1, i64 %sum1, i64 31)
  %mixed1 = mul i64 %turned1, -7046029288634856825
  %p2 = getelementptr i64, ptr %row, i64 2
  %x2 = load i64, ptr %p2
  %scaled2 = mul i64 %x2, -4417276706812531889
  %sum2 = add i64 %h2, %scaled2
  %turned2 = call i64 @llvm.fshl.i64(i64 %sum2, i64 %sum2, i64 31)
  %mixed2 = mul i64 %turned2, -7046029288634856825
  %p3 = getelementptr i64, ptr %row, i64 3
  %x3 = load i64, ptr %p3
  %scaled3 = mul i64 %x3, -4417276706812531889
  %sum3 = add i64 %h3, %scaled3
  %turned3 = call i64 @llvm.fshl.i64(i64 %sum3, i64 %sum3, i64 31)
  %mixed3 = mul i64 %turned3, -7046029288634856825
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %q0 = getelementptr i64, ptr %state, i64 0
  store i64 %mixed0, ptr %q0
  %q1 = getelementptr i64, ptr %state, i64 1
  store i64 %mixed1, ptr %q1
  %q2 = getelementptr i64, ptr %state, i64 2
  store i64 %mixed2, ptr %q2
  %q3 = getelementptr i64, ptr %state, i64 3
  store i64 %mixed3, ptr %q3
  ret void
}
