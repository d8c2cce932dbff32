; passes: inline
@Inner = external constant ptr
@Outer = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare i32 @__gcc_personality_v0(...)
declare void @may_throw()
declare void @release() nounwind

define i32 @throws(i32 %x) {
  tail call void @may_throw()
  call void @release()
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @safe(i32 %x) {
  ret i32 %x
}

define void @guards() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @Inner
  call void @may_throw()
  resume { ptr, i32 } %e
}

; Only the call that may throw becomes an invoke, and the pad's phi hears of it.
; ir: 2 times invoke void @may_throw()
; ir: 2 times call void @release()
; ir: /phi i32 \[ 7, %\S+ \], \[ %a|phi i32 \[ %[ay]\S*, %\S+ \], \[ 7,/
define i32 @through(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %a = invoke i32 @throws(i32 %x) to label %next unwind label %pad
next:
  %b = invoke i32 @throws(i32 %a) to label %done unwind label %pad
done:
  %result = phi i32 [ %b, %next ], [ %reached, %pad ]
  ret i32 %result
pad:
  %reached = phi i32 [ 7, %entry ], [ %a, %next ]
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
}

; The inner pad is now the first to see what the outer one wants, and hands it on.
; ir: landingpad { ptr, i32 } cleanup catch ptr @Inner catch ptr @Outer
; ir: br label %pad.body
; ir: 1 times resume
define void @nested() personality ptr @__gxx_personality_v0 {
  invoke void @guards() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @Outer
  call void @release()
  resume { ptr, i32 } %e
}

; no-ir: landingpad
define i32 @nothing_left_to_throw(i32 %x) personality ptr @__gxx_personality_v0 {
  %a = invoke i32 @safe(i32 %x) to label %done unwind label %pad
done:
  ret i32 %a
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

; ir: personality ptr @__gxx_personality_v0
; ir: resume
define void @gains_a_personality() {
  call void @guards()
  ret void
}

; remark: its personality is not that of the caller
define void @has_another() personality ptr @__gcc_personality_v0 {
  call void @guards()
  ret void
}

; except: wasm32
