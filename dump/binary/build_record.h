/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What compilers and other tools wrote into an ELF file about themselves, as they wrote it. */
#ifndef PGOMETA_BINARY_BUILD_RECORD_H
#define PGOMETA_BINARY_BUILD_RECORD_H

#include "binary/dwarf_units.h"
#include "support/text.h"

#define COMMENT_SECTION ".comment"
#define COMMAND_LINE_SECTION ".GCC.command.line"

/*
 * Zeroed, it is empty. The strings are interned in the set that was given to the functions below,
 * so equal strings have one address. Each is NULL if the file does not have it.
 */
struct build_record {
	string_list comments, command_lines;
	bool lines_may_miss_code; /* some of it may come from a source without a command line */
	struct dwarf_units units;
	bool has_dwarf;
	const char *debug_damage; /* why it could not be read */
	const char *bolt_section, *bolt_note;
	const char *go_version, *go_pgo, *go_cover;
};

/* Adds a file, or one more member of an archive. */
void build_record_add(struct build_record *record, struct pgo_object *obj,
		      struct pgo_names *strings);
/* Adds only `has_dwarf` and BOLT's part, and so decompresses nothing. */
void build_record_add_headers(struct build_record *record, const struct pgo_object *obj,
			      struct pgo_names *strings);
/* Gives it the .debug_str of the supplementary file that record->units names. */
void build_record_supply(struct build_record *record, struct pgo_bytes debug_str,
			 struct pgo_names *strings);
/* Does so if that file is on the disk. `path` is where the file that was added lies. */
void build_record_find_supplement(struct build_record *record, const char *path,
				  string_list directories, struct pgo_names *strings);
void build_record_deinit(struct build_record *record);

#endif
