/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the name, the producer and the size of each compile unit, and as little else as it can. */
#ifndef PGOMETA_BINARY_DWARF_UNITS_H
#define PGOMETA_BINARY_DWARF_UNITS_H

#include "base/names.h"
#include "elf/object.h"

/* dwz moves the strings that several files share into a supplementary file. */
struct unit_string {
	const char *text; /* NULL if there is none, or until the supplement is supplied */
	struct pgo_count supplement_offset;
};

struct dwarf_unit {
	struct unit_string name, producer;
	uint64_t code_bytes; /* with the code that GCC's LTO made of its functions */
	bool is_assembly;
	bool is_split; /* its name and producer are in a .dwo file, and `name` is that file's */
};

/* Zeroed, it is empty. The strings belong to the set that was given to the functions below. */
struct dwarf_units {
	PGO_VEC(struct dwarf_unit) list;
	uint64_t shared_bytes;	    /* from LTO, of functions whose origin dwz has moved */
	uint64_t undescribed_bytes; /* of the program's functions that no unit accounts for */
	/* What .gnu_debugaltlink says, until the supplement is supplied; else NULL. */
	const char *supplement_path, *supplement_id;
};

/* Adds the units of `obj`, which must have debug information. */
bool dwarf_units_read(struct dwarf_units *units, struct pgo_object *obj, struct pgo_names *strings,
		      struct pgo_error *err);
/* `debug_str` is that section of the supplementary file. */
bool dwarf_units_supply(struct dwarf_units *units, struct pgo_bytes debug_str,
			struct pgo_names *strings, struct pgo_error *err);
void dwarf_units_deinit(struct dwarf_units *units);

/* Whether the producer is the back end of GCC's LTO, which compiles no source file. */
bool dwarf_units_is_lto_producer(const char *producer);

#endif
