/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "support/demangle.h"

#include <libiberty/demangle.h>

char *demangle(const char *symbol)
{
	/* The options of objdump -C. */
	return cplus_demangle(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
}
