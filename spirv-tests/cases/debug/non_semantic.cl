// Asking for the non-semantic set allows its extension. A record that points to itself is first declared.
// CLANG: -g
// FLAGS: --spirv-debug-info-version=nonsemantic-shader-100
// IN: 00000003 00000005
// CHECK: ; Version: 1.0
// CHECK: OpExtension "SPV_KHR_non_semantic_info"
// CHECK: DebugTypeComposite( %\w+){8} %uint_16$
// CHECK: DebugTypeMember
// CHECK: DebugTypeComposite( %\w+){8} %uint_0 %\d+ %\d+$
// CHECK: DebugFunctionDefinition
// CHECK: DebugLine
// CHECK-NOT: OpLine
struct node { struct node *next; uint value; };

kernel void test(global uint *out, global uint *in) {
  struct node last = {0, in[0]}, first = {&last, in[1]};
  for (struct node *node = &first; node; node = node->next) out[0] = out[0] * 10 + node->value;
}
