/* What the machine, or the container round this process, allows. */
#ifndef CORE_BASE_LIMITS_H
#define CORE_BASE_LIMITS_H

/* Bytes; infinite where the platform does not say. */
double gully_memory_limit(void);

#endif
