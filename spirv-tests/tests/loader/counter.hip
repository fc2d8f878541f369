// What the HIP headers would declare.
#define __global__ __attribute__((global))
#define __managed__ __attribute__((managed))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

__managed__ int counter = 7;
__managed__ int steps[3] = {1, 20, 300};

// In HIP this is an atomic operation on a generic pointer, which not every runtime builds by default.
extern "C" __global__ void advance(int step) {
    __hip_atomic_fetch_add(&counter, steps[step], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
