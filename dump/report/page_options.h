/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the command line chooses about the page. */
#ifndef PGOMETA_REPORT_PAGE_OPTIONS_H
#define PGOMETA_REPORT_PAGE_OPTIONS_H

#include "support/text.h"

struct page_options {
	string_list samples, remarks; /* to be named at the foot */
	size_t max_functions;	      /* in the table, shown or searchable */
	bool whole_names;
	/* The text of a source line, or NULL. If this is NULL, the page has only positions. */
	const char *(*read_line)(void *user, const char *path, uint32_t number);
	void *user;
};

#endif
