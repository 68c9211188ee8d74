/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder is the command line, and the only one that touches the standard streams and the exit
 * status. Each cmd_NAME.c defines a struct command, as declared here. Start with main.c, which
 * finds the command, parses its options and runs it.
 */
#ifndef PGOMETA_CLI_COMMAND_H
#define PGOMETA_CLI_COMMAND_H

#include <pgometa/error.h>

#include "base/vec.h"
#include "output/doc.h"
#include "support/text.h"

/* A command's exit status. A plain dump follows objdump instead. */
enum {
	EXIT_PASS = 0,
	EXIT_FINDINGS = 1,
	EXIT_TROUBLE = 2
};

/* Each kind names the type of the member that receives the value. */
enum option_kind {
	OPTION_FLAG,	    /* bool */
	OPTION_TEXT,	    /* const char *; the last one given wins */
	OPTION_LIST,	    /* string_list; may be repeated */
	OPTION_DIRECTORIES, /* likewise; each must be a directory */
	OPTION_NUMBER,	    /* struct pgo_count, known if given; decimal, or hex after 0x */
	OPTION_REAL,	    /* struct real_option; finite, and "5%" is 0.05 */
	OPTION_CHOICE	    /* int: the index of the value in `argument`, such as "a|b|c", plus 1 */
};

struct real_option {
	double value;
	bool given;
};

struct cli_option {
	const char *name;
	char letter; /* or 0 */
	enum option_kind kind;
	size_t offset; /* in the command's settings */
	/* The value's name in the help. In brackets, the value is optional and defaults to "". */
	const char *argument;
	const char *help;
};

#define DEBUG_DIR_OPTION(offset)                                           \
	{                                                                  \
		"debug-dir", 0,	    OPTION_DIRECTORIES,                    \
		offset,	     "DIR", "look for separate debug files in DIR" \
	}

#define PROFILE_OPTION(offset)            \
	{ "profile", 0,	     OPTION_TEXT, \
	  offset,    "FILE", "weigh code without unit records against this .profdata file" }

#define DEFAULT_TOP 10

/*
 * In every command and format, --top=N keeps the first N rows of each ranked list, and 0 keeps all.
 * This gives that number, or `otherwise` without the option.
 */
static inline size_t rows_to_show(struct pgo_count top, size_t otherwise)
{
	if (!top.known)
		return otherwise;
	return top.value ? (size_t)top.value : SIZE_MAX;
}

/* The `otherwise` of a list that programs get whole. */
static inline size_t rows_for_people(const struct doc *doc)
{
	return doc_is_for_people(doc) ? DEFAULT_TOP : SIZE_MAX;
}

struct cli {
	const struct command *command;
	struct doc doc; /* on standard output, set up from the common options */
	char **operands;
	size_t operand_count;
};

#define FORMAT_BIT(format) (1U << (format))
#define TABLE_FORMATS (FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_JSON) | FORMAT_BIT(FORMAT_CSV))

struct command {
	const char *name;     /* NULL for the plain dump */
	const char *operands; /* as the usage line shows them */
	const char *purpose;  /* one line, in lower case */
	size_t min_operands;
	size_t max_operands; /* 0: no limit */
	bool runs_program;   /* options end at the first operand, and "@" means nothing there */
	unsigned formats;
	/* Ends with a zeroed entry. --format, --color, -C, -w, --help and --version are added. */
	const struct cli_option *options;
	size_t settings_size; /* they start zeroed */
	int (*run)(struct cli *cli, const void *settings);
};

/* Whether both are one regular file, so that writing the one would destroy the other. */
bool command_is_same_file(const char *path, const char *other);
bool command_is_among_files(const char *path, const char *const *others, size_t count);

#endif
