/* Errors, memory, and the choices that every long job shares. */
#ifndef GULLY_BASE_H
#define GULLY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GULLY_VERSION "0.2.0"

/* The libraries export what is declared between GULLY_BEGIN_C and GULLY_END_C, and nothing else. */
#ifdef __GNUC__
#define GULLY_BEGIN_EXPORTS _Pragma("GCC visibility push(default)")
#define GULLY_END_EXPORTS _Pragma("GCC visibility pop")
#else
#define GULLY_BEGIN_EXPORTS
#define GULLY_END_EXPORTS
#endif

#ifdef __cplusplus
#define GULLY_BEGIN_C                                                                              \
    extern "C" {                                                                                   \
    GULLY_BEGIN_EXPORTS
#define GULLY_END_C                                                                                \
    GULLY_END_EXPORTS                                                                              \
    }
#else
#define GULLY_BEGIN_C GULLY_BEGIN_EXPORTS
#define GULLY_END_C GULLY_END_EXPORTS
#endif

#ifdef __GNUC__
#define GULLY_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define GULLY_PRINTF(text, first)
#endif

#define GULLY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

GULLY_BEGIN_C

typedef enum GullyStatus {
    GULLY_OK,
    GULLY_INVALID,     /* a setting or argument is wrong */
    GULLY_BAD_DATA,    /* a file or terrain is damaged, ambiguous or past a limit */
    GULLY_SYSTEM,      /* the operating system refused */
    GULLY_NO_MEMORY,   /* the job does not fit this machine */
    GULLY_UNSUPPORTED, /* this CPU, kernel or format cannot do it */
    GULLY_CANCELLED,   /* the progress callback asked to stop */
} GullyStatus;

/* A function that can fail returns false or NULL and fills its last argument, which may be NULL. */
typedef struct GullyError {
    GullyStatus status;
    char message[1024]; /* one line that names the cause */
} GullyError;

void gully_set_error(GullyError *error, GullyStatus status, const char *format, ...)
    GULLY_PRINTF(3, 4);

/* Sets the error and is false, for `return GULLY_FAIL(error, GULLY_INVALID, "...")`. */
#define GULLY_FAIL(...) (gully_set_error(__VA_ARGS__), false)

/* Zeroed and aligned to 64 bytes, with 64 readable bytes past the end. Release with gully_free. */
void *gully_allocate(size_t count, size_t size, GullyError *error);
void gully_free(void *memory);

/* Fails, naming `what`, if this process cannot have `bytes` of memory more than it holds. */
bool gully_require_memory(double bytes, const char *what, GullyError *error);

typedef enum GullyIsa {
    GULLY_ISA_BEST, /* the fastest that this CPU has */
    GULLY_ISA_SCALAR,
    GULLY_ISA_SSE2,
    GULLY_ISA_AVX2,
    GULLY_ISA_AVX512,
    GULLY_ISA_NEON,
    GULLY_ISA_COUNT,
} GullyIsa;

extern const char *const gully_isa_names[]; /* by GullyIsa, then NULL */
bool gully_isa_supported(GullyIsa isa);

/* Called on the caller's thread with `done` from 0 to 1. Return false to cancel. */
typedef bool GullyProgress(void *user, const char *stage, double done);

enum { GULLY_MAX_THREADS = 1024 };

/* How to run a job. It never changes the result. All zeros, or NULL, gives the defaults. */
typedef struct GullyRun {
    int32_t threads; /* 0: OMP_NUM_THREADS, or else every core that this process may use */
    GullyIsa isa;
    GullyProgress *progress;
    void *user;
    /* For the opencl kernel; see gully/device.h. */
    int32_t device;                        /* from 1; 0 chooses */
    struct GullyDeviceTimes *device_times; /* NULL, or where to add its times */
} GullyRun;

/* Fails if the run names an instruction set that this CPU lacks, or too many threads. */
bool gully_run_check(const GullyRun *run, GullyError *error);
int32_t gully_run_threads(const GullyRun *run);
GullyIsa gully_run_isa(const GullyRun *run); /* always one that this CPU has */
/* Reports progress; fails with GULLY_CANCELLED if the callback says to stop. */
bool gully_run_report(const GullyRun *run, const char *stage, double done, GullyError *error);

/* The cores that this process may really use, after affinity and container quotas. */
int32_t gully_usable_cores(void);
/* Seconds on a steady clock. */
double gully_seconds(void);

GULLY_END_C
#endif
