/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "weighed.h"

volatile unsigned sink;

int main(int argc, char **argv)
{
	(void)argv;
	if (argc > 2)
		return (int)idle(sink);
	if (argc > 1)
		return 0;
#ifdef EDIT_MAIN
	while (sink > 7)
		sink /= 3;
#endif
	for (unsigned i = 0; i < 200; i++)
		sink = heavy(i);
	sink = light(sink);
	return 0;
}
