; The `llvm.spv.*` intrinsics that <gpuintrin.h> uses. Each work-item reads its neighbor's id through local memory.
; GLOBAL: 4
; LOCAL: 2
; OUT: 00000221 00000220 00000223 00000222
target triple = "spir64-unknown-unknown"

@ids = internal addrspace(3) global [2 x i32] undef

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %local = call i64 @llvm.spv.thread.id.in.group.i64(i32 0)
  %group = call i64 @llvm.spv.group.id.i64(i32 0)
  %size = call i64 @llvm.spv.workgroup.size.i64(i32 0)
  %start = mul i64 %group, %size
  %id = add i64 %start, %local
  %global = call i32 @llvm.spv.thread.id.i32(i32 0)
  %own = getelementptr i32, ptr addrspace(3) @ids, i64 %local
  store i32 %global, ptr addrspace(3) %own
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %neighbor = xor i64 %local, 1
  %other = getelementptr i32, ptr addrspace(3) @ids, i64 %neighbor
  %value = load i32, ptr addrspace(3) %other
  %group_count = call i32 @llvm.spv.num.workgroups.i32(i32 0)
  %tag = mul i32 %group_count, 272
  %result = add i32 %value, %tag
  %address = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %result, ptr addrspace(1) %address
  ret void
}

declare i64 @llvm.spv.thread.id.in.group.i64(i32)
declare i64 @llvm.spv.group.id.i64(i32)
declare i64 @llvm.spv.workgroup.size.i64(i32)
declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.num.workgroups.i32(i32)
declare void @llvm.spv.group.memory.barrier.with.group.sync()
