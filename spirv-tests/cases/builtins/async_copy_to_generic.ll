; An asynchronous copy needs one pointer to local memory.
; ERROR: argument 1: expected a pointer to local memory
target triple = "spir64-unknown-unknown"

@buffer = internal addrspace(4) global [128 x i32] undef

declare spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(
  ptr addrspace(4), ptr addrspace(1), i64, target("spirv.Event"))

define spir_kernel void @test(ptr addrspace(1) %source) {
  %event = call spir_func target("spirv.Event") @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(
    ptr addrspace(4) @buffer, ptr addrspace(1) %source, i64 128, target("spirv.Event") zeroinitializer)
  ret void
}
