; `__isGlobal`, `__isShared`, `__isLocal` and `__isConstant`, as bits 0 to 3, of a pointer to each kind of memory.
; GLOBAL: 6
; LOCAL: 6
; OUT: 00000001 00000002 00000002 00000004 00000008 00000001
target triple = "nvptx64-nvidia-cuda"

@shared = internal addrspace(3) global [2 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]
@constant = internal addrspace(4) global i32 5
@device = internal addrspace(1) global i32 6

define internal i32 @classify(ptr %pointer) noinline {
  %is_global = call i1 @llvm.nvvm.isspacep.global(ptr %pointer)
  %bit0 = select i1 %is_global, i32 1, i32 0
  %is_shared = call i1 @llvm.nvvm.isspacep.shared(ptr %pointer)
  %bit1 = select i1 %is_shared, i32 2, i32 0
  %is_local = call i1 @llvm.nvvm.isspacep.local(ptr %pointer)
  %bit2 = select i1 %is_local, i32 4, i32 0
  %is_const = call i1 @llvm.nvvm.isspacep.const(ptr %pointer)
  %bit3 = select i1 %is_const, i32 8, i32 0
  %low = or i32 %bit0, %bit1
  %high = or i32 %bit2, %bit3
  %bits = or i32 %low, %high
  ret i32 %bits
}

define ptx_kernel void @test(ptr %out, ptr %in) {
  %private = alloca i32
  %pointers = alloca [6 x ptr]
  %shared = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @shared to ptr), i32 1
  %dynamic = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @dynamic to ptr), i32 100
  %slot0 = getelementptr ptr, ptr %pointers, i32 0
  store ptr %in, ptr %slot0
  %slot1 = getelementptr ptr, ptr %pointers, i32 1
  store ptr %shared, ptr %slot1
  %slot2 = getelementptr ptr, ptr %pointers, i32 2
  store ptr %dynamic, ptr %slot2
  %slot3 = getelementptr ptr, ptr %pointers, i32 3
  store ptr %private, ptr %slot3
  %slot4 = getelementptr ptr, ptr %pointers, i32 4
  store ptr addrspacecast (ptr addrspace(4) @constant to ptr), ptr %slot4
  %slot5 = getelementptr ptr, ptr %pointers, i32 5
  store ptr addrspacecast (ptr addrspace(1) @device to ptr), ptr %slot5
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr ptr, ptr %pointers, i32 %thread
  %pointer = load ptr, ptr %slot
  %bits = call i32 @classify(ptr %pointer)
  %element = getelementptr i32, ptr %out, i32 %thread
  store i32 %bits, ptr %element
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i1 @llvm.nvvm.isspacep.global(ptr)
declare i1 @llvm.nvvm.isspacep.shared(ptr)
declare i1 @llvm.nvvm.isspacep.local(ptr)
declare i1 @llvm.nvvm.isspacep.const(ptr)
