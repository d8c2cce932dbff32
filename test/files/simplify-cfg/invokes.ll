; passes: simplify-cfg
declare i32 @__gxx_personality_v0(...)
declare void @may_throw()
declare i32 @safe() nounwind

; no-ir: landingpad
; counter: simplify-cfg.invokesRemoved == 1
define i32 @nounwind_callee() personality ptr @__gxx_personality_v0 {
  %a = invoke i32 @safe() to label %done unwind label %pad
done:
  ret i32 %a
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 0
}

; As clang writes it: the pair is taken apart, and put together again where the paths meet.
; ir: 1 times invoke
; ir: unwind label %busy
define void @empty_cleanup(ptr %p) personality ptr @__gxx_personality_v0 {
  %slot = alloca i32
  invoke void @may_throw() to label %next unwind label %empty
next:
  invoke void @may_throw() to label %done unwind label %busy
done:
  ret void
empty:
  %e = landingpad { ptr, i32 } cleanup
  %e.object = extractvalue { ptr, i32 } %e, 0
  br label %leave
busy:
  %f = landingpad { ptr, i32 } cleanup
  %f.object = extractvalue { ptr, i32 } %f, 0
  store i32 0, ptr %p
  br label %leave
leave:
  %object = phi ptr [ %e.object, %empty ], [ %f.object, %busy ]
  call void @llvm.lifetime.end.p0(ptr %slot)
  %half = insertvalue { ptr, i32 } poison, ptr %object, 0
  %whole = insertvalue { ptr, i32 } %half, i32 0, 1
  resume { ptr, i32 } %whole
}

; ir: invoke
define void @resumes_another({ ptr, i32 } %other) personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %other
}

; no-ir: landingpad
define void @unreachable_pad() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  unreachable
}

; except: wasm32
