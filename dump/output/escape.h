/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Escapers for the formats that only pgodump writes; base/escape.h has terminals and JSON. */
#ifndef PGOMETA_OUTPUT_ESCAPE_H
#define PGOMETA_OUTPUT_ESCAPE_H

#include "base/escape.h"

/* A whole field, quoted if need be. One that a spreadsheet would run as a formula gains a leading
 * "'". */
void escape_csv(struct pgo_out *out, const char *text);
/* Content or an attribute's value, in XML or HTML. */
void escape_xml(struct pgo_out *out, const char *text);
/* The inside of a quoted label. */
void escape_dot(struct pgo_out *out, const char *text);
/* Running text or a table's cell. */
void escape_markdown(struct pgo_out *out, const char *text);

#endif
