; A function with a shuffle is inlined, because Intel's CPU runtime gets unoptimized cooperative groups wrong otherwise.
; CHECK-NOT: OpFunctionCall
; BROKEN-ON: lavapipe it has no subgroups of 32
; BROKEN-ON: pocl it has no subgroups of 32
; GLOBAL: 32
; LOCAL: 32
; OUT: 00000001 00000000 00000003 00000002
target triple = "nvptx64-nvidia-cuda"

define internal void @exchange(ptr %address) noinline optnone {
  %own = load i32, ptr %address
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %own, i32 1, i32 31)
  store i32 %other, ptr %address
  ret void
}

define ptx_kernel void @test(ptr %out, ptr %in) {
  %slot = alloca i32
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %thread, ptr %slot
  call void @exchange(ptr %slot)
  %value = load i32, ptr %slot
  %element = getelementptr i32, ptr %out, i32 %thread
  store i32 %value, ptr %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
