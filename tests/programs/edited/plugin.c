/* Training never links this file. Its static function has a namesake that it does link. */
#include "edited.h"

static __attribute__((noinline)) void step(int n)
{
	if (n & 1)
		sink = sink * 3;
	if (n & 4)
		sink = sink * 3 + 2;
}

int plugin(int n)
{
	step(n);
	return n;
}
