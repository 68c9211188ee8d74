/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the .gcda files of GCC 12 to 16, in either byte order. No message names the file. */
#ifndef PGOMETA_PROFILE_GCDA_H
#define PGOMETA_PROFILE_GCDA_H

#include <pgometa/error.h>

#include "base/vec.h"

/* The file holds no names. */
struct pgo_gcda_function {
	uint32_t ident; /* the "Profile id" of GCC's dumps */
	uint32_t cfg_checksum;
	uint32_t counters; /* on arcs; those of value profiles are left out */
	uint64_t weight;   /* their sum */
	uint64_t max_count;
};

struct pgo_gcda {
	unsigned gcc_major, gcc_minor;
	/* Of the whole program: its runs, and the sum of their largest counters, modulo 2^32. */
	uint32_t runs, sum_max;
	/* Of this file's functions. */
	uint64_t counters, total, max_count;
	/* In the file's order, without those that the linker took from another object. */
	PGO_VEC(struct pgo_gcda_function) functions;
};

bool pgo_gcda_has_magic(struct pgo_bytes start);

/* Neither keeps the input. After a failure there is nothing to release. */
bool pgo_gcda_read(struct pgo_gcda *gcda, const char *path, struct pgo_error *err);
bool pgo_gcda_init(struct pgo_gcda *gcda, struct pgo_bytes bytes, struct pgo_error *err);
/* Accepts a zeroed struct. */
void pgo_gcda_deinit(struct pgo_gcda *gcda);

#endif
