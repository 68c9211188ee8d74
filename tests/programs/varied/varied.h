#include <stdlib.h>

#define KEEP __attribute__((noinline))
#ifndef INDIRECT
#define INDIRECT 0
#endif

extern volatile long sink;

long heavy(long n);
long light(long n);
long never(long n);
long recover(long n);
long unoptimized(long n);
long uncounted(long n);
long eager(long n);
