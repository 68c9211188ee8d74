/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much of a sample profile still describes a binary. */
#ifndef PGOMETA_SAMPLES_SAMPLE_MATCH_H
#define PGOMETA_SAMPLES_SAMPLE_MATCH_H

#include "samples/sample_keys.h"

struct match_ratio {
	uint64_t matched, total;
};

enum stale_problem {
	STALE_MISSING,	/* the binary has no such function, inlined or not */
	STALE_CHECKSUM, /* its control flow has changed */
	STALE_MOVED	/* most of its sampled calls are now on other lines */
};

struct stale_function {
	const char *name; /* the profile's */
	uint64_t samples;
	enum stale_problem problem;
};

/* A function matches unless it is stale, and its samples are the counts of its lines. */
struct sample_match {
	struct match_ratio functions, samples;
	struct match_ratio checksums; /* of the functions that have one on both sides */
	/* The sampled executions of calls, and those whose call the binary has at that location. */
	struct match_ratio calls;
	PGO_VEC(struct stale_function) stale; /* most samples first; free it with pgo_vec_deinit */
};

struct sample_match sample_match_compute(const struct sample_keys *keys);

/* Whether so much of the profile fits no code that it counts as stale. Accepts NULL. */
bool sample_match_is_poor(const struct sample_match *match);

#endif
