; Unrolling hints reach `OpLoopMerge`, also from an inlined function.
; FLAGS: --target-env vulkan1.3
; CHECK-NOT: OpFunctionCall
; CHECK: OpLoopMerge .* DontUnroll
; CHECK: OpLoopMerge .* Unroll
; IN: 00000003
; OUT: 00000006
target triple = "spir64-unknown-unknown"

define internal void @add_two(ptr %sum) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %old = load i32, ptr %sum
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br i1 %again, label %loop, label %end, !llvm.loop !0
end:
  ret void
}

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %sum = alloca i32
  store i32 0, ptr %sum
  %n = load i32, ptr addrspace(1) %in
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @add_two(ptr %sum)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !2
end:
  %result = load i32, ptr %sum
  store i32 %result, ptr addrspace(1) %out
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
