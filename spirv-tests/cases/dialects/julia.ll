; Julia's GPUCompiler: ids in address space 7, helpers without spir_func, a version in the triple, aggregates by value.
; CHECK: OpDecorate .* BuiltIn GlobalInvocationId
; GLOBAL: 3
; IN: 5 6 7
; OUT: f 12 15
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spirv64v1.4-unknown-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external local_unnamed_addr addrspace(7) global <3 x i64>, align 32
@scratch = internal addrspace(3) global [4 x i32] zeroinitializer, align 4

define spir_kernel void @test(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = load i64, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId, align 32
  %y = load i64, ptr addrspace(7) getelementptr (i8, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId, i64 8), align 8
  %index = add i64 %id, %y
  %array = insertvalue { ptr addrspace(1), [1 x i64] } { ptr addrspace(1) poison, [1 x i64] [i64 3] }, ptr addrspace(1) %in, 0
  %pair = call fastcc [2 x i32] @"julia_getindex!_12"({ ptr addrspace(1), [1 x i64] } %array, i64 signext %index)
  %x = extractvalue [2 x i32] %pair, 0
  %length = extractvalue [2 x i32] %pair, 1
  %slot = getelementptr i32, ptr addrspace(3) @scratch, i64 %index
  store i32 %x, ptr addrspace(3) %slot
  %kept = load volatile i32, ptr addrspace(3) %slot
  %product = mul i32 %kept, %length
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %index
  store i32 %product, ptr addrspace(1) %to
  ret void
}

define internal fastcc [2 x i32] @"julia_getindex!_12"({ ptr addrspace(1), [1 x i64] } %array, i64 signext %index) noinline {
  %data = extractvalue { ptr addrspace(1), [1 x i64] } %array, 0
  %length = extractvalue { ptr addrspace(1), [1 x i64] } %array, 1, 0
  %from = getelementptr i32, ptr addrspace(1) %data, i64 %index
  %x = load i32, ptr addrspace(1) %from
  %narrow = trunc i64 %length to i32
  %first = insertvalue [2 x i32] undef, i32 %x, 0
  %both = insertvalue [2 x i32] %first, i32 %narrow, 1
  ret [2 x i32] %both
}
