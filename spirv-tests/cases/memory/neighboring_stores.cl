// Work-items store adjacent bytes and shorts of local memory that is also read as words. No store may be lost.
// RANDOM: 64
// GLOBAL: 64
// LOCAL: 32
// WORDS: 256
__attribute__((noinline)) void store_byte(uchar *address, uchar value) { *address = value; }

kernel void test(global uint *out, global const uint *in) {
  local union { uchar bytes[32]; uint words[8]; } direct, passed;
  local union { ushort shorts[32]; ulong longs[8]; float4 vectors[4]; } wide;
  uint id = get_local_id(0), index = get_global_id(0);
  direct.bytes[id] = in[index];
  store_byte(&passed.bytes[31 - id], in[index] >> 8);
  wide.shorts[id] = in[index] >> 16;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[4 * index] = direct.words[id % 8];
  out[4 * index + 1] = passed.words[id % 8];
  out[4 * index + 2] = wide.longs[id % 8] >> 24;
  out[4 * index + 3] = as_uint(wide.vectors[id % 4].z);
}
