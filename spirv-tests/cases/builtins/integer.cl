// The integer functions of every width, whose instructions depend on the sign.
// RANDOM: 48
// WORDS: 1600
#define ALL(T) {                                                                                   \
    global T##4 *o = (global T##4 *)out, *i = (global T##4 *)in;                                   \
    T##4 x = i[0], y = i[1], z = i[2];                                                             \
    *o++ = as_##T##4(abs(x)); *o++ = as_##T##4(abs_diff(x, y)); *o++ = add_sat(x, y);              \
    *o++ = sub_sat(x, y); *o++ = hadd(x, y); *o++ = rhadd(x, y); *o++ = mul_hi(x, y);              \
    *o++ = mad_hi(x, y, z); *o++ = mad_sat(x, y, z); *o++ = max(x, y.x); *o++ = min(x, y);         \
    *o++ = clamp(x, min(y.x, z.x), max(y.x, z.x)); *o++ = rotate(x, y); *o++ = clz(x);             \
    *o++ = ctz(x); *o++ = popcount(x); *o++ = bitselect(x, y, z); *o++ = select(x, y, z);          \
    out += 160;                                                                                    \
  }

kernel void test(global int *out, global int *in) {
  ALL(char) ALL(uchar) ALL(short) ALL(ushort) ALL(int) ALL(uint) ALL(long) ALL(ulong)
  out[0] = mul24(in[0] >> 8, in[1] >> 8);
  out[1] = mad24((uint)in[0] >> 8, (uint)in[1] >> 8, (uint)in[2]);
  out[2] = upsample((char)-3, (uchar)in[0]);
  out[3] = upsample((ushort)in[1], (ushort)in[2]);
}
