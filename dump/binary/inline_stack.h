/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The "inline_stack" member of a row in JSON. */
#ifndef PGOMETA_BINARY_INLINE_STACK_H
#define PGOMETA_BINARY_INLINE_STACK_H

#include "binary/source_map.h"
#include "output/doc.h"

void inline_stack_print(struct doc *doc, const source_stack *stack);

#endif
