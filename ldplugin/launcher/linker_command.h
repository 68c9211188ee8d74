/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A linker's own command line, as the driver resolved it. Only the few options that bear on how
 * the link can be observed are looked for; all other words pass through unread.
 */
#ifndef PGOMETA_LAUNCHER_LINKER_COMMAND_H
#define PGOMETA_LAUNCHER_LINKER_COMMAND_H

#include "launcher/words.h"
#include "preload/linker_name.h"

/* A word for us among a linker's arguments, when a compiler runs us as its linker. */
#define OWN_PREFIX "--pgometa-"
#define OWN_LINKER "linker="

struct linker_command {
	const char *path; /* of the program */
	enum linker_family family;
	const char *const *given; /* the command as it came; it ends with NULL */

	/* With response files opened, and without our own options and our own plugin. */
	word_list arguments;
	bool has_response_file;
	bool edited; /* some word was left out */
	word_list own_options;

	/* The index of the word that ends with the LTO plugin's path, if that is not NULL. */
	const char *lto_plugin;
	size_t lto_plugin_index;

	struct pgo_arena arena;
};

/* Borrows the strings. Release the result after a failure too. */
bool linker_command_read(const char *path, enum linker_family family, const char *const *given,
			 struct linker_command *ret, struct pgo_error *err);
void linker_command_deinit(struct linker_command *command);

/* Whether it has "-NAME" or "--NAME" for any of the names, which are parted by spaces. */
bool linker_command_has(const struct linker_command *command, const char *names);
/* Whether it has the option `on`, and not `off` after that. */
bool linker_command_is_set(const struct linker_command *command, const char *on, const char *off);
/* The first linker script that an option names, or NULL. */
const char *linker_command_script(const struct linker_command *command);
/* Whether it names a pipe, whose text a second run would not get. */
bool linker_command_reads_pipe(const struct linker_command *command);
/* Whether some option contains the text. */
bool linker_command_mentions(const struct linker_command *command, const char *text);

struct linker_changes {
	word_list first, last;	/* to come before and after the user's arguments */
	const char *lto_plugin; /* to replace the user's; or NULL */
};

/*
 * Appends the words to run, and a NULL. If they need a new response file, *response_file is its
 * descriptor, for the caller to close; otherwise it is -1.
 */
bool linker_command_write(struct linker_command *command, const struct linker_changes *changes,
			  word_list *ret, int *response_file, struct pgo_error *err);

#endif
