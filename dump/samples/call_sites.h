/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calls in a linked file, and how hot each is. */
#ifndef PGOMETA_SAMPLES_CALL_SITES_H
#define PGOMETA_SAMPLES_CALL_SITES_H

#include "binary/binary.h"
#include "binary/instruction.h"
#include "binary/source_map.h"
#include "samples/sample_profile.h"

enum call_kind {
	CALL_DIRECT,
	CALL_INDIRECT,
	CALL_EXTERNAL /* to another file, so no inliner could have removed it */
};

enum call_class {
	CLASS_HOT,
	CLASS_WARM,
	CLASS_COLD,
	CLASS_UNSAMPLED, /* the compiler treats it as cold */
	CLASS_UNKNOWN,
	CLASS_COUNT
};

/* Where a call's count came from, or why it has none. */
enum call_basis {
	BASIS_NO_MAP,	   /* the block map does not cover it */
	BASIS_BLOCK,	   /* its block's count */
	BASIS_LINE,	   /* its entry in the sample profile */
	BASIS_TARGETS,	   /* the sum of that entry's call targets */
	BASIS_NO_ENTRY,	   /* its function has samples, and it has none */
	BASIS_SYMBOL_LIST, /* its function has none, though it was in the sampled binary */
	BASIS_ACCURATE,	   /* its function has none, and the user vouches for the profile */
	BASIS_NO_PROFILE,  /* its function has none, which may mean nothing */
	BASIS_STALE,	   /* its function's probe checksum has changed */
	BASIS_NO_PROBE,
	BASIS_NO_LINE,
	BASIS_NO_SOURCE /* its function's first line is unknown */
};

struct call_site {
	uint64_t address, end; /* of the instruction */
	uint64_t target;       /* of a direct call */
	const char *caller;
	const char *callee;	      /* NULL if indirect, or if no function starts at the target */
	const struct source_row *row; /* or NULL */
	enum call_kind kind;
	bool tail;

	struct pgo_count count;
	enum call_class class;
	enum call_basis basis;

	struct pgo_count block_count;
	enum pgo_count_quality block_quality;
	enum call_class block_class;

	/* The rest needs a sample profile. */
	bool located;
	struct sample_location location;
	/* The profile has no record for this inlined copy, so it has a share of the callee's. */
	bool from_own_record;
	/* Copies of a call share one entry, which counts them all. A hash of it, or 0 for none. */
	uint64_t entry;
	uint32_t copies;
	struct pgo_count copies_block_count; /* the sum over them */
	bool disagrees;			     /* with that sum, in class and by more than half */
};

/* It borrows from the file, source map and decoder that were scanned. A zeroed list is empty. */
struct call_sites {
	PGO_VEC(struct call_site) list; /* free it with pgo_vec_deinit */
	bool sampled;
	struct pgo_count hot_threshold, cold_threshold; /* that `class` comes from */
};

/* Lists the calls by address, with their blocks' counts. `map` may be NULL. */
struct call_sites call_sites_scan(struct binary *binary, struct source_map *map,
				  struct decoder *decoder);

/*
 * Classes the calls and puts the hottest first. `samples` is the summary of the profile that gave
 * their counts; if it is NULL, they take their blocks' counts.
 */
void call_sites_classify(struct call_sites *sites, const struct pgo_summary *blocks,
			 const struct pgo_summary *samples);

static inline bool call_is_hot_and_not_inlined(const struct call_site *site)
{
	return site->class == CLASS_HOT && site->kind != CALL_EXTERNAL;
}

const char *call_kind_name(enum call_kind kind);
const char *call_class_name(enum call_class class);

typedef PGO_VEC(const struct call_site *) call_list;

/* The hot calls that were not inlined, hottest first; none for NULL. Free the vector. */
call_list call_sites_hot(const struct call_sites *sites);

/* Which calls are listed. Zeroed, all are. */
struct call_filter {
	struct selection functions; /* the caller, the callee or a function inlined between them */
	unsigned classes;	    /* a bit for each enum call_class; 0 for all */
	bool disagreeing;
};

bool call_filter_fits(const struct call_filter *filter, const struct call_site *site);

#endif
