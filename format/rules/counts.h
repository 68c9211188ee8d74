/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * How far a function's block counts can be believed. Each record is measured on its own, and is
 * repaired where the map gives the true flow. Then the whole file shows which counts are suspect.
 * The functions here return false only if memory ran out.
 */
#ifndef PGOMETA_RULES_COUNTS_H
#define PGOMETA_RULES_COUNTS_H

#include "codec/inventory.h"
#include "elf/object.h"
#include "rules/count_limits.h"
#include "rules/histogram.h"

/* Sets the function's block counts and quality, and lists the counts in `counts`. */
bool pgo_counts_measure(const struct pgo_record *record, uint16_t machine,
			struct pgo_function *function, pgo_block_counts *counts);
/* Sets the same from the outline of a record that was measured. */
void pgo_counts_recall(struct pgo_outline_view outline, struct pgo_function *function);
/* Adds a function's blocks to the histogram, given those of its counts that are not 0. */
bool pgo_counts_add_to_histogram(const struct pgo_function *function, const uint64_t *counts,
				 size_t count, struct pgo_histogram *histogram);

enum pgo_settle_flag {
	PGO_SETTLE_REPORT = 1 << 0,  /* the inventory gains the notes on counts */
	PGO_SETTLE_THREADED = 1 << 1 /* a second thread shares the work */
};

/*
 * Marks the suspect functions and sets the summary, given the histogram of the live functions. The
 * inventory needs its calls, extents and profiles.
 */
bool pgo_counts_settle(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_histogram *histogram, const struct pgo_count_limits *limits,
		       unsigned flags);

/* Does both again for a finished inventory, and replaces its notes. Needs the block map. */
bool pgo_counts_redo(struct pgo_object *obj, struct pgo_inventory *inventory,
		     const struct pgo_count_limits *limits);

#endif
