/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the name of a function's section says of its profile, until the link merges the sections. */
#ifndef PGOMETA_PRODUCERS_PLACEMENT_H
#define PGOMETA_PRODUCERS_PLACEMENT_H

enum pgo_placement {
	PGO_PLACED_PLAINLY, /* it is neither hot nor cold, or has no profile */
	PGO_PLACED_AS_HOT,
	PGO_PLACED_AS_UNLIKELY,
	PGO_PLACED_ELSEWHERE, /* where the profile has no say */
	PGO_PLACEMENT_COUNT
};

enum pgo_placement pgo_placement_of(const char *section);

#endif
