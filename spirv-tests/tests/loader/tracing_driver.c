// Forwards to the real OpenCL library, and prints the calls that release memory. It reports a
// buffer's destruction late and on another thread, as a driver may, and reads the buffer's memory as it does so.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define CL_MEM_HOST_PTR 0x1103

int clGetMemObjectInfo(void *buffer, unsigned name, size_t size, void *value, size_t *size_out);

struct notification {
    void (*callback)(void *, void *);
    void *buffer, *data;
    unsigned *memory;
};

static void *deliver_notification(void *pointer) {
    struct notification *notification = pointer;
    usleep(200000);
    dprintf(1, "destroy %u\n", *notification->memory);
    notification->callback(notification->buffer, notification->data);
    free(notification);
    return NULL;
}

static void defer_notification(void *buffer, void *notification) {
    pthread_t thread;
    pthread_create(&thread, NULL, deliver_notification, notification);
    pthread_detach(thread);
}

int clSetMemObjectDestructorCallback(void *buffer, void (*callback)(void *, void *), void *data) {
    struct notification *notification = malloc(sizeof *notification);
    *notification = (struct notification){callback, buffer, data};
    clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof notification->memory, &notification->memory, NULL);
    return REAL(clSetMemObjectDestructorCallback)(buffer, defer_notification, notification);
}

int clEnqueueUnmapMemObject(void *queue, void *buffer, void *address, unsigned count, void *events, void *event) {
    dprintf(1, "unmap\n");
    return REAL(clEnqueueUnmapMemObject)(queue, buffer, address, count, events, event);
}

int clReleaseMemObject(void *buffer) {
    dprintf(1, "release\n");
    return REAL(clReleaseMemObject)(buffer);
}

void *clSVMAlloc(void *context, unsigned long flags, size_t size, unsigned alignment) {
    dprintf(1, "allocate %zu\n", size);
    return REAL(clSVMAlloc)(context, flags, size, alignment);
}

void clSVMFree(void *context, void *memory) {
    dprintf(1, "free %u\n", *(unsigned *)memory);
    REAL(clSVMFree)(context, memory);
}
