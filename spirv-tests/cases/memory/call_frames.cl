// Frames that outlive calls along chains of different depth do not overlap, and `byval` arguments are copies.
// RANDOM: 8
typedef struct { uint words[5]; } Block;

__attribute__((noinline)) uint mix_words(uint *words, uint count) {
  uint hash = 0;
  for (uint index = 0; index < count; index++) hash = words[index] = hash * 31 + words[index];
  return hash;
}

__attribute__((noinline)) Block rotate_block(Block block, uint *carry) {
  uint scratch[3] = {block.words[*carry % 5], *carry, 7};
  block.words[*carry % 5] = *carry = mix_words(scratch, 3);
  return block;
}

__attribute__((noinline)) uint hash_block(Block *block, uint seed) {
  uint scratch[9] = {seed, 1, 2, 3, 4, 5, 6, 7, 8};
  Block rotated = rotate_block(*block, &scratch[seed % 9]);
  return mix_words(rotated.words, 5) ^ mix_words(scratch, 9) ^ block->words[seed % 5];
}

kernel void test(global uint *out, global const uint *in) {
  Block block = *(global const Block *)in;
  uint carry = in[5];
  ((global Block *)out)[0] = rotate_block(block, &carry);
  out[10] = hash_block(&block, in[6]);
  out[11] = carry;
  ((global Block *)out)[1] = block;
}
