/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads a binary and its traces, and scores the one against the others. Prints nothing. */
#ifndef PGOMETA_ACCURACY_ACCURACY_INPUTS_H
#define PGOMETA_ACCURACY_ACCURACY_INPUTS_H

#include "accuracy/accuracy.h"
#include "binary/debug_info.h"
#include "support/text.h"

struct accuracy_request {
	const char *binary;
	const char *const *traces; /* if there are none, the binary's post-link counts serve */
	size_t trace_count;
	string_list functions; /* globs; if there are none, all */
	string_list debug_directories;
	bool without_source;
	bool trace_optional; /* with nothing to score against, load the profile alone */
};

/* Its members point to each other, so it must not move. */
struct accuracy_inputs {
	struct pgo_object *obj;
	struct debug_info *debug_info; /* or NULL */
	struct cfg cfg;
	struct observed_counts observed;
	bool *selected;		  /* NULL if all functions are */
	struct accuracy accuracy; /* zeroed if there was nothing to score against */
};

/* The message names the file. Free *ret after a failure too. */
bool accuracy_inputs_load(const struct accuracy_request *request, struct accuracy_inputs *ret,
			  struct pgo_error *err);
void accuracy_inputs_deinit(struct accuracy_inputs *inputs);

/* Reads the traces into an empty truth. The message names the file. */
bool observed_counts_read(struct observed_counts *observed, const struct cfg *cfg,
			  const char *binary, const char *const *traces, size_t trace_count,
			  struct pgo_error *err);

#endif
