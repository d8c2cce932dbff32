; passes: loop-rotate,licm
define internal i32 @personality(...) {
  ret i32 0
}

define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

; The loop shares its landing pad with the code before it, so it gets a copy as its exit.
; remark: applied loop-rotate rotated
; remark: applied licm hoisted
; ir: 2 times landingpad
; run: @shared_pad(4, 3) == 48
; run: @shared_pad(0, 3) == 0
define i32 @shared_pad(i32 %n, i32 %k) personality ptr @personality {
entry:
  %first = invoke i32 @twice(i32 0) to label %test unwind label %pad
test:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ %first, %entry ], [ %total, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %k, %k
  %doubled = invoke i32 @twice(i32 %i) to label %latch unwind label %pad
latch:
  %term = add i32 %doubled, %square
  %total = add i32 %sum, %term
  %next = add i32 %i, 1
  br label %test
pad:
  %reached = phi i32 [ -1, %entry ], [ %sum, %body ]
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 %reached
done:
  ret i32 %sum
}

; remark: 2 times exception-handling
define void @starts_at_pad() personality ptr @personality {
entry:
  %a = invoke i32 @twice(i32 0) to label %done unwind label %retry
retry:
  %i = phi i32 [ 1, %entry ], [ %next, %retry ]
  %e = landingpad { ptr, i32 } catch ptr null
  %next = add i32 %i, 1
  %b = invoke i32 @twice(i32 %i) to label %done unwind label %retry
done:
  ret void
}

; except: wasm32
