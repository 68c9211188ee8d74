/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Loads a binary's graphs and traces, and scores the one against the others. Prints nothing. */
#ifndef PGOMETA_ACCURACY_ACCURACY_INPUTS_H
#define PGOMETA_ACCURACY_ACCURACY_INPUTS_H

#include "accuracy/accuracy.h"

struct accuracy_request {
	const char *const *traces; /* if there are none, the binary's post-link counts serve */
	size_t trace_count;
	struct selection functions;
	bool without_source;
	bool trace_optional; /* with nothing to score against, load the profile alone */
};

/* Its members point to each other, so it must not move. */
struct accuracy_inputs {
	struct cfg cfg;
	struct observed_counts observed;
	bool *selected;		  /* NULL if all functions are */
	struct accuracy accuracy; /* zeroed if there was nothing to score against */
};

/* The message names the file. Call accuracy_inputs_deinit after a failure too. */
bool accuracy_inputs_load(struct binary *binary, const struct accuracy_request *request,
			  struct accuracy_inputs *ret, struct pgo_error *err);
/* Accepts zeroed inputs. */
void accuracy_inputs_deinit(struct accuracy_inputs *inputs);

#endif
