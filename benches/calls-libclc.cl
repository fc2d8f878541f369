// A kernel that reaches a small part of libclc.
kernel void gamma_power(global float *x) {
    size_t i = get_global_id(0);
    x[i] = pow(lgamma(x[i]), 1.5f);
}
