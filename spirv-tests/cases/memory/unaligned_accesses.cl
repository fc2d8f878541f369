// Members of a packed struct, at every byte offset of private, local and global memory, directly and as generic pointers.
// RANDOM: 16
// GLOBAL: 2
// LOCAL: 2
// WORDS: 256
typedef struct __attribute__((packed, may_alias)) { uchar tag; ulong wide; ushort narrow; float4 vector; uint word; } Record;

#define UPDATE(record, seed) \
  (record)->wide ^= 0x0102030405060708ul * (seed), (record)->narrow += (seed), (record)->word -= (record)->tag, \
  (record)->vector = (record)->vector.wzyx

__attribute__((noinline)) void update_record(Record *record, uint seed) { UPDATE(record, seed); }

kernel void test(global uint *out, global const uint *in) {
  local uint shared_words[2][16];
  // Only the second work-item runs.
  if (get_local_id(0) == in[16]) return;
  uint words[16], passed_words[16];
  for (uint index = 0; index < 16; index++)
    words[index] = passed_words[index] = shared_words[0][index] = shared_words[1][index] = out[index] = in[index];
  // The offset depends on the work-item, because lavapipe may execute a uniform load in a branch that is not taken.
  for (uint offset = (in[0] & 1) + get_local_id(0); offset < 9; offset++) {
    UPDATE((private Record *)((private uchar *)words + offset), offset);
    UPDATE((local Record *)((local uchar *)shared_words[0] + offset), offset);
    update_record((Record *)((uchar *)passed_words + offset), offset);
    update_record((Record *)((uchar *)shared_words[1] + offset), offset);
    update_record((Record *)((uchar *)out + offset), offset);
  }
  for (uint index = 0; index < 16; index++)
    vstore4((uint4)(words[index], passed_words[index], shared_words[0][index], shared_words[1][index]), 4 + index, out);
}
