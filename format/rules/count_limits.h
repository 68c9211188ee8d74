/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The most that a count can be, by the profiles behind a file. */
#ifndef PGOMETA_RULES_COUNT_LIMITS_H
#define PGOMETA_RULES_COUNT_LIMITS_H

#include "codec/unit.h"

/* What is known of the profile. Zeroed, nothing is. */
struct pgo_count_limits {
	enum pgo_profile_kind kind;
	uint64_t max_count, total; /* the largest counter, and the sum of all */
	bool unbounded;		   /* some of the file's counts come from elsewhere */
};

/* Widens the limits to cover a unit's profile. */
void pgo_count_limits_add(struct pgo_count_limits *limits, const struct pgo_unit *unit);

static inline bool pgo_count_limits_hold(const struct pgo_count_limits *limits)
{
	return limits->max_count && !limits->unbounded;
}

#endif
