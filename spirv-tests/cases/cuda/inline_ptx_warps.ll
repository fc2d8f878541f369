; Only inline PTX tells that this kernel needs warps, and that its second warp returns before a barrier.
; CHECK: OpExecutionMode .* SubgroupSize 32
; CHECK: spirant.barrier.round
; BROKEN-ON: lavapipe it has no subgroups of 32
; BROKEN-ON: pocl it has no subgroups of 32
; GLOBAL: 64
; LOCAL: 64
; OUT: 00000007 00000008 0000000a 0000000c
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 asm "mov.u32 $0, %tid.x;", "=r"()
  %is_active = icmp ult i32 %thread, 32
  br i1 %is_active, label %active, label %exit
active:
  %sum = call i32 asm sideeffect "{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, $1, 1, 0, -1; @p add.u32 r, r, $1; mov.u32 $0, r; }", "=r,r"(i32 %thread)
  call void asm sideeffect "bar.sync 0;", "~{memory}"()
  %ballot = call i32 asm sideeffect "{ .reg .pred p; setp.gt.u32 p, $1, 2; vote.ballot.sync.b32 $0, !p, 0xffffffff; }", "=r,r"(i32 %thread)
  %result = add i32 %sum, %ballot
  %element = getelementptr i32, ptr %out, i32 %thread
  store i32 %result, ptr %element
  br label %exit
exit:
  ret void
}
