/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder tells what the inliners did during a build, from LLVM's optimisation records. Start
 * with remark_file.c, which fills the struct remark_log below. remark_origin.h then finds each
 * remark's phase, and remark_totals.h, remark_misses.h and remark_history.h make the three views.
 */
#ifndef PGOMETA_REMARKS_REMARK_H
#define PGOMETA_REMARKS_REMARK_H

#include "base/names.h"

/* In the order in which they can follow each other. */
enum phase {
	PHASE_PRELINK,
	PHASE_UNKNOWN,
	PHASE_MAIN, /* without LTO */
	PHASE_POSTLINK,
	PHASE_COUNT
};

enum outcome {
	OUTCOME_INLINED,
	OUTCOME_MISSED,
	OUTCOME_NOTE /* an analysis remark, which decides nothing */
};

/* A number in a log's `texts`. 0 is the empty text, which stands for none. */
typedef uint32_t remark_text;

struct remark_cost {
	int32_t value;
	bool known;
};

struct remark {
	struct pgo_count hotness;
	struct remark_cost cost, threshold;
	remark_text pass, name, reason;
	remark_text caller, callee, callee_file;
	remark_text file; /* with line and column, the call */
	uint32_t line, column;
	remark_text inliner;
	/*
	 * In a log's `stacks`: the functions that an inlined call had itself been inlined through.
	 */
	uint32_t first_frame, frame_count;
	uint8_t outcome, phase;
	bool phase_inferred, inliner_inferred;
};

/* The remarks up to index `end` that no earlier file holds. */
struct remark_file {
	size_t end;
	enum phase phase; /* as far as its name or its object tells */
};

/* Starts zeroed. */
struct remark_log {
	PGO_VEC(struct remark) remarks; /* in the order written */
	PGO_VEC(struct remark_file) files;
	PGO_VEC(remark_text) stacks;
	struct pgo_names texts;
	uint64_t other_remarks; /* of other passes */
};

const char *remark_phase_name(enum phase phase);
remark_text remark_log_intern(struct remark_log *log, const char *text);
/* NULL for none. */
const char *remark_log_text(const struct remark_log *log, remark_text text);
/* Accepts none, which equals no text. */
bool remark_text_is(const struct remark_log *log, remark_text text, const char *expected);
void remark_log_deinit(struct remark_log *log);

#endif
