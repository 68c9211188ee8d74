/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One run of the linker, with what it takes to learn its inputs. */
#ifndef PGOMETA_LAUNCHER_ATTEMPT_H
#define PGOMETA_LAUNCHER_ATTEMPT_H

#include "launcher/linker_command.h"
#include "launcher/outputs.h"
#include "merge/merge.h"

/* How much is added to the user's command. */
enum attempt_level {
	ATTEMPT_PLAIN,	  /* nothing */
	ATTEMPT_OBSERVED, /* our plugin, or --trace */
	ATTEMPT_FULL	  /* also the options that not every release of a linker can follow */
};

struct attempt_request {
	struct linker_command *command;
	const output_candidates *outputs;
	bool from_compiler_wrapper;
	bool places_orphans; /* our sections are added to the linker script */
};

struct attempt_result {
	int status;	     /* as waitpid gives it */
	struct merge *merge; /* the caller's to destroy; NULL if memory ran out */
	bool saw_inputs;
	/*
	 * If the failure may be our doing, nothing has been printed, and `next` is the level at
	 * which to try again.
	 */
	bool retry;
	enum attempt_level next;
	bool has_orphans; /* that is the reason: the linker complained of our sections */
};

/* False if the linker could not be run; ret->status is then set too. */
bool attempt_run(const struct attempt_request *request, enum attempt_level level,
		 struct attempt_result *ret, struct pgo_error *err);

#endif
