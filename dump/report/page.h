/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report as one HTML page that needs no other file. */
#ifndef PGOMETA_REPORT_PAGE_H
#define PGOMETA_REPORT_PAGE_H

#include "base/out.h"
#include "report/assessment.h"
#include "support/text.h"

struct page_options {
	string_list samples, remarks; /* to be named at the foot */
	size_t max_functions;	      /* in the table */
	bool whole_names;
	/* The text of a source line, or NULL. If this is NULL, the page has only positions. */
	const char *(*read_line)(void *user, const char *path, uint32_t number);
	void *user;
};

void page_print(struct pgo_out *out, const struct report_data *report,
		const struct assessment *assessment, const struct page_options *options);

#endif
