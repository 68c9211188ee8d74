/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes a file's debug sections readable: libdw neither relocates them nor undoes zstd. */
#ifndef PGOMETA_INPUT_DWARF_SECTIONS_H
#define PGOMETA_INPUT_DWARF_SECTIONS_H

#include <libelf.h>

#include "input/dwarf_lines.h"

struct dwarf_sections {
	struct line_sections for_lines;
	bool has_units;
	/* Addresses outside these are what a linker leaves of code that it discarded. */
	uint64_t code_start, code_end;
	PGO_VEC(void *) buffers;
};

/*
 * Replaces the contents that `elf` gives for those sections, and sets the map's section addresses
 * and encoding. Free *ret after `elf` is closed, whatever the result.
 */
bool dwarf_sections_prepare(Elf *elf, struct dwarf_sections *ret, struct source_map *map,
			    struct pgo_error *err);
void dwarf_sections_free(struct dwarf_sections *sections);

#endif
