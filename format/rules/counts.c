/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/counts.h"

#include "codec/record.h"
#include "rules/repair.h"

enum {
	/* A repair that moves no count by more than 1 and this part of it is none. */
	REPAIR_SLACK = 256
};

static void sum_counts(const uint64_t *counts, size_t count, struct pgo_function *function)
{
	uint64_t max = 0, total = 0;

	for (size_t i = 0; i < count; i++) {
		max = PGO_MAX(max, counts[i]);
		total = pgo_add_sat(total, counts[i]);
	}
	function->max_count = pgo_known(max);
	function->total_count = pgo_known(total);
}

static bool list_counts(const struct pgo_record *record, struct pgo_function *function,
			pgo_block_counts *counts)
{
	for (uint32_t i = 0; record->entry_count.value && i < record->block_count; i++) {
		uint64_t count = pgo_record_count_of(record, i);

		if (count && !pgo_vec_push(counts, count))
			return false;
	}
	sum_counts(counts->items, counts->count, function);
	return true;
}

void pgo_counts_recall(struct pgo_outline_view outline, struct pgo_function *function)
{
	function->count_quality = outline.head->flags & PGO_OUTLINE_REPAIRED ? PGO_QUALITY_REPAIRED
									     : PGO_QUALITY_STORED;
	if (outline.head->flags & PGO_OUTLINE_HAS_BLOCK_COUNTS)
		sum_counts(outline.counts, outline.head->count_count, function);
}

bool pgo_counts_add_to_histogram(const struct pgo_function *function, const uint64_t *counts,
				 size_t count, struct pgo_histogram *histogram)
{
	for (size_t i = 0; i < count; i++)
		if (!pgo_histogram_add(histogram, counts[i], 1))
			return false;
	return !count || pgo_histogram_add(histogram, 0, function->block_count - count);
}

static bool counts_differ(const struct pgo_record *stored, const struct pgo_record *repaired)
{
	for (uint32_t i = 0; i < stored->block_count; i++) {
		uint64_t a = pgo_record_count_of(stored, i), b = pgo_record_count_of(repaired, i);

		if (PGO_MAX(a, b) - PGO_MIN(a, b) > 1 + a / REPAIR_SLACK)
			return true;
	}
	return false;
}

bool pgo_counts_measure(const struct pgo_record *record, uint16_t machine,
			struct pgo_function *function, pgo_block_counts *counts)
{
	counts->count = 0;
	function->count_quality = PGO_QUALITY_STORED;
	if (!pgo_record_has_counts(record))
		return true;
	if (!pgo_repair_is_needed(record, machine))
		return list_counts(record, function, counts);

	struct pgo_block *blocks = calloc(record->block_count, sizeof(*blocks));
	struct pgo_record repaired = *record;

	if (!blocks)
		return false;
	repaired.blocks = memcpy(blocks, record->blocks, record->block_count * sizeof(*blocks));

	bool ok = pgo_repair_solve(record, blocks);

	if (ok && counts_differ(record, &repaired)) {
		function->count_quality = PGO_QUALITY_REPAIRED;
		record = &repaired;
	}
	ok = ok && list_counts(record, function, counts);
	free(blocks);
	return ok;
}
