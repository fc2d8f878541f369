// Variables whose accesses agree keep their types, a small table stays in the module, and nothing needs 8-bit types.
// FLAGS: --target-env vulkan1.3
// CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan
// CHECK: OpTypeArray %v4float %uint_64
// CHECK: OpLoad %v4float \S+ Aligned\|NonPrivatePointer 16
// CHECK-NOT: VariablePointers|Int8|ConstantData|OpAtomic
constant float weights[4] = {0.5f, 0.25f, 0.125f, 0.125f};

kernel void blur(global float4 *out, global const float4 *in) {
  local float4 tile[64];
  uint id = get_local_id(0);
  tile[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[63 - id] * weights[id % 4];
}
