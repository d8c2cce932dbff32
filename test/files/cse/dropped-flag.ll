; Once %j has lost `disjoint`, a[j] may be a[i].
; passes: cse
@array = global [4 x i32] zeroinitializer

; run: @f(@array, 1, false) == 3
define i32 @f(ptr %a, i64 %i, i1 %c) {
entry:
  %j = or disjoint i64 %i, 1
  %pj = getelementptr i32, ptr %a, i64 %j
  %pi = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %pi
  br i1 %c, label %A, label %B
A:
  store i32 2, ptr %pj
  %x = load i32, ptr %pi
  ret i32 %x
B:
  %k = or i64 %i, 1
  %pk = getelementptr i32, ptr %a, i64 %k
  store i32 3, ptr %pk
  %y = load i32, ptr %pi
  ret i32 %y
}
