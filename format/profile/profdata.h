/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Reads the indexed instrumentation profiles that llvm-profdata writes. Opening one reads only its
 * header and summary, and a look-up reads one bucket of its hash table, so the cost does not grow
 * with the profile. Damage elsewhere is found when that part is read. Nothing is allocated, and no
 * message names the file.
 */
#ifndef PGOMETA_PROFILE_PROFDATA_H
#define PGOMETA_PROFILE_PROFDATA_H

#include <inttypes.h>

#include <pgometa/layout.h>

#include "base/cursor.h"

/* How an identity is shown. */
#define PGO_PROFILE_ID_FORMAT "%016" PRIx64
#define PGO_PROFILE_ID_SIZE 17

/*
 * As stored. In a front-end profile from before LLVM 22 these are lower bounds: llvm-profdata left
 * out each function whose hash happened to have the bit that means context-sensitive.
 */
struct pgo_profdata_summary {
	uint64_t functions, counters;
	uint64_t total;	    /* of all counters */
	uint64_t max_count; /* the largest counter */
};

struct pgo_profdata {
	enum pgo_profile_kind kind; /* PGO_KIND_FRONT_END, PGO_KIND_IR or PGO_KIND_CS_IR */
	uint32_t version;
	uint64_t id;	    /* a hash of the header, the summaries and the file's size; never 0 */
	bool coverage_only; /* a counter says whether code ran, and not how often */
	struct pgo_profdata_summary summary;	/* of the records that are not context-sensitive */
	struct pgo_profdata_summary cs_summary; /* of those that are */

	struct pgo_bytes bytes;
	bool mapped;
	size_t entries_at, table_at;
	uint64_t entry_count, bucket_count;
};

/* A name in the profile, with the records of that name that have not been read yet. */
struct pgo_profdata_entry {
	struct pgo_bytes name; /* without a NUL */
	size_t at, end;
};

/* One function's counters. Functions of one name but different control flow have one each. */
struct pgo_profdata_record {
	uint64_t hash; /* of the control flow */
	bool context_sensitive;
	uint64_t counters;
	uint64_t weight; /* the sum of the counters */
	uint64_t max_count;
	uint64_t first_count; /* in a front-end profile, the function's entry count */
	const uint8_t *counts;
};

/* A position among the entries. A zeroed one is at the start. */
struct pgo_profdata_iterator {
	size_t at;
	uint64_t seen, left_in_bucket;
};

/* What a compiler makes of the profile for one function. */
struct pgo_profdata_match {
	enum pgo_outcome outcome; /* ran, never ran, absent, or discarded for another hash */
	uint64_t weight;	  /* if discarded, the N of clang's "up to N count discarded" */
	uint64_t max_count;
};

/* Whether a file starts as an indexed profile does, or as a raw one, which opening refuses. */
bool pgo_profdata_has_magic(struct pgo_bytes start);

/* Maps a file. After a failure there is nothing to release. */
bool pgo_profdata_open(struct pgo_profdata *profile, const char *path, struct pgo_error *err);
/* Borrows `bytes`. */
bool pgo_profdata_init(struct pgo_profdata *profile, struct pgo_bytes bytes, struct pgo_error *err);
/* Accepts a zeroed profile. */
void pgo_profdata_deinit(struct pgo_profdata *profile);

/* PGO_STEP_END if the profile lacks the name. */
enum pgo_step pgo_profdata_find(const struct pgo_profdata *profile, const char *name, size_t length,
				struct pgo_profdata_entry *ret, struct pgo_error *err);
/* Each entry in turn, in no useful order. Its counters are not touched. */
enum pgo_step pgo_profdata_next_entry(const struct pgo_profdata *profile,
				      struct pgo_profdata_iterator *iterator,
				      struct pgo_profdata_entry *ret, struct pgo_error *err);
/* Takes the next record out of an entry. */
enum pgo_step pgo_profdata_next_record(const struct pgo_profdata *profile,
				       struct pgo_profdata_entry *entry,
				       struct pgo_profdata_record *ret, struct pgo_error *err);

/* Whether any counter of the record has that value. */
bool pgo_profdata_has_count(const struct pgo_profdata_record *record, uint64_t count);

/* An entry's heaviest record that is not context-sensitive; zeroed if there is none. */
bool pgo_profdata_heaviest(const struct pgo_profdata *profile, struct pgo_profdata_entry entry,
			   struct pgo_profdata_record *ret, struct pgo_error *err);
/* Looks a function up as LLVM does. */
bool pgo_profdata_match(const struct pgo_profdata *profile, const char *name, size_t length,
			uint64_t hash, struct pgo_profdata_match *ret, struct pgo_error *err);

/*
 * A static function is called SOURCE;SYMBOL, or SOURCE:SYMBOL in a front-end profile and before
 * LLVM 18. Returns the symbol, and sets *source, which is empty for any other function.
 */
struct pgo_bytes pgo_profdata_split_name(struct pgo_bytes name, struct pgo_bytes *source);

#endif
