/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "weighed.h"

unsigned light(unsigned seed)
{
#ifdef EDIT_LIGHT
	while (sink == 12345)
		sink /= 5;
#endif
	for (unsigned i = 0; i < 5; i++)
		sink += seed;
	return sink;
}
