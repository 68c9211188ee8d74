/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report of `pgodump diff`. */
#ifndef PGOMETA_RENDER_BUILD_DIFF_REPORT_H
#define PGOMETA_RENDER_BUILD_DIFF_REPORT_H

#include "analysis/build_diff.h"
#include "render/doc.h"

/* What goes between doc_begin and doc_end. People see the first `top` rows of each list. */
void print_build_diff(struct doc *doc, const struct build_diff *diff, size_t top);

#endif
