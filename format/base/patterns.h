/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists of the shell's patterns. */
#ifndef PGOMETA_BASE_PATTERNS_H
#define PGOMETA_BASE_PATTERNS_H

#include <fnmatch.h>

#include "base/util.h"

#define PGO_PATTERNS(name, ...) static const char *const name[] = { __VA_ARGS__, NULL }

/* The patterns end with NULL. */
static inline bool pgo_patterns_match(const char *const *patterns, const char *text)
{
	for (; *patterns; patterns++) {
		/* Most texts differ from most patterns before the first wildcard. */
		size_t plain = strcspn(*patterns, "*?[");

		if (strncmp(*patterns, text, plain) == 0 && fnmatch(*patterns, text, 0) == 0)
			return true;
	}
	return false;
}

#endif
