// An OpenCL library with one platform, which has no device.
#define CL_DEVICE_NOT_FOUND -1

int clGetPlatformIDs(unsigned capacity, void **platforms, unsigned *count) {
    static int platform;
    if (capacity) *platforms = &platform;
    if (count) *count = 1;
    return 0;
}

int clGetDeviceIDs(void *platform, unsigned long type, unsigned capacity, void **devices, unsigned *count) {
    return CL_DEVICE_NOT_FOUND;
}
