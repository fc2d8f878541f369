// Number theory on integers: a modular power with 64-bit remainders, and Euclid's algorithm.
// GLOBAL: 1048576
// LOCAL: 256
kernel void test(global float *out, global const uint *in) {
    size_t i = get_global_id(0);
    uint modulus = in[i] | 1, base = in[i + 1048576] % modulus, power = 1;
    for (uint exponent = in[i + 2097152] & 0xffff; exponent != 0; exponent >>= 1) {
        if (exponent & 1) power = (ulong)power * base % modulus;
        base = (ulong)base * base % modulus;
    }
    uint a = power, b = modulus;
    while (b != 0) {
        uint remainder = a % b;
        a = b, b = remainder;
    }
    out[i] = (power + a) % 1000003 + popcount(power) + clz(power);
}
