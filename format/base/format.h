/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Formatting into allocated strings. */
#ifndef PGOMETA_BASE_FORMAT_H
#define PGOMETA_BASE_FORMAT_H

#include <stdarg.h>

#include "base/util.h"

/* As vasprintf, which in glibc 2.36 can write past its buffer when memory runs out. */
int pgo_vasprintf(char **ret, const char *format, va_list args) PGO_PRINTF(2, 0);

#endif
