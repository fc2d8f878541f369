// Arguments of every size, more than 128 bytes of them, and two local-memory arguments beside a local variable.
// RANDOM: 8
// GLOBAL: 8
// LOCAL: 8
// WORDS: 128
// ARG: value 81
// ARG: value 8002
// ARG: local 20
// ARG: value 00000001 00000002 00000003 00000000
// ARG: value 0000000400000005
// ARG: value 00000010 00000011 00000012 00000013 00000014 00000015 00000016 00000017 00000018 00000019
// ARG: value 0000001a 0000001b 0000001c 0000001d 0000001e 0000001f 00000020 00000021 00000022 00000023 00000024 00000025 00000026 00000027 00000028 00000029
// ARG: local 64
// ARG: value 2a 2b 2c 2d 2e 2f 30
typedef struct { uint words[10]; } Words;
typedef struct { uchar bytes[7]; } Bytes;

__attribute__((noinline)) void store_word(uint *address, uint value) { *address = value; }

kernel void test(global uint *out, global const uint *in, char byte, short narrow, local ushort *shorts, uint3 triple,
                 ulong wide, Words words, uint16 vector, local uint *scratch, Bytes bytes) {
  local uint variable[8];
  uint id = get_local_id(0);
  shorts[id] = in[id];
  store_word(&scratch[id + 8], in[id] + 1);
  store_word(&variable[id], in[id] + 2);
  store_word((local uint *)shorts + 4, 3);
  barrier(CLK_LOCAL_MEM_FENCE);
  words.words[id] += byte + narrow;
  vstore4((uint4)(shorts[7 - id], scratch[15 - id], variable[7 - id], shorts[8]), id, out);
  vstore4((uint4)(words.words[id], words.words[in[id] % 10], bytes.bytes[id % 7], wide >> id), 8 + id, out);
  if (id == 0) vstore16(vector + (uint16)(triple.z), 4, out);
}
