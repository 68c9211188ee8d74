/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes a file's debug sections readable. libdw does not undo zstd. It leaves relocation to
 * libdwfl, which fails on those sections too, does not know CREL, and may fetch files from the
 * network.
 */
#ifndef PGOMETA_BINARY_DWARF_SECTIONS_H
#define PGOMETA_BINARY_DWARF_SECTIONS_H

#include <libelf.h>

#include "binary/line_table.h"
#include "elf/object.h"

struct dwarf_sections {
	bool skip_lines; /* the caller sets it if it will read no line table */
	struct line_sections for_lines;
	/* Addresses outside these are what a linker leaves of code that it discarded. */
	uint64_t code_start, code_end;
	uint64_t size; /* of all that are read, decompressed */
	struct pgo_arena relocated;
};

bool dwarf_sections_present(const struct pgo_object *obj);

/*
 * Replaces the contents that `elf`, a second handle for the file of `obj`, gives for those
 * sections, and sets the map's section addresses. `obj` and the arena in *ret, otherwise zeroed,
 * must outlive `elf`.
 */
bool dwarf_sections_prepare(struct pgo_object *obj, Elf *elf, struct dwarf_sections *ret,
			    struct source_map *map, struct pgo_error *err);

#endif
