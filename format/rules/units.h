/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rules for code that has unit records: how much of the profile's weight it was given, and
 * what that makes of each unit. docs/link.md has the reasons. False means that memory ran out.
 */
#ifndef PGOMETA_RULES_UNITS_H
#define PGOMETA_RULES_UNITS_H

#include "producers/recorded.h"

/* A profile whose counters add up to less than this holds next to nothing. */
#define PGO_WEAK_TRAINING_TOTAL 100

/* For a finding, where only the unit record shows it. */
#define PGO_RECORDED_INSTRUMENTATION "it was compiled with instrumentation"

/* One unit of a file. */
struct pgo_linked_unit {
	const struct pgo_unit *unit;
	const char *name;    /* of its input, which outlives the inventory; or NULL */
	const char *archive; /* that holds it, or NULL */
	bool instrumented;
	bool has_code; /* in the file, as far as can be told */
	bool counted;  /* a block map gives its functions entry counts */
	bool ran;      /* a block map or a call graph shows a count above 0 */
	bool called;   /* by code that ran */

	/* The results of pgo_units_weigh. */
	enum pgo_status status;
	bool defines_main;
	bool moved; /* the profile has some of its functions under another path */
	/* The heaviest function that the profile has for this source, and that seems renamed. */
	const struct pgo_unit_function *renamed;
	/* The weight of the profile's "main", if this unit's own is taken to be another one. */
	uint64_t other_main_weight;
};

/* The units of one file. */
struct pgo_linked_units {
	struct pgo_linked_unit *items;
	size_t count, capacity;
	bool is_executable;
	bool is_whole_program; /* and needs no shared library but the toolchain's */

	/* The results of pgo_units_weigh. */
	enum pgo_status status; /* of them all */
	bool sparse;		/* the profile may have left out what never ran */
};

/* The status of a file that has parts with these two. */
enum pgo_status pgo_status_join(enum pgo_status a, enum pgo_status b);

/*
 * Gives each unit a status, and the inventory its profiles, weights, lost functions and inlined
 * functions. Raises no finding.
 */
bool pgo_units_weigh(struct pgo_linked_units *units, struct pgo_inventory *inventory);

/*
 * Then raises the findings, but for those on lost functions and instrumentation. `has_profile`
 * says whether any code of the file has one, with or without a record.
 */
bool pgo_units_check(const struct pgo_linked_units *units, bool has_profile,
		     struct pgo_inventory *inventory);

/* Raises mixed-profiles alone. */
bool pgo_units_check_mixture(const struct pgo_linked_units *units, struct pgo_inventory *inventory);

/* Raises the finding that the inventory's status calls for, unless pgo_units_check has. */
bool pgo_units_check_status(struct pgo_inventory *inventory, const char *instrumentation);

#endif
