/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names an address by the symbol before it, as objdump does. */
#ifndef PGOMETA_BINARY_SYMBOLIZER_H
#define PGOMETA_BINARY_SYMBOLIZER_H

#include "binary/binary.h"
#include "codec/meta.h"
#include "elf/symbols.h"

struct code_symbol {
	uint32_t section;
	uint32_t rank; /* of several names for one place, the lowest is shown */
	uint64_t address, size;
	const char *name;
};

struct symbolizer {
	struct binary *binary; /* learns of damaged symbols */
	struct pgo_object *obj;
	/* For its first searches, which are all that one function needs, only the symbols nearby.
	 */
	PGO_VEC(struct code_symbol) list;
	size_t searches;
	bool has_all;

	bool stripped;
	bool has_meta; /* and is stripped, so that .pgometa knows more names than the symbols */
	struct pgo_meta meta;
};

/* Not so a section's symbol, an assembler's label, or a mark of ARM's code and data. */
bool symbolizer_accepts(const struct pgo_symbol *symbol);

void symbolizer_init(struct symbolizer *symbolizer, struct binary *binary);
void symbolizer_deinit(struct symbolizer *symbolizer);

/*
 * The nearest symbol at or before `address`, else its section; no name if there is neither.
 * `section` may be 0 in a linked file.
 */
struct code_symbol symbolizer_find(struct symbolizer *symbolizer, uint32_t section,
				   uint64_t address);
/* The address of the section's first symbol after `address`, or UINT64_MAX. */
uint64_t symbolizer_next(struct symbolizer *symbolizer, uint32_t section, uint64_t address);

#endif
