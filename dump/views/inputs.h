/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The objects and archive members that took part in the link. */
#ifndef PGOMETA_VIEWS_INPUTS_H
#define PGOMETA_VIEWS_INPUTS_H

#include "binary/binary.h"
#include "output/doc.h"

void inputs_print(struct doc *doc, const struct binary *binary);
/* Only those that are stale, unprofiled or instrumented, and at most `limit` of them. */
void inputs_print_lacking(struct doc *doc, const struct binary *binary, size_t limit);

#endif
