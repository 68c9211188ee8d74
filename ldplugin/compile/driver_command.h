/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a compiler driver's command line asks for. The command itself is always run as it was given,
 * with our flags added, so an option that is not known here still reaches the compiler.
 */
#ifndef PGOMETA_COMPILE_DRIVER_COMMAND_H
#define PGOMETA_COMPILE_DRIVER_COMMAND_H

#include "launcher/words.h"

enum driver_action {
	DRIVER_NO_OBJECT, /* it preprocesses, writes assembly, or answers a question */
	DRIVER_COMPILE,
	DRIVER_LINK /* after compiling its sources, if it has any */
};

/* In C, C++ or Objective-C. Assembly, IR and headers are other inputs. */
struct driver_source {
	const char *path;
	const char *language; /* from -x, or "none" */
};

struct driver_command {
	enum driver_action action;
	PGO_VEC(struct driver_source) sources;
	word_list other_inputs;
	const char *output;	       /* or NULL */
	const char *working_directory; /* or NULL */
	/* Where among the arguments our flags go: last, so that they prevail, but before a "--". */
	size_t flags_at;

	/* All but the action, inputs and outputs: to compile again without side effects. */
	word_list options;
	word_list target_options; /* those that bear on which of our flags work */

	const char *optimisation;
	const char *profile;	    /* as given, so maybe a directory; or NULL */
	const char *sample_profile; /* or NULL */
	bool instruments, instruments_context;
	bool emits_llvm, refuses_map, lists_headers, saves_diagnostics, saves_temporaries;
	bool omits_system_headers; /* from a dependency file */

	struct pgo_arena arena;
};

/* `arguments` end with NULL, and are borrowed. Release the result after a failure too. */
bool driver_command_init(struct driver_command *command, const char *const *arguments,
			 struct pgo_error *err);
void driver_command_deinit(struct driver_command *command);

/* Says that the compiler starts in that directory, which is borrowed. False if memory ran out. */
bool driver_command_run_in(struct driver_command *command, const char *directory);

/* The text after `prefix` in the last option that starts with it, or NULL. */
const char *driver_command_value(const struct driver_command *command, const char *prefix);
/* Where the compiler finds a file of that name. NULL if memory ran out. */
const char *driver_command_path(const struct driver_command *command, struct pgo_arena *arena,
				const char *name);
/* Whether it is one of the test programs by which Autoconf, CMake and Meson examine a system. */
bool driver_command_is_configure_test(const struct driver_command *command);

#endif
