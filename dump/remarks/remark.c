/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark.h"

#include "support/intern.h"
#include "support/memory.h"

const char *remark_phase_name(enum phase phase)
{
	static const char *const names[PHASE_COUNT] = { "prelink", "unknown", "main", "postlink" };

	return names[phase];
}

remark_text remark_log_intern(struct remark_log *log, const char *text)
{
	if (!log->texts.list.count)
		intern_part(&log->texts, "", 0);
	return intern(&log->texts, text);
}

const char *remark_log_text(const struct remark_log *log, remark_text text)
{
	return text ? pgo_names_text(&log->texts, text) : NULL;
}

bool remark_text_is(const struct remark_log *log, remark_text text, const char *expected)
{
	return text && strcmp(pgo_names_text(&log->texts, text), expected) == 0;
}

void remark_log_deinit(struct remark_log *log)
{
	pgo_vec_deinit(&log->remarks);
	pgo_vec_deinit(&log->files);
	pgo_vec_deinit(&log->stacks);
	pgo_names_deinit(&log->texts);
}
