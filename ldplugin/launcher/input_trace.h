/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Gives the merge the inputs that lld and mold print for --trace. lld names those that it uses.
 * mold names every member of every archive, so there the output or the map has to decide.
 */
#ifndef PGOMETA_LAUNCHER_INPUT_TRACE_H
#define PGOMETA_LAUNCHER_INPUT_TRACE_H

#include "base/names.h"
#include "base/writer.h"
#include "launcher/linker_command.h"
#include "merge/merge.h"

struct traced_file {
	struct merge_source source;
	uint32_t input; /* in the merge, or PGO_NO_INDEX */
	bool in_map;
};

struct input_trace {
	struct merge *merge;
	bool is_mold, has_lazy_objects, user_wants_trace;
	bool awaits_map;

	struct pgo_names names;		   /* "FILE" or "ARCHIVE(MEMBER)" */
	PGO_VEC(struct traced_file) files; /* one for each name */
	struct pgo_writer rest;		   /* what the user's own command would have printed */
	bool failed;			   /* for lack of memory */

	const char *last_archive; /* or NULL */
	bool skips_archive;	  /* that one is of no interest */
};

/* With `awaits_map`, inputs are only read ahead until input_trace_finish. */
void input_trace_init(struct input_trace *trace, const struct linker_command *command,
		      struct merge *merge, bool awaits_map);
/* Takes the whole lines at the start of `bytes`, and returns their size. */
size_t input_trace_take(struct input_trace *trace, struct pgo_bytes bytes);
/* Adds the inputs that waited. If `by_map`, lazy ones count only where `in_map` is set. */
void input_trace_finish(struct input_trace *trace, bool by_map);
void input_trace_deinit(struct input_trace *trace);

#endif
