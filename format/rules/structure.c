/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rules that no compiler's output may break. */
#include "elf/symbols.h"
#include "rules/checker.h"

#define inconsistent(checker, ...) \
	pgo_checker_raise(checker, PGO_TAG_INCONSISTENT_METADATA, __VA_ARGS__)

/* Aliases can differ in size, so a range need fit only one; this many are tried. */
enum {
	MAX_ALIASES = 64
};

/* The size that the range overruns, or 0 if it fits or nothing gives a size. */
static uint64_t overrun_size(const struct pgo_object *obj, const struct pgo_range *range)
{
	uint32_t index = pgo_symbol_at(obj, range->section, range->address);
	uint64_t largest = 0;

	/* After BOLT, a symbol has the size of the new code. */
	if (!range->section || index == PGO_NO_INDEX || obj->rewritten_by_bolt)
		return 0;
	for (unsigned tried = 0; index; index = obj->symbols.items[index].next_alias) {
		largest = PGO_MAX(largest, obj->symbols.items[index].size);
		if (largest >= range->size || ++tried == MAX_ALIASES)
			return 0;
	}
	return largest;
}

bool pgo_checker_fits_symbols(const struct pgo_object *obj, const struct pgo_record *record)
{
	if (record->range_count == 1 && record->symbol != PGO_NO_INDEX &&
	    obj->symbols.items[record->symbol].size >= record->ranges[0].size)
		return true;
	for (uint32_t i = 0; i < record->range_count; i++)
		if (overrun_size(obj, &record->ranges[i]))
			return false;
	return true;
}

static bool check_range(struct pgo_checker *checker, const struct pgo_range *range)
{
	if (!range->block_count)
		return true;

	const struct pgo_block *first = &checker->graph.record->blocks[range->first_block];
	uint64_t symbol_size = overrun_size(checker->obj, range);

	if (first->offset)
		return inconsistent(checker, "block %u opens a range, but starts %u bytes into it",
				    first->id, first->offset);
	if (symbol_size)
		return inconsistent(checker,
				    "its blocks take %u bytes, but its symbol has only %llu",
				    range->size, (unsigned long long)symbol_size);
	return true;
}

static bool check_edges(struct pgo_checker *checker, uint32_t from)
{
	const struct pgo_record *record = checker->graph.record;
	const struct pgo_block *block = &record->blocks[from];

	for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
		const struct pgo_edge *edge = &record->edges[i];
		uint32_t to = checker->graph.targets.items[i];

		if (to == PGO_NO_INDEX)
			return inconsistent(checker,
					    "block %u has a successor %u that does not exist",
					    block->id, edge->id);
		if (to == 0)
			return inconsistent(checker, "block %u leads back to the entry block",
					    block->id);
		if (edge->probability > PGO_PROBABILITY_ONE)
			return inconsistent(
				checker, "block %u goes to block %u with a probability above 100%%",
				block->id, edge->id);
	}
	return true;
}

bool pgo_checker_check_structure(struct pgo_checker *checker)
{
	const struct pgo_record *record = checker->graph.record;

	if (checker->graph.duplicate != PGO_NO_INDEX)
		return inconsistent(checker, "two blocks have the ID %u",
				    record->blocks[checker->graph.duplicate].id);
	for (uint32_t i = 0; i < record->range_count; i++)
		if (!check_range(checker, &record->ranges[i]))
			return false;
	for (uint32_t i = 0; i < record->block_count; i++)
		if (!check_edges(checker, i))
			return false;
	return true;
}
