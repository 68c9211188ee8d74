/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reshapes a sample profile to follow the inlining in a binary. */
#ifndef PGOMETA_SAMPLES_SAMPLE_FIT_H
#define PGOMETA_SAMPLES_SAMPLE_FIT_H

#include "samples/sample_keys.h"

/*
 * A settled copy of the profile's tree in which, as in the compiler, each context whose call is
 * not inlined has been promoted. Every node has a record, and calls have base discriminators. The
 * calls that led to other contexts are among the lines and targets.
 */
struct sample_tree sample_tree_fit(const struct sample_keys *keys);

#endif
