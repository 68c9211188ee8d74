/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Section headers and contents. */
#ifndef PGOMETA_VIEWS_SECTIONS_H
#define PGOMETA_VIEWS_SECTIONS_H

#include "binary/binary.h"
#include "output/doc.h"
#include "support/text.h"

/* Below, `names` are the sections that -j named; without any, those that hold PGO data. */
bool sections_include(const struct pgo_section *section, string_list names);

void sections_print_headers(struct doc *doc, const struct binary *binary, string_list names);
/* In text, exactly as objdump -s. False if a section lies outside the file. */
bool sections_print_contents(struct doc *doc, const struct binary *binary, string_list names,
			     struct pgo_error *err);

#endif
