/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/counts.h"

#include "codec/record.h"
#include "rules/noreturn.h"
#include "rules/repair.h"
#include "rules/runaway.h"

enum {
	/* A repair that moves no count by more than 1 and this part of it is none. */
	REPAIR_SLACK = 256
};

void pgo_counts_apply(struct pgo_outline_view outline, struct pgo_function *function)
{
	uint64_t max = 0, total = 0;

	function->count_quality = outline.head->flags & PGO_OUTLINE_REPAIRED ? PGO_QUALITY_REPAIRED
									     : PGO_QUALITY_STORED;
	if (!(outline.head->flags & PGO_OUTLINE_HAS_BLOCK_COUNTS))
		return;
	for (uint32_t i = 0; i < outline.head->count_count; i++) {
		max = PGO_MAX(max, outline.counts[i]);
		total = pgo_add_sat(total, outline.counts[i]);
	}
	function->max_count = pgo_known(max);
	function->total_count = pgo_known(total);
}

static bool list_calls(struct pgo_count_buffer *buffer, const struct pgo_record *record,
		       const struct pgo_block *block, uint64_t count)
{
	for (uint32_t i = 0; i < block->call_count; i++) {
		struct pgo_outline_call call = { block->range,
						 block->offset +
							 record->call_ends[block->first_call + i],
						 count };

		if (!pgo_vec_push(&buffer->calls, call))
			return false;
	}
	return true;
}

/* The record is of a function that ran. */
static bool measure_blocks(struct pgo_count_buffer *buffer, const struct pgo_record *record)
{
	uint64_t max = 0;
	bool may_run_away = false;

	for (uint32_t i = 0; i < record->block_count; i++) {
		uint64_t count = pgo_record_count_of(record, i);

		max = PGO_MAX(max, count);
		if ((count && !pgo_vec_push(&buffer->counts, count)) ||
		    (count > PGO_LEAST_TELLING_CALLS &&
		     !list_calls(buffer, record, &record->blocks[i], count)))
			return false;
	}
	if (max > PGO_LEAST_TELLING_CALLS && !record->from_gcc &&
	    max / PGO_RUNAWAY_ROUNDS >= record->entry_count.value &&
	    (!pgo_graph_build(&buffer->graph, record) ||
	     !pgo_runaway_is_possible(&buffer->graph, &may_run_away)))
		return false;
	buffer->head.flags |= (may_run_away ? PGO_OUTLINE_MAY_RUN_AWAY : 0) |
			      (pgo_noreturn_leak(record, max).share > 0 ? PGO_OUTLINE_LEAKS : 0);
	return true;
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

static bool measure_repaired(struct pgo_count_buffer *buffer, const struct pgo_record *record)
{
	struct pgo_block *blocks = calloc(record->block_count, sizeof(*blocks));
	struct pgo_record repaired = *record;

	if (!blocks)
		return false;
	repaired.blocks = memcpy(blocks, record->blocks, record->block_count * sizeof(*blocks));

	bool ok = pgo_repair_solve(record, blocks);

	if (ok && counts_differ(record, &repaired)) {
		buffer->head.flags |= PGO_OUTLINE_REPAIRED;
		record = &repaired;
	}
	ok = ok && measure_blocks(buffer, record);
	free(blocks);
	return ok;
}

bool pgo_counts_measure(struct pgo_count_buffer *buffer, const struct pgo_record *record,
			uint16_t machine, struct pgo_outline_view *ret)
{
	bool has_counts = pgo_record_has_counts(record), ok = true;

	buffer->head.flags = has_counts ? PGO_OUTLINE_HAS_BLOCK_COUNTS : 0;
	buffer->counts.count = buffer->calls.count = 0;
	if (has_counts && record->entry_count.value)
		ok = pgo_repair_is_needed(record, machine) ? measure_repaired(buffer, record)
							   : measure_blocks(buffer, record);
	buffer->head.count_count = (uint32_t)buffer->counts.count;
	buffer->head.call_count = (uint32_t)buffer->calls.count;
	*ret = (struct pgo_outline_view){ &buffer->head, NULL, buffer->counts.items,
					  buffer->calls.items };
	return ok;
}

void pgo_count_buffer_deinit(struct pgo_count_buffer *buffer)
{
	pgo_vec_deinit(&buffer->counts);
	pgo_vec_deinit(&buffer->calls);
	pgo_graph_deinit(&buffer->graph);
}

bool pgo_file_counts_add(struct pgo_file_counts *file, const struct pgo_function *function,
			 uint32_t index, const struct pgo_record *record,
			 struct pgo_outline_view outline)
{
	const struct pgo_outline *head = outline.head;
	struct pgo_measured_function measured = { index, head->flags, (uint32_t)file->calls.count,
						  head->call_count, record->from_gcc };

	if (!head->count_count || !pgo_function_is_live(function))
		return true;
	for (uint32_t i = 0; i < head->count_count; i++)
		if (!pgo_histogram_add(&file->histogram, outline.counts[i], 1))
			return false;
	for (uint32_t i = 0; i < head->call_count; i++) {
		const struct pgo_outline_call *call = &outline.calls[i];
		const struct pgo_range *range = &record->ranges[call->range];
		struct pgo_call_site site = { range->address + call->end, call->count,
					      range->section };

		if (!pgo_vec_push(&file->calls, site))
			return false;
	}
	return pgo_histogram_add(&file->histogram, 0, function->block_count - head->count_count) &&
	       pgo_vec_push(&file->functions, measured);
}

void pgo_file_counts_deinit(struct pgo_file_counts *file)
{
	pgo_histogram_deinit(&file->histogram);
	pgo_vec_deinit(&file->functions);
	pgo_vec_deinit(&file->calls);
}
