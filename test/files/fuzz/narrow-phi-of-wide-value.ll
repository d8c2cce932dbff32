; A value defined in all 64 bits feeds a 32-bit phi, and both are spilled. The allocation checker must still find it.
; targets: x86_64
; passes: clean-up
define internal i32 @callee189(i32 zeroext %arg191, ptr %doubles, i32 %arg196, ptr %out, i32 signext %arg200, i32 zeroext %arg198, i32 %arg197, ptr %floats, i32 zeroext %arg199, i32 %arg193, i32 signext %arg192, i32 zeroext %arg190, ptr %ints, i32 signext %arg194, i32 signext %arg195) {
entry:
  ret i32 %arg196
}
; expect: (%rsp)
define void @spills(ptr %ints, ptr %floats, ptr %doubles, ptr %out, i32 %n, i64 %x) {
entry:
  %v9 = load i32, ptr %ints, align 1
  %v15 = load i32, ptr %ints, align 1
  %v90 = load i32, ptr %ints, align 1
  %v93 = and i32 1, 7
  br label %loop95
loop95:
  %phi96 = phi i32 [ 0, %entry ], [ %v350, %end124 ]
  %phi97 = phi i32 [ %v90, %entry ], [ 1, %end124 ]
  %phi98 = phi i32 [ 0, %entry ], [ 1, %end124 ]
  %phi100 = phi i32 [ 1, %entry ], [ %phi321, %end124 ]
  %phi103 = phi i32 [ 1, %entry ], [ %v9, %end124 ]
  %phi104 = phi i32 [ 0, %entry ], [ 1, %end124 ]
  %phi105 = phi i32 [ 1, %entry ], [ %v15, %end124 ]
  %v107 = icmp ne i32 %phi96, %v93
  br i1 %v107, label %body108, label %end94
body108:
  %v109 = icmp eq i32 1, %phi97
  br i1 %v109, label %end110, label %arm111
arm111:
  br label %end110
end110:
  %phi113 = phi i32 [ %phi100, %body108 ], [ %phi103, %arm111 ]
  br label %loop125
loop125:
  %phi126 = phi i32 [ 0, %end110 ], [ %v310, %end164 ]
  %phi127 = phi i32 [ 1, %end110 ], [ %phi127, %end164 ]
  %phi131 = phi i32 [ %phi98, %end110 ], [ %phi278, %end164 ]
  %phi143 = phi i32 [ 1, %end110 ], [ %phi105, %end164 ]
  %v163 = and i32 %v15, 7
  %v166 = icmp slt i32 0, %v163
  br i1 %v166, label %loop165, label %end164
loop165:
  %phi167 = phi i32 [ 0, %loop125 ], [ %v267, %loop165 ]
  %v210 = call i32 @callee189(i32 zeroext -2147483648, ptr %doubles, i32 1, ptr %out, i32 signext 1, i32 zeroext -1911093863, i32 %phi100, ptr %floats, i32 zeroext %phi131, i32 1, i32 signext 1, i32 zeroext 1, ptr %ints, i32 signext 1, i32 signext 8)
  %v267 = add nuw nsw i32 %phi167, 1
  %v268 = icmp slt i32 %v267, %v163
  br i1 %v268, label %loop165, label %end164
end164:
  %phi278 = phi i32 [ %phi104, %loop125 ], [ %phi105, %loop165 ]
  %v310 = add i32 %phi126, 1
  %v311 = icmp ne i32 %v310, 6
  br i1 %v311, label %loop125, label %end124
end124:
  %phi321 = phi i32 [ %phi143, %end164 ]
  %v333 = getelementptr inbounds i8, ptr %out, i64 2720
  store i32 %phi113, ptr %v333, align 16
  %v350 = add nsw i32 %phi96, 1
  br label %loop95
end94:
  br label %end362
end362:
  ret void
}
