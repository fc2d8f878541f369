// A load that no work-item reaches has no effect, whatever its address.
// IN: 0 0 0 1000
kernel void test(global uint *out, global ulong *in) {
    out[0] = out[1] = out[2] = 3;
    global uint *optional = (global uint *)in[0];
    if (optional) out[0] = *optional;
    if (in[1] < 4) out[1] = in[in[1]];
    for (global ulong *node = (global ulong *)in[0]; node; node = (global ulong *)node[0]) out[2] += node[1];
}
