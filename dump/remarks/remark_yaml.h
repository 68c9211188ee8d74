/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Parses one optimisation remark, through libyaml. */
#ifndef PGOMETA_REMARKS_REMARK_YAML_H
#define PGOMETA_REMARKS_REMARK_YAML_H

#include <pgometa/error.h>

#include "remarks/remark.h"

/* Adds it to `log`, or counts it if no inliner wrote it. `first_line` is for messages. */
bool remark_yaml_read(struct pgo_bytes document, uint64_t first_line, struct remark_log *log,
		      struct pgo_error *err);

/*
 * Most of a remark is the wording of its message, which would take most of libyaml's time. A
 * prefilter picks out the arguments that the parser ignores, where they are laid out as LLVM writes
 * them. It starts zeroed for each remark.
 */
struct remark_prefilter {
	bool is_miss;	   /* only then does it matter where the callee is declared */
	bool dropping;	   /* the current argument */
	bool before_frame; /* the next string names a function of the inline stack */
};

bool remark_prefilter_keeps(struct remark_prefilter *prefilter, const char *line);

#endif
