/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file opened with all that ties its code to its source: block map, DWARF and disassembler. */
#ifndef PGOMETA_BINARY_DEBUGGABLE_H
#define PGOMETA_BINARY_DEBUGGABLE_H

#include "binary/binary.h"
#include "binary/debug_info.h"
#include "binary/instruction.h"

struct debuggable {
	struct binary binary; /* with every function selected */
	struct debug_info *debug;
	struct source_map *map;
	struct decoder *decoder; /* NULL if there is none for the machine */
};

/* Only the debug information is required. Close *ret after a failure too. */
bool debuggable_open(struct debuggable *ret, const char *path, string_list directories,
		     struct pgo_error *err);
/* The same, but `debug` and `map` are NULL if the file has no debug information. */
bool debuggable_open_any(struct debuggable *ret, const char *path, string_list directories,
			 struct pgo_error *err);
/* Damage shows only as the parts are read, so ask after the last use. */
bool debuggable_check_intact(const struct debuggable *file, struct pgo_error *err);
void debuggable_close(struct debuggable *file);

#endif
