/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The report's short answer, as text or JSON. */
#ifndef PGOMETA_REPORT_ASSESSMENT_PRINT_H
#define PGOMETA_REPORT_ASSESSMENT_PRINT_H

#include "output/doc.h"
#include "report/assessment.h"

/* What goes between doc_begin and doc_end. `page` is the file that was written, or NULL. */
void assessment_print(struct doc *doc, const struct report_data *report,
		      const struct assessment *assessment, const char *page);

#endif
