/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Section headers and contents. */
#ifndef PGOMETA_RENDER_SECTIONS_H
#define PGOMETA_RENDER_SECTIONS_H

#include "model/subject.h"
#include "render/doc.h"

/* The sections that -j named; without any, those that hold PGO data. */
struct section_names {
	const char *const *items;
	size_t count;
};

bool section_is_named(const struct pgo_section *section, struct section_names names);

void print_section_headers(struct doc *doc, const struct subject *subject,
			   struct section_names names);
/* In text, exactly as objdump -s. False if a section lies outside the file. */
bool print_section_contents(struct doc *doc, const struct subject *subject,
			    struct section_names names, struct pgo_error *err);

#endif
