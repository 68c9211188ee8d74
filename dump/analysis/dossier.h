/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Everything that is known of one binary, from whichever inputs were given. */
#ifndef PGOMETA_ANALYSIS_DOSSIER_H
#define PGOMETA_ANALYSIS_DOSSIER_H

#include "analysis/accuracy.h"
#include "analysis/code_map.h"
#include "analysis/remark_misses.h"
#include "analysis/remark_totals.h"
#include "analysis/sample_match.h"

struct sampling {
	const struct sample_profile *profile;
	/*
	 * If the profile could not be laid on the binary, these are NULL, and `failure` says why.
	 */
	const struct call_sites *calls;
	const struct sample_match *match;
	const char *failure;
};

struct inlining {
	const struct remark_log *log;
	remark_totals totals;
	struct remark_misses misses;
};

/* What was not given is NULL or empty. */
struct dossier {
	struct subject *subject;
	struct code_map map;
	struct source_map *source;
	const struct accuracy *accuracy;
	struct sampling sampling;
	struct inlining inlining;
};

#endif
