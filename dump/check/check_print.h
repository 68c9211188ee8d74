/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The result of "check", and its manual of tags. */
#ifndef PGOMETA_CHECK_CHECK_PRINT_H
#define PGOMETA_CHECK_CHECK_PRINT_H

#include "check/check.h"
#include "output/doc.h"

/* Which notes text shows. Unless it shows all, a clean pass is silent. */
enum check_notes {
	NOTES_NONE,
	NOTES_NOTABLE,
	NOTES_ALL
};

/* As text, JSON, JUnit XML or SARIF. */
void check_print(struct doc *doc, const struct check_report *report, enum check_notes notes);

/* With its cause and cure, unless text is to be `brief`. */
void check_print_tag(struct doc *doc, const struct pgo_tag_info *tag, bool brief);

#endif
