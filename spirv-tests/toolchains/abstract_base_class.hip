// Virtual calls through an abstract base class, whose vtable refers to __cxa_pure_virtual.
// With `in` = 1, 5 the result is 25, 30, 4, 1.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
// Declared but not defined, as without HIP's device library.
extern "C" __device__ void __cxa_pure_virtual();

struct Shape {
    __device__ virtual int compute_area() const = 0;
    __device__ virtual int count_corners() const { return 1; }
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int compute_area() const override { return side * side; }
    __device__ int count_corners() const override { return 4; }
};

struct Sector : Shape {
    int radius;
    __device__ explicit Sector(int radius) : radius(radius) {}
    __device__ int compute_area() const override { return 6 * radius; }
};

extern "C" __global__ void test(int *out, int *in) {
    Square square(in[1]);
    Sector sector(in[1]);
    const Shape *shapes[] = {&sector, &square};
    const Shape *first = shapes[in[0]], *second = shapes[1 - in[0]];
    out[0] = first->compute_area();
    out[1] = second->compute_area();
    out[2] = first->count_corners();
    out[3] = second->count_corners();
}
