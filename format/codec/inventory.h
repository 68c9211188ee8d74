/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inside of an inventory, for the code that fills one in or walks it quickly. */
#ifndef PGOMETA_CODEC_INVENTORY_H
#define PGOMETA_CODEC_INVENTORY_H

#include <pgometa/inventory.h>

#include "base/arena.h"
#include "base/vec.h"

/* What ties a .pgometa to the file that it describes. */
struct pgo_identity {
	struct pgo_target target;
	const char *build_id; /* "" if there is none */
	uint64_t map_size, map_hash;
	uint64_t code_size, code_hash;
};

/* One range of a function that is neither dead nor folded. */
struct pgo_extent {
	uint64_t address;
	uint32_t size;
	uint32_t function;
};

/* A zeroed inventory is empty. Its strings are in `arena`, or borrowed from an object. */
struct pgo_inventory {
	enum pgo_source source;
	struct pgo_totals totals;
	struct pgo_summary summary;
	PGO_VEC(struct pgo_input) inputs;
	PGO_VEC(struct pgo_function) functions;
	PGO_VEC(struct pgo_extent) extents; /* by address; none for a relocatable object */
	PGO_VEC(struct pgo_call) calls;
	PGO_VEC(struct pgo_finding) findings;
	PGO_VEC(uint64_t) profile_ids;
	PGO_VEC(struct pgo_lost_function) lost;
	PGO_VEC(const char *) inlined; /* functions that ran in training, and have no record here */
	uint64_t unmapped[PGO_PROFILE_COUNT]; /* bytes of code without a record, runtimes apart */
	/* Some metadata could not be read. A finding says what and why. */
	bool damaged;
	bool counts_settled; /* see rules/counts.h; the first release stored counts unchecked */
	struct pgo_arena arena;
};

/* Frees the contents and leaves the inventory empty. */
void pgo_inventory_deinit(struct pgo_inventory *inventory);

/* Works out the totals' coverage and counts again, from the functions and inputs. */
void pgo_inventory_tally(struct pgo_inventory *inventory);
/* Works out `unmapped` from totals and functions that were stored. */
void pgo_inventory_recover_unmapped(struct pgo_inventory *inventory);

/* Sets the function's profile too. Without one, its block counts become unknown. */
void pgo_function_set_outcome(struct pgo_function *function, enum pgo_outcome outcome);

static inline bool pgo_function_is_live(const struct pgo_function *function)
{
	return !(function->flags & (PGO_FUNCTION_DEAD | PGO_FUNCTION_FOLDED));
}

/* Whether some code with that status was optimised with a profile. */
static inline bool pgo_status_shows_profile(enum pgo_status status)
{
	return status == PGO_STATUS_PROFILED || status == PGO_STATUS_COLD ||
	       status == PGO_STATUS_STALE;
}

/* Accepts NULL. */
static inline bool pgo_function_is_suspect(const struct pgo_function *function)
{
	return function && function->count_quality == PGO_QUALITY_SUSPECT;
}

/* A call's weight is the count of its blocks, as the compiler saw them before code generation. */
static inline bool pgo_call_is_suspect(const struct pgo_inventory *inventory,
				       const struct pgo_call *call)
{
	return pgo_function_is_suspect(pgo_inventory_function(inventory, call->caller_function));
}

static inline bool pgo_status_is_lacking(enum pgo_status status)
{
	return status == PGO_STATUS_STALE || status == PGO_STATUS_UNPROFILED ||
	       status == PGO_STATUS_INSTRUMENTED;
}

/* The sum of a coverage's `functions` or `bytes`. */
uint64_t pgo_coverage_sum(const uint64_t parts[PGO_PROFILE_COUNT]);

/* The share of the code that has a profile. The bounds differ by the code that may have one. */
struct pgo_share {
	double least, most; /* NaN if there is no code */
};

struct pgo_share pgo_profiled_share(const struct pgo_coverage *coverage, uint64_t unmapped_bytes);

/* A weight over all that was accepted or discarded; NaN if either is not known. */
double pgo_weight_share(const struct pgo_totals *totals, struct pgo_count weight);

#endif
