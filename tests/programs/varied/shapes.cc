#include "shapes.h"

volatile long sink;
thread_local long seed = sink + 3;
static const long at_start = sink + 1;

Named::~Named() = default;

long Named::name() const
{
	return at_start;
}

KEEP long Tally::heavy(long n)
{
	long sum = 0;

	for (long i = 0; i < n % 100; i++) {
		sum += sink;
#ifdef EDITED
		if (sum == 77)
			sink = 1;
#endif
	}
	return sum + scaled<3>(n);
}

long Tally::never(long n)
{
	if (n < 0)
		throw n;
	return scaled<5>(n);
}
