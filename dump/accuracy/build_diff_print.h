/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of `pgodump diff`. */
#ifndef PGOMETA_ACCURACY_BUILD_DIFF_PRINT_H
#define PGOMETA_ACCURACY_BUILD_DIFF_PRINT_H

#include "accuracy/build_diff.h"
#include "output/doc.h"

/* What goes between doc_begin and doc_end. Each list has its first `top` rows. */
void build_diff_print(struct doc *doc, const struct build_diff *diff, size_t top);

#endif
