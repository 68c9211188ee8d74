/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report as one HTML page that needs no other file. */
#ifndef PGOMETA_REPORT_PAGE_H
#define PGOMETA_REPORT_PAGE_H

#include "base/out.h"
#include "report/assessment.h"
#include "report/page_options.h"

void page_print(struct pgo_out *out, const struct report_data *report,
		const struct assessment *assessment, const struct page_options *options);

#endif
