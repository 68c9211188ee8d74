/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The producer for a file without a unit record: infers whether a profile reached it. */
#ifndef PGOMETA_PRODUCERS_INFER_H
#define PGOMETA_PRODUCERS_INFER_H

#include "codec/inventory.h"
#include "elf/object.h"

/* An object is stale when `missing`, below, is at least this share of it and those with a profile.
 */
#define PGO_STALE_PERCENT 25

/* What a file's status rests on. Zero it, then observe each live function. */
struct pgo_status_tally {
	const char *instrumentation; /* see pgo_instrumentation_find */
	bool has_call_graph;
	uint64_t counted; /* functions with an entry count */
	uint64_t ran;	  /* with one above 0 */

	/* The rest is gathered only from relocatable objects. First, from the sections' names. */
	uint64_t cold;	   /* count 0, in .text.unlikely */
	uint64_t missing;  /* count 0 in plain .text, and of a kind that every profile lists */
	uint64_t doubtful; /* likewise, but of a kind that front-end profiles leave out */

	/* Count 0, and named as Rust's library: all of them, and those in .text.unlikely. */
	uint64_t library, library_cold;

	/* What kind of build it is. */
	uint64_t branches, uneven_branches; /* blocks with two successors; not half and half */
	bool has_probes, has_discriminators;
};

/* Adds one file's tally to a sum. */
void pgo_status_tally_add(struct pgo_status_tally *sum, const struct pgo_status_tally *part);

/*
 * In two kinds of build, a function that never ran looks like one that the profile missed: with
 * a sample profile, and at -O0.
 */
bool pgo_status_tally_suggests_sampling(const struct pgo_status_tally *tally);
bool pgo_status_tally_is_unoptimized(const struct pgo_status_tally *tally);

/* `sampled` says whether the profile is taken to be a sample profile. */
enum pgo_status pgo_status_of(const struct pgo_status_tally *tally, bool sampled);

/* Notes a function with an entry count, and gives it the outcome that it has if its file has a
 * profile at all. */
void pgo_infer_observe(struct pgo_status_tally *tally, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function);

/* Sets the inventory's status, and corrects its functions' outcomes. False if memory ran out. */
bool pgo_infer_finish(struct pgo_status_tally *tally, struct pgo_object *obj,
		      struct pgo_inventory *inventory);

#endif
