/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Everything that is known of a file's profile, short of the blocks. It is read from .pgometa
 * where the link stored one, and otherwise worked out from the block map.
 *
 * Structs are handed out by pointer, and later releases may add members at the end of any but
 * struct pgo_coverage.
 */
#ifndef PGOMETA_INVENTORY_H
#define PGOMETA_INVENTORY_H

#include <pgometa/blockmap.h>
#include <pgometa/findings.h>
#include <pgometa/summary.h>

/* Functions and their code, indexed by enum pgo_profile. Dead and folded ones are left out. */
struct pgo_coverage {
	uint64_t functions[PGO_PROFILE_COUNT];
	uint64_t bytes[PGO_PROFILE_COUNT];
};

struct pgo_totals {
	enum pgo_verdict verdict; /* of the link-time check; unknown if there was none */
	enum pgo_status status;
	uint64_t errors, warnings; /* that the link-time check found */
	uint64_t inputs;
	uint64_t lacking_inputs; /* stale, unprofiled or instrumented */
	uint64_t blocks;
	uint64_t unmapped_bytes; /* code with neither a block map nor a profile, runtimes apart */
	struct pgo_coverage coverage;

	enum pgo_profile_kind profile_kind; /* of most inputs, if they differ */
	/*
	 * A function's weight is the sum of its counters in the profile. These sums are over the
	 * functions that the inputs define, each inline function once. They mean nothing unless
	 * `weighed`, for which the link needs unit records or the profile itself.
	 */
	bool weighed;
	bool lacks_weights; /* of an input that has no .gcda file, so they have no upper bound */
	uint64_t accepted_weight, discarded_weight;
	uint64_t unverified_weight;  /* which the compiler may have accepted or discarded */
	uint64_t lost_functions;     /* a note lists only the heaviest */
	struct pgo_count executions; /* of the file's blocks, in training */
	/* Some code that ran has no unit record which lists the functions inlined into it. */
	bool lacks_outcomes;
};

/* An object or archive member that took part in the link. */
struct pgo_input {
	const char *name;     /* such as "libz.a(inflate.o)" */
	const char *producer; /* from .comment, or NULL */
	enum pgo_status status;
	uint64_t code_bytes;
	struct pgo_coverage coverage; /* as compiled, before the linker dropped anything */
	enum pgo_profile_kind profile_kind;
	uint64_t profile_id; /* or 0 */
};

struct pgo_function {
	const char *name; /* or NULL */
	uint64_t address; /* of the entry; in a relocatable object, an offset in its section */
	uint64_t size;	  /* of all its ranges */
	struct pgo_count entry_count; /* as the compiler stored it */
	/* Its hottest block's count and the sum of all; unknown if it has no profile. */
	struct pgo_count max_count, total_count;
	uint32_t block_count;
	uint32_t flags; /* PGO_FUNCTION_DEAD, PGO_FUNCTION_FOLDED */
	enum pgo_profile profile;
	enum pgo_attribution attribution;
	uint32_t input; /* or PGO_NO_INDEX */
	uint32_t map;	/* with `offset`, the record's place for pgo_reader_at */
	uint64_t offset;
	enum pgo_outcome outcome;	      /* `profile` in more detail */
	enum pgo_count_quality count_quality; /* of `max_count` and `total_count` */
};

struct pgo_call {
	const char *caller, *callee; /* NULL if the symbol is lost */
	uint64_t weight;
	uint32_t caller_function, callee_function; /* or PGO_NO_INDEX */
};

/* A function that was compiled without the counts that it should have had. It may be inlined. */
struct pgo_lost_function {
	const char *name;
	struct pgo_count weight; /* unknown if the profile lacks its name, as after a rename */
	const char *input;	 /* or NULL */
};

enum pgo_source {
	PGO_SOURCE_MAP,	   /* worked out from the block map, if there is one */
	PGO_SOURCE_STORED, /* .pgometa */
	PGO_SOURCE_NOTE	   /* .note.pgometa, which holds the totals, the profiles and the lost
			      functions */
};

enum pgo_load_flag {
	/* Apply the rules to what is read from the map. Stored findings are always loaded. */
	PGO_LOAD_CHECK = 1 << 0,
	/* Read the block map even if there is a .pgometa. */
	PGO_LOAD_IGNORE_STORED = 1 << 1,
	/* Functions may be left without names, which is faster when only the totals matter. */
	PGO_LOAD_NO_NAMES = 1 << 2
};

struct pgo_inventory;

/*
 * `obj` must outlive the result. Damaged metadata is no failure: it becomes a finding, and
 * whatever could be read is kept. A .pgometa that is damaged, or no longer describes its file,
 * gives way to the map.
 */
PGO_API struct pgo_inventory *pgo_inventory_load(struct pgo_object *obj, unsigned flags,
						 struct pgo_error *err);
/* Accepts NULL. */
PGO_API void pgo_inventory_destroy(struct pgo_inventory *inventory);

PGO_API enum pgo_source pgo_inventory_source(const struct pgo_inventory *inventory);
PGO_API const struct pgo_totals *pgo_inventory_totals(const struct pgo_inventory *inventory);
/* Over the blocks of the live functions that ran, those with suspect counts apart. */
PGO_API const struct pgo_summary *pgo_inventory_summary(const struct pgo_inventory *inventory);

/* Each gives NULL past the end. Functions are in the map's order. */
PGO_API const struct pgo_input *pgo_inventory_input(const struct pgo_inventory *inventory,
						    size_t index);
PGO_API const struct pgo_function *pgo_inventory_function(const struct pgo_inventory *inventory,
							  size_t index);
PGO_API const struct pgo_call *pgo_inventory_call(const struct pgo_inventory *inventory,
						  size_t index);
PGO_API const struct pgo_finding *pgo_inventory_finding(const struct pgo_inventory *inventory,
							size_t index);

/* The heaviest comes first, and those of unknown weight last. */
PGO_API const struct pgo_lost_function *
pgo_inventory_lost_function(const struct pgo_inventory *inventory, size_t index);
/* The identity of a profile that inputs were compiled with, the most used first; 0 past the end. */
PGO_API uint64_t pgo_inventory_profile_id(const struct pgo_inventory *inventory, size_t index);

/* The accepted weight over the accepted and the discarded; NaN if that is not known. */
PGO_API double pgo_matched_share(const struct pgo_totals *totals);

/* As pgo_reader_at for the function's record, but with the frequencies repaired if they need it. */
PGO_API const struct pgo_record *pgo_function_record(struct pgo_reader *reader,
						     const struct pgo_function *function,
						     struct pgo_error *err);
/* As pgo_block_count, but unknown in a function that is known to have no profile. */
PGO_API struct pgo_count pgo_function_block_count(const struct pgo_function *function,
						  const struct pgo_record *record,
						  const struct pgo_block *block);

PGO_API const char *pgo_status_name(enum pgo_status status);
PGO_API const char *pgo_profile_name(enum pgo_profile profile);
PGO_API const char *pgo_profile_kind_name(enum pgo_profile_kind kind);
PGO_API const char *pgo_outcome_name(enum pgo_outcome outcome);
PGO_API const char *pgo_count_quality_name(enum pgo_count_quality quality);
PGO_API const char *pgo_attribution_name(enum pgo_attribution attribution);

#endif
