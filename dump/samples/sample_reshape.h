/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Operations that move a profile's records between contexts, as LLVM's do. Trees stay settled. */
#ifndef PGOMETA_SAMPLES_SAMPLE_RESHAPE_H
#define PGOMETA_SAMPLES_SAMPLE_RESHAPE_H

#include "samples/sample_profile.h"

/* What the profile becomes if the call that `node` stands for is not inlined. */
void sample_profile_promote(struct sample_profile *profile, uint32_t node);
/* Leaves one record for each function. */
void sample_profile_flatten(struct sample_profile *profile);
/* Cuts each context whose total is below `threshold` to its last `frames`; 0 deletes it. */
void sample_profile_cut_cold(struct sample_profile *profile, uint64_t threshold, uint32_t frames);

/* A copy of a context-sensitive profile's tree with each function's contexts merged. Free it. */
struct sample_tree sample_tree_by_function(const struct sample_profile *profile);

#endif
