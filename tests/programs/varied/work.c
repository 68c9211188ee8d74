#include "varied.h"

KEEP long heavy(long n)
{
	long sum = 0;

	for (long i = 0; i < n % 100; i++) {
		sum += sink;
#ifdef EDITED
		if (sum == 77)
			sink = 1;
#endif
	}
	return sum;
}

KEEP static long twice(long n)
{
	return n % 3 ? n * 2 : sink;
}

KEEP long light(long n)
{
	return n % 10 ? n : twice(n);
}

__attribute__((constructor)) static void start(void)
{
	sink = 1;
}

KEEP long never(long n)
{
	return n * sink;
}
