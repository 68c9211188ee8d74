/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which counts of a sample profile are hot and which are cold. */
#ifndef PGOMETA_SAMPLES_SAMPLE_SUMMARY_H
#define PGOMETA_SAMPLES_SAMPLE_SUMMARY_H

#include "samples/sample_profile.h"

/* The summary that LLVM computes from the records. */
struct sample_summary sample_summary_compute(const struct sample_profile *profile);
/* The one that the compiler uses: the stored one, if there is one. */
struct sample_summary sample_summary_in_force(const struct sample_profile *profile);
bool sample_summary_equal(const struct sample_summary *a, const struct sample_summary *b);

#endif
