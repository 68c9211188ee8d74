/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What two builds are compared by: all that is in a stored accuracy report, or can be had from a
 * binary. It holds names and source positions, never addresses or block IDs, which do not last.
 */
#ifndef PGOMETA_ACCURACY_SCORECARD_H
#define PGOMETA_ACCURACY_SCORECARD_H

#include <pgometa/inventory.h>

#include "accuracy/metrics.h"
#include "base/arena.h"
#include "binary/source_map.h"
#include "output/weights.h"

/* A function's, by its hottest block and LLVM's two thresholds. */
enum card_heat {
	CARD_COLD,
	CARD_WARM,
	CARD_HOT,
	CARD_HEAT_COUNT
};

extern const char *const scorecard_heat_names[CARD_HEAT_COUNT];

/* Here and below, a number that is not known is NaN. */
struct card_function {
	const char *name;
	const char *file; /* or NULL */
	uint64_t entry_count, max_count;
	enum card_heat heat;
	enum pgo_count_quality count_quality;
	enum pgo_profile profile;
	/* Both are false if that is not known, as for a stored report. */
	bool entered_directly; /* direct calls explain most of its entry count */
	bool no_direct_call_runs;
	double actual, loss, local_overlap, branch_executions, misplaced; /* see function_score */
};

/* Without a profile, a function has neither: these give an unknown count and NULL. */
struct pgo_count scorecard_max_count(const struct card_function *function);
const char *scorecard_heat_name(const struct card_function *function);

enum branch_key {
	BY_STACK,    /* the whole inline stack */
	BY_POSITION, /* the innermost frame alone */
	BRANCH_KEY_COUNT
};

struct card_branch {
	const char *function;
	const char *position; /* for people; NULL if it is not known, and then there are no keys */
	/* Hashes. Lines count from the start of their function, so edits elsewhere change none. */
	uint64_t keys[BRANCH_KEY_COUNT];
	double executions, misplaced;
};

struct scorecard {
	const char *path;
	const char *version, *build_id; /* of pgodump and of the binary; NULL if unknown */
	bool scored;			/* against a trace; if not, only the profile is known */
	double metrics[METRIC_COUNT];
	double noise_floor; /* of block overlap */
	double actual, branch_executions;
	/* Of its training. A stored report keeps only what the comparison needs. */
	struct pgo_totals totals;
	struct weights weights;
	PGO_VEC(struct card_function) functions;
	PGO_VEC(struct card_branch) branches;
	struct pgo_arena arena;
};

/* An empty card on which every number is unknown. It borrows `path`. */
void scorecard_init(struct scorecard *card, const char *path);
void scorecard_deinit(struct scorecard *card);

/* These copy the text that they are given. NULL stays NULL. */
const char *scorecard_text(struct scorecard *card, const char *text);
void scorecard_add_function(struct scorecard *card, struct card_function function);
void scorecard_add_branch(struct scorecard *card, const char *function, const source_stack *stack,
			  double executions, double misplaced);

#endif
