; passes: simplify-cfg
; Nothing runs after a trap.
; ir: /llvm.trap\(\)\s+unreachable/
; no-ir: phi
; run: @checked(3, 5) == 3
define i32 @checked(i32 %i, i32 %size) {
entry:
  %isPast = icmp uge i32 %i, %size
  br i1 %isPast, label %fail, label %done
fail:
  call void @llvm.trap()
  br label %done
done:
  %r = phi i32 [ 0, %fail ], [ %i, %entry ]
  ret i32 %r
}

declare void @llvm.trap()
