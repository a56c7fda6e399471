#ifndef CORE_BASE_PREFETCH_H
#define CORE_BASE_PREFETCH_H

/* A hint that this address will soon be read. */
static inline void gully_prefetch(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

#endif
