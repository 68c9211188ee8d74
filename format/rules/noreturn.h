/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rule noreturn-leak. A loop's count is the reciprocal of its chance to end, so flow that
 * wrongly ends in a block that cannot return scales all of it down.
 */
#ifndef PGOMETA_RULES_NORETURN_H
#define PGOMETA_RULES_NORETURN_H

#include <pgometa/blockmap.h>

struct pgo_leak {
	double share;	/* of the function's entries; 0 if it is not worth a note */
	uint32_t block; /* the ID of the one that takes most */
};

/* The record has counts, of which `max_count` is the largest. */
struct pgo_leak pgo_noreturn_leak(const struct pgo_record *record, uint64_t max_count);

#endif
