/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Another program on the same library, which training never runs. */
#include "weighed.h"

volatile unsigned sink;

int main(void)
{
	while (sink < 5)
		if (heavy(sink) & 1)
			sink = light(sink);
	return 0;
}
