/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lays a sample profile's context trie out as a flame graph. */
#ifndef PGOMETA_REPORT_FLAME_H
#define PGOMETA_REPORT_FLAME_H

#include "samples/sample_rows.h"

enum {
	MAX_FLAME_LEVELS = 30
};

/* Narrower frames are left out. */
#define LEAST_FLAME_SHARE 0.002

struct flame {
	struct context_rows rows; /* each is a frame, as wide as its inclusive count */
	uint64_t *starts;	  /* for each, the samples to its left */
	uint32_t levels;
};

struct flame flame_lay_out(const struct sample_profile *profile);
void flame_deinit(struct flame *flame);

#endif
