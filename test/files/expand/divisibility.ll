; A test for a multiple takes one multiplication. The runs are the first and last multiples, and their neighbours.

; expect x86_64: 1 times mul
; run: @urem_i32_3(0) == true
; run: @urem_i32_3(1) == false
; run: @urem_i32_3(3) == true
; run: @urem_i32_3(-1) == true
; run: @urem_i32_3(-2) == false
define zeroext i1 @urem_i32_3(i32 %x) {
  %rest = urem i32 %x, 3
  %answer = icmp eq i32 %rest, 0
  ret i1 %answer
}

; expect x86_64: 1 times mul
; run: @urem_i32_100(0) == false
; run: @urem_i32_100(1) == true
; run: @urem_i32_100(100) == false
; run: @urem_i32_100(50) == true
; run: @urem_i32_100(-96) == false
; run: @urem_i32_100(-97) == true
; run: @urem_i32_100(-1) == true
define zeroext i1 @urem_i32_100(i32 %x) {
  %rest = urem i32 %x, 100
  %answer = icmp ne i32 %rest, 0
  ret i1 %answer
}

; expect x86_64: 1 times mul
; run: @srem_i32_7(0) == true
; run: @srem_i32_7(1) == false
; run: @srem_i32_7(7) == true
; run: @srem_i32_7(3) == false
; run: @srem_i32_7(2147483646) == true
; run: @srem_i32_7(2147483645) == false
; run: @srem_i32_7(-7) == true
; run: @srem_i32_7(-2147483646) == true
; run: @srem_i32_7(-2147483648) == false
define zeroext i1 @srem_i32_7(i32 %x) {
  %rest = srem i32 %x, 7
  %answer = icmp eq i32 %rest, 0
  ret i1 %answer
}

; expect x86_64: 1 times mul
; run: @srem_i32_400(0) == true
; run: @srem_i32_400(1) == false
; run: @srem_i32_400(400) == true
; run: @srem_i32_400(200) == false
; run: @srem_i32_400(2147483600) == true
; run: @srem_i32_400(2147483599) == false
; run: @srem_i32_400(-400) == true
; run: @srem_i32_400(-2147483600) == true
; run: @srem_i32_400(-2147483648) == false
define zeroext i1 @srem_i32_400(i32 %x) {
  %rest = srem i32 %x, 400
  %answer = icmp eq i32 %rest, 0
  ret i1 %answer
}

; expect x86_64: 1 times mul
; run: @urem_i64_10(0) == true
; run: @urem_i64_10(1) == false
; run: @urem_i64_10(10) == true
; run: @urem_i64_10(5) == false
; run: @urem_i64_10(-6) == true
; run: @urem_i64_10(-7) == false
; run: @urem_i64_10(-1) == false
define zeroext i1 @urem_i64_10(i64 %x) {
  %rest = urem i64 %x, 10
  %answer = icmp eq i64 %rest, 0
  ret i1 %answer
}

; expect x86_64: 1 times mul
; run: @srem_i64_6(0) == false
; run: @srem_i64_6(1) == true
; run: @srem_i64_6(6) == false
; run: @srem_i64_6(3) == true
; run: @srem_i64_6(9223372036854775806) == false
; run: @srem_i64_6(9223372036854775805) == true
; run: @srem_i64_6(-6) == false
; run: @srem_i64_6(-9223372036854775806) == false
; run: @srem_i64_6(-9223372036854775808) == true
define zeroext i1 @srem_i64_6(i64 %x) {
  %rest = srem i64 %x, 6
  %answer = icmp ne i64 %rest, 0
  ret i1 %answer
}
