/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "weighed.h"

unsigned idle(unsigned seed)
{
	while (seed-- > 0)
		sink ^= seed;
	return sink;
}
