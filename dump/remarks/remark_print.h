/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints what the inliners did. */
#ifndef PGOMETA_REMARKS_REMARK_PRINT_H
#define PGOMETA_REMARKS_REMARK_PRINT_H

#include "output/doc.h"
#include "remarks/remark_history.h"
#include "remarks/remark_misses.h"
#include "remarks/remark_totals.h"

void remark_print_totals(struct doc *doc, const struct remark_log *log,
			 const remark_totals *totals);
/* At most `limit` rows. `with_binary`: remark_presence_filter has been applied. */
void remark_print_misses(struct doc *doc, const struct remark_log *log,
			 const struct remark_misses *misses, bool with_binary, size_t limit);
void remark_print_history(struct doc *doc, const struct remark_log *log,
			  const remark_history *history, const char *subject);

/* Why the inliner decided as it did, in words; or NULL. */
const char *remark_reason(const struct remark_log *log, const struct remark *remark);

#endif
