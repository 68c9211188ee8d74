/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/format.h"

#include <stdio.h>

int pgo_vasprintf(char **ret, const char *format, va_list args)
{
	va_list trial;

	va_copy(trial, args);

	size_t size = (size_t)vsnprintf(NULL, 0, format, trial) + 1;

	va_end(trial);
	*ret = size ? malloc(size) : NULL;
	return *ret ? vsnprintf(*ret, size, format, args) : -1;
}
