/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises one function or call site in the remarks of different phases, and selects remarks. */
#ifndef PGOMETA_REMARKS_REMARK_INDEX_H
#define PGOMETA_REMARKS_REMARK_INDEX_H

#include "base/map.h"
#include "remarks/remark.h"
#include "support/text.h"

/* Zeroed, it accepts all. Of a list of globs one must match, unless there are none. */
struct remark_filter {
	const char *phase, *inliner;
	string_list functions; /* the caller or the callee */
	string_list files;     /* the call's source file, whole or from after any slash */
};

/* Set `log` and `filter`, and leave the rest zeroed. */
struct remark_index {
	const struct remark_log *log;
	struct remark_filter filter;

	struct pgo_names functions, globs;
	struct pgo_map function_of_text, verdicts, places, sites;
};

/* A number that the names of one function share, however a phase or the linker spells them. */
uint32_t remark_function_named(struct remark_index *index, const char *symbol);
uint32_t remark_function(struct remark_index *index, remark_text symbol);

/* A number, counted from 0, for the remark's source position and callee. */
uint32_t remark_site(struct remark_index *index, const struct remark *remark);

/* Whether `glob` matches the symbol, its demangled name, or that without the parameters. */
bool remark_function_matches(struct remark_index *index, remark_text symbol, const char *glob);
bool remark_file_matches(struct remark_index *index, remark_text file, const char *glob);
bool remark_is_selected(struct remark_index *index, const struct remark *remark);

/* "unknown" if it is. */
const char *remark_inliner(const struct remark_log *log, const struct remark *remark);

void remark_index_deinit(struct remark_index *index);

#endif
