/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which functions can be reached otherwise than by a direct call. False means lack of memory. */
#ifndef PGOMETA_ELF_TAKEN_ADDRESSES_H
#define PGOMETA_ELF_TAKEN_ADDRESSES_H

#include "base/map.h"
#include "elf/object.h"

#define SHT_LLVM_ADDRSIG 0x6fff4c03

struct pgo_taken_symbols {
	PGO_VEC(uint32_t) symbols;
	bool known; /* the object has a sound list, which "ld -r" and strip spoil */
};

/*
 * The symbols whose address an object's code or data depends on, by clang's list; virtual functions
 * are not among them. The symbols must be loaded. Deinitialise the vector after a failure too.
 */
bool pgo_taken_symbols_read(struct pgo_object *obj, struct pgo_taken_symbols *ret);

/*
 * `addresses` has the keys (address, 0). Sets to 1 the value of each that a linked file's data,
 * relocations or dynamic symbols hold.
 */
void pgo_taken_addresses_mark(const struct pgo_object *obj, struct pgo_map *addresses);

#endif
