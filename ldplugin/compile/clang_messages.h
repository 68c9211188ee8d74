/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads what our flags make clang print, and keeps it from the user. */
#ifndef PGOMETA_COMPILE_CLANG_MESSAGES_H
#define PGOMETA_COMPILE_CLANG_MESSAGES_H

#include "base/names.h"
#include "compile/driver_command.h"

/* The warnings by which clang tells how a front-end profile fitted. */
enum clang_warning {
	CLANG_MISMATCHED, /* some functions have changed */
	CLANG_MISSING,	  /* some are not in the profile */
	CLANG_UNPROFILED, /* none of the source file's own are; this replaces the other two */
	CLANG_WARNING_COUNT
};

/* A function that met an IR-level profile, or that was inlined. */
struct clang_function {
	const char *source; /* as clang names it, which ccache may have made relative */
	const char *name;
	uint64_t hash; /* of its control flow; 0 if it was inlined */
};

/* Zeroed, it hides nothing. */
struct clang_messages {
	bool reads_trace, reads_inliner, lists_headers, seeks_pragmas;
	bool shows_headers;    /* the user has asked for that list too */
	const char *directory; /* in which clang works; or NULL */
	/* The user traces the functions that have this in their names; or NULL. */
	const char *users_trace;
	bool hides[CLANG_WARNING_COUNT];

	PGO_VEC(struct clang_function) functions;
	bool warned[CLANG_WARNING_COUNT];
	struct pgo_names headers; /* and the sources */
	bool lacks_headers;	  /* some that are not the compiler's own may be unlisted */
	bool may_be_silenced;	  /* a header may have turned the warnings off */
	bool failed;		  /* for lack of memory, so some functions are missing */

	const char *source;	  /* that of the latest line */
	bool in_inliner_list;	  /* between its first line and its last */
	bool in_hidden_warning;	  /* which may go on in the next line */
	unsigned hidden_warnings; /* since clang last said how many it generated */
	struct pgo_arena arena;
};

/* Adds the flags that list the headers. Call it first. */
void clang_messages_request_headers(struct clang_messages *messages,
				    const struct driver_command *command, bool seeks_pragmas,
				    word_list *flags);
/*
 * Adds the flags that turn on those warnings that the user has off, and hides them. False if the
 * command leaves no way to see the warnings, or if memory ran out.
 */
bool clang_messages_request_warnings(struct clang_messages *messages,
				     const struct driver_command *command, word_list *flags);
/* A relay_filter. */
size_t clang_messages_filter(void *messages, const char *text, size_t size, struct pgo_out *out);
void clang_messages_deinit(struct clang_messages *messages);

#endif
