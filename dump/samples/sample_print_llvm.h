/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a sample profile in LLVM's text format, in the order that llvm-profdata uses. */
#ifndef PGOMETA_SAMPLES_SAMPLE_PRINT_LLVM_H
#define PGOMETA_SAMPLES_SAMPLE_PRINT_LLVM_H

#include "output/doc.h"
#include "samples/sample_profile.h"

/* `selected` is indexed by name, and picks the top-level records by their own function. */
void sample_print_llvm(struct doc *doc, const struct sample_profile *profile, const bool *selected);

#endif
