// Presents the real device as OpenCL 1.2 with cl_khr_il_program, correctly rounded division, and float atomics that
// lack local minimum and maximum for double. OpenCL 2.x entry points abort, like null dispatch table entries.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define UNAVAILABLE(name) void name(void) { abort(); }

UNAVAILABLE(clCreateCommandQueueWithProperties)
UNAVAILABLE(clCreateProgramWithIL)
UNAVAILABLE(clCreateSamplerWithProperties)
UNAVAILABLE(clSetKernelExecInfo)
UNAVAILABLE(clSetProgramSpecializationConstant)
UNAVAILABLE(clSVMAlloc)
// An ICD loader need not export an extension's function.
UNAVAILABLE(clCreateProgramWithILKHR)

static int return_info(const void *info, size_t info_size, void *value, size_t *size_out) {
    if (value) memcpy(value, info, info_size);
    if (size_out) *size_out = info_size;
    return 0;
}

#define RETURN_STRING(text) return return_info(text, sizeof text, value, size_out)
#define RETURN_BITS(bits) return return_info(&(unsigned long){bits}, 8, value, size_out)

int clGetDeviceInfo(void *device, unsigned name, size_t size, void *value, size_t *size_out) {
    switch (name) {
    case 0x102f: RETURN_STRING("OpenCL 1.2 mock");                                   // CL_DEVICE_VERSION
    case 0x1030: RETURN_STRING("cl_khr_il_program cl_khr_fp64 cl_ext_float_atomics"); // CL_DEVICE_EXTENSIONS
    case 0x101b: RETURN_BITS(0x86);    // CL_DEVICE_SINGLE_FP_CONFIG
    case 0x4231: RETURN_BITS(0x70007); // CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT
    case 0x4232: RETURN_BITS(0x30007); // CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT
    case 0x4233: RETURN_BITS(0);       // CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT
    default: return REAL(clGetDeviceInfo)(device, name, size, value, size_out);
    }
}

void *clGetExtensionFunctionAddressForPlatform(void *platform, const char *name) {
    return strcmp(name, "clCreateProgramWithILKHR") ? NULL : dlsym(RTLD_NEXT, "clCreateProgramWithIL");
}

int clBuildProgram(void *program, unsigned count, void *devices, const char *options, void *callback, void *data) {
    dprintf(1, "build with '%s'\n", options);
    // The real device need not support the option that this mock advertises.
    return REAL(clBuildProgram)(program, count, devices, "", callback, data);
}
