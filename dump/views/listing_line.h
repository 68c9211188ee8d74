/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One instruction of a listing, laid out as objdump does: address, bytes and text. */
#ifndef PGOMETA_VIEWS_LISTING_LINE_H
#define PGOMETA_VIEWS_LISTING_LINE_H

#include "views/code_writer.h"

/* The columns for addresses, in a section that ends at `end`. */
unsigned listing_address_width(uint64_t end, struct pgo_target target);

/* `color` is a terminal's escape sequence for the address, or NULL. */
void listing_print_line(struct code_writer *writer, const struct instruction *instruction,
			unsigned width, bool with_bytes, const char *color);

#define COLOR_RESET "\033[0m"

#endif
