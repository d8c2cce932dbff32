; targets: aarch64-sve
; passes: none

; error: <vscale x 1 x i64> is not supported
define void @one_lane(ptr %p) {
  store <vscale x 1 x i64> zeroinitializer, ptr %p
  ret void
}

; error: frem is not supported on the scalable vector <vscale x 4 x float>
define <vscale x 4 x float> @remainder(<vscale x 4 x float> %a) {
  %r = frem <vscale x 4 x float> %a, %a
  ret <vscale x 4 x float> %r
}
