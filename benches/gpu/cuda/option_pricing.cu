// Black-Scholes prices of call options: logf, expf, sqrtf, erfcf and division.
// GLOBAL: 4194304
// LOCAL: 256
// SIZE: 4194304
// INPUT: 12582912
// OUTPUT: f32 4194304
#include "minimal_cuda.h"

constexpr float RATE = 0.02f, VOLATILITY = 0.3f;

static __device__ float integrate_normal(float x) { return 0.5f * erfcf(-0.70710678f * x); }

extern "C" __global__ void test(float *out, const float *in, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size) return;
    float price = 5 + 25 * in[i], strike = 1 + 99 * in[size + i], years = 0.25f + 9 * in[2 * size + i];
    float deviation = VOLATILITY * sqrtf(years);
    float d = (logf(price / strike) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years) / deviation;
    out[i] = price * integrate_normal(d) - strike * expf(-RATE * years) * integrate_normal(d - deviation);
}
