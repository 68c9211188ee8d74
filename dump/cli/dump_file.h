/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the parts of a plain dump share: its settings, and the lines that name a file. */
#ifndef PGOMETA_CLI_DUMP_FILE_H
#define PGOMETA_CLI_DUMP_FILE_H

#include "binary/binary.h"
#include "cli/command.h"

struct dump_settings {
	bool summary, sections, functions, all, contents;
	bool blocks, inputs, call_graph, probes;
	bool line_numbers, source, hide_bytes;
	int encoding;
	string_list symbols; /* one for each -d: its argument, or "" */
	string_list disassembler_options, debug_directories, traces;
	string_list section_names, patterns;
	const char *address, *profile;
	struct pgo_count top;

	/* Worked out from the above. */
	bool overview; /* no view was asked for */
	bool code;
	struct selection selection;
};

/* The line that names a file, and the first members of its JSON object. */
void dump_file_header(struct doc *doc, const char *path, const char *member, const char *format);
/* Reports an error in a file, or in a member if that is not NULL. */
void dump_error(const char *path, const char *member, const char *message);
void dump_warning(const struct binary *binary, const char *message);

#endif
