/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inputs' copies of functions, indexed to find those that fit a function of the output. */
#ifndef PGOMETA_MERGE_CANDIDATES_H
#define PGOMETA_MERGE_CANDIDATES_H

#include "merge/resolve_symbols.h"

struct merge_candidate {
	uint64_t key, fingerprint;
	/* Where the GNU linkers put it by default: rank and input; section and offset. */
	uint64_t order[2];
	uint32_t input, copy;
};

typedef PGO_VEC(struct merge_candidate) merge_candidate_list;

/* Those of one key and fingerprint, in their order. */
struct merge_span {
	const struct merge_candidate *first;
	size_t count;
};

enum merge_key_kind {
	MERGE_BY_NAME,	      /* those that keep their name */
	MERGE_BY_FINGERPRINT, /* all, under their fingerprint */
	MERGE_BY_PLACE,	      /* all, under merge_place_key */
	MERGE_KEY_KINDS
};

/* Keys are hashes, so their top bits deal the candidates evenly into buckets. */
struct merge_index {
	merge_candidate_list list; /* sorted by merge_compare_keys */
	uint32_t *starts;	   /* of each bucket in the list, and then the end */
	size_t bucket_count;
	bool built;
};

/* Set the first two and zero the rest. Each index is built when it is first used. */
struct merge_candidates {
	const struct merge_output *output;
	const struct merge_resolution *resolution;
	struct merge_index indexes[MERGE_KEY_KINDS];
	bool failed; /* for lack of memory */
};

uint64_t merge_place_key(uint32_t input, uint64_t section_hash, uint64_t offset);

/* Builds an index now, so that several threads may then search it. */
void merge_candidates_build(struct merge_candidates *candidates, enum merge_key_kind kind);

struct merge_span merge_candidates_find(struct merge_candidates *candidates,
					enum merge_key_kind kind, uint64_t key,
					uint64_t fingerprint);
/* Those that a symbol of the output can stand for; with any record, if `fingerprint` is NULL. */
struct merge_span merge_candidates_named(struct merge_candidates *candidates,
					 const struct pgo_symbol *symbol,
					 const uint64_t *fingerprint);
void merge_candidates_deinit(struct merge_candidates *candidates);

int merge_compare_order(const void *left, const void *right);
/* By key, then fingerprint, then order. */
int merge_compare_keys(const void *left, const void *right);
/* Looks in a list that is sorted so. `fingerprint` may be NULL. */
struct merge_span merge_span_of(const merge_candidate_list *list, uint64_t key,
				const uint64_t *fingerprint);

/*
 * Narrows each function's span to one candidate where only that one agrees with the order of the
 * code around it. False if memory ran out.
 */
bool merge_narrow_by_order(const struct merge_output *output, struct merge_span *spans);

#endif
