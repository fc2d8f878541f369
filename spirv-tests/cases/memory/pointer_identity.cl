// Null tests, comparisons, differences and round trips through integers, in every address space.
// IN: 00000001 00000003
constant uint table[4] = {11, 22, 33, 44};
constant uint *constant table_end = table + 4;

kernel void test(global uint *out, global const uint *in) {
  local uint shared_words[4];
  uint words[4] = {1, 2, 3, 4}, unrelated[4] = {5, 6, 7, 8};
  shared_words[in[1]] = 9;
  uint *pointers[4] = {words + in[1], shared_words + in[1], out + 40, NULL};
  for (uint index = 0; index < 4; index++) {
    uint *pointer = pointers[(index + in[0]) % 4];
    uint *restored = (uint *)(((ulong)pointer ^ in[0]) - 1);
    out[4 * index + 1] = (pointer == NULL) | (pointer == words + 3) << 1 | (pointer == unrelated + 3) << 2;
    out[4 * index + 2] = restored ? *restored : 99;
  }
  for (private uint *pointer = unrelated + in[1]; pointer > unrelated; pointer--)
    out[16] = out[16] * 16 + *pointer + (pointer - unrelated);
  for (constant uint *pointer = table + in[0]; pointer != table_end; pointer++)
    out[17] += *pointer;
}
