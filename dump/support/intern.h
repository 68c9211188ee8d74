/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pgo_names_add, for code that does not outlive a lack of memory. */
#ifndef PGOMETA_SUPPORT_INTERN_H
#define PGOMETA_SUPPORT_INTERN_H

#include "base/names.h"
#include "support/memory.h"

/* The number of the first `length` bytes of `text`. */
static inline uint32_t intern_part(struct pgo_names *names, const char *text, size_t length)
{
	uint32_t number = pgo_names_add(names, text, length);

	must(number != PGO_NO_INDEX);
	return number;
}

static inline uint32_t intern(struct pgo_names *names, const char *text)
{
	return intern_part(names, text, strlen(text));
}

/* As intern_part, but gives the copy that `names` holds. */
static inline const char *intern_copy(struct pgo_names *names, const char *text, size_t length)
{
	return pgo_names_text(names, intern_part(names, text, length));
}

#endif
