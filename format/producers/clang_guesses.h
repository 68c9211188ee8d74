/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fixed probabilities that LLVM gives a branch without counts. In a function that ran, they
 * mark code that was inlined from a function without a profile.
 */
#ifndef PGOMETA_PRODUCERS_CLANG_GUESSES_H
#define PGOMETA_PRODUCERS_CLANG_GUESSES_H

#include <pgometa/blockmap.h>

enum {
	PGO_GUESSED_EXIT = PGO_PROBABILITY_ONE / 32,	     /* from a loop */
	PGO_GUESSED_POINTER_EXIT = PGO_PROBABILITY_ONE / 21, /* from a loop over pointers */
	PGO_GUESSED_INEQUALITY = PGO_PROBABILITY_ONE / 8 * 5,
	PGO_GUESSED_EVEN = PGO_PROBABILITY_ONE / 2
};

/* What the branches of one function show. */
struct pgo_guesses {
	bool has_loop;	       /* that ran, and is guessed together with a branch in or before it */
	uint64_t inequalities; /* how often branches with that guess are reached */
};

struct pgo_guesses pgo_clang_find_guesses(const struct pgo_record *record);

#endif
