/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints what the inliners did. */
#ifndef PGOMETA_RENDER_REMARKS_H
#define PGOMETA_RENDER_REMARKS_H

#include "analysis/remark_history.h"
#include "analysis/remark_misses.h"
#include "analysis/remark_totals.h"
#include "render/doc.h"

void print_remark_totals(struct doc *doc, const struct remark_log *log,
			 const remark_totals *totals);
/* At most `limit` rows. `with_binary`: remark_misses_keep_present has been applied. */
void print_remark_misses(struct doc *doc, const struct remark_log *log,
			 const struct remark_misses *misses, bool with_binary, size_t limit);
void print_remark_history(struct doc *doc, const struct remark_log *log,
			  const remark_history *history, const char *subject);

/* Why the inliner decided as it did, in words; or NULL. */
const char *remark_reason(const struct remark_log *log, const struct remark *remark);

#endif
