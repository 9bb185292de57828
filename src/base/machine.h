// What this process may really use, and the threads that it does use.
#pragma once

#include <stddef.h>

enum { MAX_THREADS = 1024 };

// The tightest of the affinity mask, the cgroup quota and OMP_NUM_THREADS.
int machine_cpus(void);

// A safe share of the tightest of free memory, the cgroup limit and `ulimit -v`.
size_t machine_memory(void);

// The tightest limits on the cgroups named in the file `membership` and on their ancestors, under the
// cgroup v1 or v2 tree at `root`. Infinite where there is none.
double cgroup_cpus(const char *root, const char *membership);
double cgroup_memory(const char *root, const char *membership);

// Makes `wanted` the size of OpenMP's teams. Returns the size that they really get, which may be smaller.
int threads_use(int wanted);

// That size. Per-thread state is indexed by omp_get_thread_num() below it.
int threads_count(void);
