// A block needs no function pointer.
// OPTIONS: -cl-std=CL2.0
// REQUIRES: __opencl_c_device_enqueue
// IN: 00000005
// OUT: 0000000c 00000006
int (^const next)(int) = ^(int x) { return x + 1; };

kernel void test(global int *out, global int *in) {
  int step = in[0];
  int (^advance)(int) = ^(int x) { return x + step; };
  out[0] = advance(7);
  out[1] = next(step);
}
