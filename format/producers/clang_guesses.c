/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/clang_guesses.h"

#include "base/util.h"
#include "codec/record.h"

enum {
	GUESSED_ROUNDS = PGO_PROBABILITY_ONE / PGO_GUESSED_EXIT
};

/* The count of the block if it has two successors, and one has this probability; otherwise 0. */
static uint64_t count_with(const struct pgo_record *record, const struct pgo_block *block,
			   uint32_t probability)
{
	if (block->edge_count != 2)
		return 0;

	const struct pgo_edge *edges = &record->edges[block->first_edge];

	if (edges[0].probability != probability && edges[1].probability != probability)
		return 0;
	return pgo_frequency_to_count(record, block->frequency);
}

/*
 * A loop can truly make 32 rounds, so a second guess must bear it out. The count of a branch that
 * guards the loop, or lies in it, is between the loop's entries and its rounds.
 */
static bool has_second_guess(const struct pgo_record *record, uint64_t rounds)
{
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];
		uint64_t count = PGO_MAX(count_with(record, block, PGO_GUESSED_INEQUALITY),
					 count_with(record, block, PGO_GUESSED_EVEN));

		if (count && count >= rounds / GUESSED_ROUNDS && count / 2 < rounds)
			return true;
	}
	return false;
}

struct pgo_guesses pgo_clang_find_guesses(const struct pgo_record *record)
{
	struct pgo_guesses guesses = { 0 };
	uint64_t rounds = 0;

	if (!pgo_record_has_counts(record))
		return guesses;
	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		rounds = PGO_MAX(rounds, count_with(record, block, PGO_GUESSED_EXIT));
		guesses.inequalities = pgo_add_sat(
			guesses.inequalities, count_with(record, block, PGO_GUESSED_INEQUALITY));
	}
	/* A loop that was entered once has fewer rounds if its guard is a guess too. */
	guesses.has_loop = rounds >= GUESSED_ROUNDS / 4 && has_second_guess(record, rounds);
	return guesses;
}
