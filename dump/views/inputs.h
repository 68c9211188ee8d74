/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The objects and archive members that took part in the link. */
#ifndef PGOMETA_VIEWS_INPUTS_H
#define PGOMETA_VIEWS_INPUTS_H

#include "binary/binary.h"
#include "output/doc.h"

void print_inputs(struct doc *doc, const struct subject *subject);
/* Only those that are stale, unprofiled or instrumented, and at most `limit` of them. */
void print_lacking_inputs(struct doc *doc, const struct subject *subject, size_t limit);

#endif
