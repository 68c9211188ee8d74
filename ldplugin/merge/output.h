/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the linked file itself says. */
#ifndef PGOMETA_MERGE_OUTPUT_H
#define PGOMETA_MERGE_OUTPUT_H

#include "base/map.h"
#include "elf/symbols.h"
#include "producers/facts.h"
#include "rules/histogram.h"

/* What is known of a record of the output, beyond the inventory. */
struct merge_record {
	uint64_t fingerprint;
	uint32_t section; /* of its code */
};

struct merge_output {
	struct pgo_object *obj;		       /* borrowed */
	const struct pgo_inventory *inventory; /* borrowed */
	struct pgo_status_tally tally;
	PGO_VEC(struct merge_record) records; /* one for each of the inventory's functions */
	struct pgo_map entries;		      /* address -> the live function that starts there */
	struct pgo_map symbols;		      /* a name's hash -> a defined symbol */
	bool stripped;
};

/*
 * Fills `inventory` and `histogram` from the file's own block map. Needs no input, so those can be
 * read meanwhile. Deinitialise the result after a failure too.
 */
bool merge_output_read(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_histogram *histogram, struct merge_output *ret,
		       struct pgo_error *err);
void merge_output_deinit(struct merge_output *output);

/* Whether it is a program, and not a shared library. */
bool merge_output_is_executable(const struct merge_output *output);

/* False if the output is known to hold no context-sensitive counters. */
bool merge_output_may_be_context_sensitive(const struct merge_output *output);

#endif
