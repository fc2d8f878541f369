// Debug info of every common kind is accepted by the runtime, and changes no result.
// CLANG: -g
// LLVM: 15 22
// IN: 00000003 00000005 00000007 0000000b
// GLOBAL: 4
// LOCAL: 4
// CHECK: OpExtInstImport "OpenCL.DebugInfo.100"
// CHECK: DebugCompilationUnit 65536 \d %\d+ OpenCL_C
// CHECK: DebugTypeComposite %\d+ Structure
// CHECK: DebugGlobalVariable .* %table
// CHECK: ^OpLine %\d+ \d+ \d+
typedef unsigned int count;
enum parity { EVEN, ODD, NONE = -1 };
struct node { struct node *next; count value; };
union bits { float real; uint word; };
constant count table[2][3] = {{2, 3, 5}, {7, 11, 13}};

static count total(const struct node *node) {
  count sum = 0;
  for (; node; node = node->next) sum = sum * 3 + node->value;
  return sum;
}

kernel void test(global uint *restrict out, global const volatile uint *in) {
  local count shared[4];
  size_t id = get_local_id(0);
  struct node last = {0, in[id]}, first = {&last, table[id & 1][in[0] % 3]};
  enum parity parity = id & 1 ? ODD : EVEN;
  union bits bits = {.real = in[1]};
  uint3 narrow = (uint3)(in[2]);
  uint8 wide = (uint8)(in[3]) + (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
  shared[id] = total(&first);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < in[0]; i++) {
    count step = shared[(id + i) & 3];
    out[id] += step * (parity + 1) + bits.word + narrow.z + wide.s7;
  }
}
