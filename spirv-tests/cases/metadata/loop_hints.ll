; Hints to unroll move from the back edge to the header, and raise no version
; CHECK: Version: 1.0
; CHECK: OpLoopMerge .* DontUnroll
; CHECK: OpLoopMerge .* Unroll
; IN: 00000004
; OUT: 00000006 00000004
target triple = "spirv64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %n = load i32, ptr addrspace(1) %in
  br label %while
while:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %do
body:
  %sum.next = add i32 %sum, %i
  %i.next = add i32 %i, 1
  br label %while, !llvm.loop !0
do:
  %j = phi i32 [ 0, %while ], [ %j.next, %do ]
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, %n
  br i1 %again, label %do, label %done, !llvm.loop !2
done:
  store i32 %sum, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %j.next, ptr addrspace(1) %second
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 2}
