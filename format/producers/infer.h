/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The producer for a file without a unit record: infers whether a profile reached it. */
#ifndef PGOMETA_PRODUCERS_INFER_H
#define PGOMETA_PRODUCERS_INFER_H

#include "codec/inventory.h"
#include "elf/object.h"
#include "producers/clang_guesses.h"

/* Where only the number of functions is known, a loss of this share is taken as staleness. */
#define PGO_STALE_PERCENT 25
/* This much code without a profile in one object is no exception. See docs/inference.md. */
#define PGO_TELLING_BYTES 4096

/* What a file's status rests on. Zero it, then observe each live function. */
struct pgo_status_tally {
	const char *instrumentation; /* see pgo_instrumentation_find */
	bool has_call_graph;
	uint64_t counted; /* functions with an entry count */
	uint64_t ran;	  /* with one above 0 */

	/* The rest is gathered only from relocatable objects. First, from the sections' names. */
	uint64_t cold;	  /* count 0, in .text.unlikely */
	uint64_t missing; /* count 0 in plain .text, and of a kind that every profile lists */
	uint64_t missing_bytes;

	/* Count 0, and named as Rust's library: all of them, and those in .text.unlikely. */
	uint64_t library, library_cold;

	/* What kind of build it is. */
	uint64_t branches, uneven_branches; /* blocks with two successors; not half and half */
	bool sampled;	     /* it has pseudo probes or discriminators, as a sample profile needs */
	bool covers_headers; /* a function of the C++ library ran */

	/* Of the functions that ran, the one that most seems to hold code without a profile. */
	struct pgo_guesses guesses;
	const char *guessed_function; /* or NULL */
};

/* Adds one file's tally, but for its guesses, to a sum. */
void pgo_status_tally_add(struct pgo_status_tally *sum, const struct pgo_status_tally *part);

/* At -O0 the compiler neither weighs branches nor sorts functions into sections. */
bool pgo_status_tally_is_unoptimized(const struct pgo_status_tally *tally);

/*
 * For code of which some ran: whether its profile seems to leave out what did not, as a sample
 * profile does and as "llvm-profdata merge --sparse" makes it.
 */
static inline bool pgo_status_tally_is_sparse(const struct pgo_status_tally *tally)
{
	return tally->missing > tally->cold;
}

/* Whether a profile reached the code. Staleness takes more evidence, so it is never the answer. */
enum pgo_status pgo_status_of(const struct pgo_status_tally *tally);

/*
 * Notes a function with an entry count, and gives it the outcome that it has if its file has a
 * profile at all.
 */
void pgo_infer_observe(struct pgo_status_tally *tally, const struct pgo_object *obj,
		       const struct pgo_record *record, struct pgo_function *function);

/* Sets the inventory's status, and corrects its functions' outcomes. False if memory ran out. */
bool pgo_infer_finish(struct pgo_status_tally *tally, struct pgo_object *obj,
		      struct pgo_inventory *inventory);

#endif
