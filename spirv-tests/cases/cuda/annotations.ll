; Before LLVM 20, metadata marks a kernel and gives its block size. Only a kernel that reaches a warp needs a subgroup.
; LLVM: 19 22
; CHECK: OpExecutionMode %2 LocalSize 2 3 1
; CHECK: OpExecutionMode %\d+ SubgroupSize 32
; CHECK-NOT: OpExecutionMode %2 SubgroupSize
; GLOBAL: 4,3
; LOCAL: 2,3
; OUT: 00000002 00000003
target triple = "nvptx64-nvidia-cuda"

define void @test(ptr %out, ptr %in) {
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %rows = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  store i32 %blocks, ptr %out
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %rows, ptr %second
  ret void
}

define internal i32 @get_active_lanes() noinline {
  %lanes = call i32 @llvm.nvvm.activemask()
  ret i32 %lanes
}

define void @voting(ptr %out) {
  %lanes = call i32 @get_active_lanes()
  store i32 %lanes, ptr %out
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
declare i32 @llvm.nvvm.activemask()

!nvvm.annotations = !{!0, !1, !2}
!0 = !{ptr @test, !"kernel", i32 1, !"reqntidx", i32 2}
!1 = !{ptr @test, !"reqntidy", i32 3}
!2 = !{ptr @voting, !"kernel", i32 1, !"maxntidx", i32 64}
