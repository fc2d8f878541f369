int where(int *p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }

kernel void test(global int *out, global int *in) {
  local int shared;
  int own = 3, *p = out + 8;
  out[0] = where(out) & 1;
  out[1] = where(&shared) & 2;
  out[2] = where(&own) & 4;
  out[3] = get_fence(p) & CLK_GLOBAL_MEM_FENCE;
  *to_global(p) = *to_private(&own);
}
