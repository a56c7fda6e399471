/* What the machine, or the container round this process, allows. */
#ifndef CORE_BASE_LIMITS_H
#define CORE_BASE_LIMITS_H

/* Bytes; infinite where the platform does not say. */
double gully_memory_limit(void);

/* The least limit, in bytes or cores, of this process's control groups and all those above them;
 * infinite if there is none. `root` stands for / and is "" outside tests. */
double gully_cgroup_memory(const char *root);
double gully_cgroup_cores(const char *root);

#endif
