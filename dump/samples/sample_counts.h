/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Figures that a sample profile implies. Arrays are indexed by node, and are freed with free(). */
#ifndef PGOMETA_SAMPLES_SAMPLE_COUNTS_H
#define PGOMETA_SAMPLES_SAMPLE_COUNTS_H

#include "samples/sample_profile.h"

/* How often each context was entered: its head count, or for an inlinee, LLVM's estimate. */
uint64_t *sample_entry_counts(const struct sample_tree *tree);
/* LLVM's estimate from a record's first location. `entries` has those of its inlinees. */
uint64_t sample_entry_estimate(const struct sample_tree *tree, uint32_t node,
			       const uint64_t *entries);

/* The samples in the node's own function, without its inlinees'. */
uint64_t sample_self_count(const struct sample_tree *tree, uint32_t node);
/* The self counts of each node and all below it. The root's is the whole profile's. */
uint64_t *sample_inclusive_counts(const struct sample_tree *tree);

#endif
