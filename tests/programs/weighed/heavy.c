/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "weighed.h"

/* Too large to be inlined before it is counted, and inlined afterwards as its calls are hot. */
static unsigned scramble(unsigned value)
{
#ifdef EDIT_SCRAMBLE
	while (sink == value + 12345)
		sink /= 5;
#endif
	for (unsigned i = 0; i < 100; i++) {
		if (value & 1)
			sink = sink * 3 + value / 7 + sink % 13;
		else
			sink = sink / 5 + value * 11 + sink % 17;
		if (sink % 19 == 3)
			sink = sink * sink + value / 23 + sink % 29;
		value = value * 1103515245 + sink;
	}
	return value;
}

unsigned heavy(unsigned seed)
{
	for (unsigned i = 0; i < 10; i++)
		seed = scramble(seed + i) + scramble(seed);
	return seed;
}
