/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The "inline_stack" member of a row in JSON. */
#ifndef PGOMETA_RENDER_INLINE_STACK_H
#define PGOMETA_RENDER_INLINE_STACK_H

#include "model/source.h"
#include "render/doc.h"

void print_inline_stack(struct doc *doc, const source_stack *stack);

#endif
