/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The symbols of .symtab, or of .dynsym in a stripped file. */
#ifndef PGOMETA_ELF_SYMBOLS_H
#define PGOMETA_ELF_SYMBOLS_H

#include "elf/object.h"

struct pgo_symbol {
	const char *name; /* never NULL */
	uint64_t value;	  /* a Thumb function's is made even */
	uint64_t size;
	uint32_t section;    /* 0 if undefined, absolute or common */
	uint32_t file;	     /* for a local, the STT_FILE symbol before it; else 0 */
	uint32_t next_alias; /* after pgo_symbols_index: the next name for its code, or 0 */
	uint8_t type, binding;
	bool defined;
};

/* Fills obj->symbols, by ELF index. Later calls cost nothing. */
bool pgo_symbols_load(struct pgo_object *obj, struct pgo_error *err);
typedef PGO_VEC(struct pgo_symbol) pgo_symbol_list;

/*
 * Without loading the table, fills *ret with the section's symbols from the last function or
 * variable at or before `address` to the first after it. They have no `file` and no aliases.
 */
bool pgo_symbols_read_near(const struct pgo_object *obj, uint32_t section, uint64_t address,
			   pgo_symbol_list *ret, struct pgo_error *err);

/* Loads the symbols and prepares pgo_symbol_at. Later calls cost nothing. */
bool pgo_symbols_index(struct pgo_object *obj, struct pgo_error *err);

/*
 * The symbol for the code that starts there, or PGO_NO_INDEX. As in LLVM's tools it is the first
 * STT_FUNC; an indirect function or a split-off part comes after those. `section` matters only in
 * a relocatable object.
 */
uint32_t pgo_symbol_at(const struct pgo_object *obj, uint32_t section, uint64_t address);

#endif
