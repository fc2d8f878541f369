; The threads outside 20 to 22 return before the barriers, and the others go on without them.
; GLOBAL: 64
; LOCAL: 64
; TEXT-ONLY: llvm-as upgrades the old barriers to other instructions
; OUT: 0000002c 0000002a 00000028 00000000
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [3 x i32] undef

define ptx_kernel void @test(ptr %out, ptr %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = sub i32 %thread, 20
  %is_active = icmp ult i32 %index, 3
  br i1 %is_active, label %active, label %inactive
inactive:
  ret void
active:
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 %thread, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier0()
  %mirrored_index = sub i32 2, %index
  %mirrored = getelementptr i32, ptr addrspace(3) @tile, i32 %mirrored_index
  %value = load i32, ptr addrspace(3) %mirrored
  call void @llvm.nvvm.barrier0()
  %doubled = shl i32 %value, 1
  %result = getelementptr i32, ptr %out, i32 %index
  store i32 %doubled, ptr %result
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()
