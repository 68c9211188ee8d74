/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a link command does, as far as the launcher must know. */
#ifndef PGOMETA_LAUNCHER_COMMAND_H
#define PGOMETA_LAUNCHER_COMMAND_H

#include "launcher/tool.h"
#include "launcher/words.h"

#define PROGRAM "pgometa-link"

/* A word for us among a linker's arguments, when a compiler runs us as its linker. */
#define OWN_PREFIX "--pgometa-"
#define OWN_LINKER "linker="

struct argument {
	const char *text; /* NULL if it is left out of the command that we run */
	bool for_linker;  /* the linker gets it as it is; a driver needs -Xlinker before it */
};

struct link_command {
	/* As given. Those before `tool_index` are a wrapper's. */
	const char *const *words;
	size_t word_count, tool_index;
	enum tool tool;
	bool bare; /* a linker, not a compiler driver */

	/* What follows the tool, with response files and -Wl lists opened. */
	PGO_VEC(struct argument) arguments;
	bool has_response_file;
	bool edited; /* some argument is left out */

	bool links;
	bool partial;	/* with -r */
	bool compiles;	/* too, so some of the inputs last only while the linker runs */
	bool wrapped;	/* by GCC's -wrapper */
	bool delegated; /* the driver will run pgometa-link to link */
	const char *output;
	word_list inputs; /* files and -lNAME, and some values of options that we do not know */
	word_list own_options; /* without OWN_PREFIX */

	const char *user_map; /* the value of -Map, or NULL */
	bool prints_map, prints_cross_references;

	bool llvm_lto;		/* LLVM may generate objects inside the linker */
	bool keeps_lto_objects; /* the user has already asked for that */
	const char *lto_path;	/* where, if the user said */
	size_t llvm_plugin;	/* the index of the argument that names LLVMgold, plus 1 */

	struct pgo_arena arena;
};

/*
 * Borrows `words`, of which there is at least one. `known_to_link` says that the program is a
 * driver or a linker, whatever its name. Free the result after a failure too.
 */
bool command_parse(const char *const *words, size_t count, bool known_to_link,
		   struct link_command *ret, struct pgo_error *err);
void command_free(struct link_command *command);

#endif
