; A broadcast from a variable index is a shuffle before SPIR-V 1.5, and logical reductions take conditions.
target triple = "spir64-unknown-unknown"

define void @test(i32 %value, i32 %index, i64 %x, <4 x i32> %ballot) {
  %shuffled = call i32 @_Z31sub_group_non_uniform_broadcastij(i32 %value, i32 %index)
  %all = call i32 @_Z40sub_group_non_uniform_reduce_logical_andi(i32 %value)
  %first = call i32 @_Z20work_group_broadcastimm(i32 %value, i64 %x, i64 0)
  %sum = call i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 6, i32 %value, <4 x i32> %ballot)
  ret void
}

declare i32 @_Z31sub_group_non_uniform_broadcastij(i32, i32)
declare i32 @_Z40sub_group_non_uniform_reduce_logical_andi(i32)
declare i32 @_Z20work_group_broadcastimm(i32, i64, i64)
declare i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32, <4 x i32>)
