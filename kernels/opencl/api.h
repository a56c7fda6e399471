/* The part of OpenCL 1.2 that Gully calls. The library is opened at run time, and it is declared
 * here so that building Gully needs no OpenCL package. A test compares this with Khronos' header.
 */
#ifndef KERNELS_OPENCL_API_H
#define KERNELS_OPENCL_API_H

#include <gully/base.h>

/* Each is GULLY_CL_NAME, for CL_NAME. */
#define GULLY_CL_CONSTANTS(CONSTANT)                                                               \
    CONSTANT(MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                    \
    CONSTANT(OUT_OF_RESOURCES, -5)                                                                 \
    CONSTANT(OUT_OF_HOST_MEMORY, -6)                                                               \
    CONSTANT(DEVICE_TYPE_CPU, 2)                                                                   \
    CONSTANT(DEVICE_TYPE_GPU, 4)                                                                   \
    CONSTANT(DEVICE_TYPE_ACCELERATOR, 8)                                                           \
    CONSTANT(DEVICE_TYPE, 0x1000)                                                                  \
    CONSTANT(DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                     \
    CONSTANT(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                    \
    CONSTANT(DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                      \
    CONSTANT(DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                       \
    CONSTANT(DEVICE_ENDIAN_LITTLE, 0x1026)                                                         \
    CONSTANT(DEVICE_COMPILER_AVAILABLE, 0x1028)                                                    \
    CONSTANT(DEVICE_NAME, 0x102B)                                                                  \
    CONSTANT(DRIVER_VERSION, 0x102D)                                                               \
    CONSTANT(DEVICE_VERSION, 0x102F)                                                               \
    CONSTANT(DEVICE_HOST_UNIFIED_MEMORY, 0x1035)                                                   \
    CONSTANT(FP_DENORM, 1)                                                                         \
    CONSTANT(FP_ROUND_TO_NEAREST, 4)                                                               \
    CONSTANT(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                                \
    CONSTANT(MEM_READ_WRITE, 1)                                                                    \
    CONSTANT(PROGRAM_BINARY_SIZES, 0x1165)                                                         \
    CONSTANT(PROGRAM_BINARIES, 0x1166)                                                             \
    CONSTANT(PROGRAM_BUILD_LOG, 0x1183)                                                            \
    CONSTANT(KERNEL_WORK_GROUP_SIZE, 0x11B0)

enum {
#define CONSTANT(name, value) GULLY_CL_##name = (value),
    GULLY_CL_CONSTANTS(CONSTANT)
#undef CONSTANT
};

typedef struct _cl_platform_id *ClPlatform;
typedef struct _cl_device_id *ClDevice;
typedef struct _cl_context *ClContext;
typedef struct _cl_command_queue *ClQueue;
typedef struct _cl_mem *ClBuffer;
typedef struct _cl_program *ClProgram;
typedef struct _cl_kernel *ClKernel;
typedef struct _cl_event *ClEvent;

/* Each is `Name` in GullyCl, for clName. */
#define GULLY_CL_FUNCTIONS(FUNCTION)                                                               \
    FUNCTION(int32_t, GetPlatformIDs, uint32_t, ClPlatform *, uint32_t *)                          \
    FUNCTION(int32_t, GetDeviceIDs, ClPlatform, uint64_t, uint32_t, ClDevice *, uint32_t *)        \
    FUNCTION(int32_t, GetDeviceInfo, ClDevice, uint32_t, size_t, void *, size_t *)                 \
    FUNCTION(ClContext, CreateContext, const intptr_t *, uint32_t, const ClDevice *,               \
             void (*)(const char *, const void *, size_t, void *), void *, int32_t *)              \
    FUNCTION(ClQueue, CreateCommandQueue, ClContext, ClDevice, uint64_t, int32_t *)                \
    FUNCTION(ClBuffer, CreateBuffer, ClContext, uint64_t, size_t, void *, int32_t *)               \
    FUNCTION(ClProgram, CreateProgramWithSource, ClContext, uint32_t, const char **,               \
             const size_t *, int32_t *)                                                            \
    FUNCTION(ClProgram, CreateProgramWithBinary, ClContext, uint32_t, const ClDevice *,            \
             const size_t *, const unsigned char **, int32_t *, int32_t *)                         \
    FUNCTION(int32_t, BuildProgram, ClProgram, uint32_t, const ClDevice *, const char *,           \
             void (*)(ClProgram, void *), void *)                                                  \
    FUNCTION(int32_t, GetProgramInfo, ClProgram, uint32_t, size_t, void *, size_t *)               \
    FUNCTION(int32_t, GetProgramBuildInfo, ClProgram, ClDevice, uint32_t, size_t, void *,          \
             size_t *)                                                                             \
    FUNCTION(ClKernel, CreateKernel, ClProgram, const char *, int32_t *)                           \
    FUNCTION(int32_t, GetKernelWorkGroupInfo, ClKernel, ClDevice, uint32_t, size_t, void *,        \
             size_t *)                                                                             \
    FUNCTION(int32_t, SetKernelArg, ClKernel, uint32_t, size_t, const void *)                      \
    FUNCTION(int32_t, EnqueueNDRangeKernel, ClQueue, ClKernel, uint32_t, const size_t *,           \
             const size_t *, const size_t *, uint32_t, const ClEvent *, ClEvent *)                 \
    FUNCTION(int32_t, EnqueueReadBuffer, ClQueue, ClBuffer, uint32_t, size_t, size_t, void *,      \
             uint32_t, const ClEvent *, ClEvent *)                                                 \
    FUNCTION(int32_t, EnqueueWriteBuffer, ClQueue, ClBuffer, uint32_t, size_t, size_t,             \
             const void *, uint32_t, const ClEvent *, ClEvent *)                                   \
    FUNCTION(int32_t, EnqueueFillBuffer, ClQueue, ClBuffer, const void *, size_t, size_t, size_t,  \
             uint32_t, const ClEvent *, ClEvent *)                                                 \
    FUNCTION(int32_t, Finish, ClQueue)                                                             \
    FUNCTION(int32_t, ReleaseCommandQueue, ClQueue)                                                \
    FUNCTION(int32_t, ReleaseMemObject, ClBuffer)                                                  \
    FUNCTION(int32_t, ReleaseProgram, ClProgram)                                                   \
    FUNCTION(int32_t, ReleaseKernel, ClKernel)

typedef struct GullyCl {
#define FUNCTION(Result, name, ...)                                                                \
    Result (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
    GULLY_CL_FUNCTIONS(FUNCTION)
#undef FUNCTION
} GullyCl;

#endif
