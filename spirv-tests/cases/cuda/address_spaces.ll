; One generic pointer reaches each of NVVM's address spaces.
; IN: 00000001
; OUT: 00000016 00000021 0000002c
target triple = "nvptx64-nvidia-cuda"

@constants = addrspace(4) externally_initialized constant [2 x i32] [i32 11, i32 22]
@shared = internal addrspace(3) global i32 undef

define internal void @copy(ptr %out, i64 %index, ptr %source) noinline {
  %value = load i32, ptr %source
  %destination = getelementptr i32, ptr %out, i64 %index
  store i32 %value, ptr %destination
  ret void
}

define ptx_kernel void @test(ptr %out, ptr addrspace(1) %in) {
  %array = alloca [2 x i32], addrspace(5)
  %one = call i32 @llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1) %in, i32 4)
  %constant = getelementptr i32, ptr addrspace(4) @constants, i32 %one
  %generic_constant = addrspacecast ptr addrspace(4) %constant to ptr
  call void @copy(ptr %out, i64 0, ptr %generic_constant)
  store i32 33, ptr addrspace(3) @shared
  %generic_shared = addrspacecast ptr addrspace(3) @shared to ptr
  call void @copy(ptr %out, i64 1, ptr %generic_shared)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %one
  store i32 44, ptr addrspace(5) %element
  %generic_element = addrspacecast ptr addrspace(5) %element to ptr
  call void @copy(ptr %out, i64 2, ptr %generic_element)
  ret void
}

declare i32 @llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1), i32)
