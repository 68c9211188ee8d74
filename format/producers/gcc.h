/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The producer for GCC's code. Its map says of each function what became of the profile, even in a
 * linked file, so nothing is inferred from the names of sections or from discriminators.
 */
#ifndef PGOMETA_PRODUCERS_GCC_H
#define PGOMETA_PRODUCERS_GCC_H

#include "codec/inventory.h"
#include "elf/gcc_functions.h"

/* Numbers of functions. Zero it, then observe each of GCC's that is not dead. */
struct pgo_gcc_tally {
	uint64_t functions;
	uint64_t never_ran;
	uint64_t discarded;
	uint64_t without_file; /* their unit found no usable .gcda file */
	uint64_t estimated;    /* have no counts, and LTO has lost the reason */
	bool main_without_file;
};

/* Gives the function its outcome. */
void pgo_gcc_observe(struct pgo_gcc_tally *tally, const struct pgo_object *obj,
		     const struct pgo_record *record, struct pgo_function *function);

/* For a file without unit records: how many functions make it stale, or 0 if it is not. */
uint64_t pgo_gcc_count_stale(const struct pgo_gcc_tally *tally);

#endif
