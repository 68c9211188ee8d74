/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/locality.h"

#include "support/memory.h"

enum {
	/* Fewer pages than this fit any instruction TLB. */
	FEW_PAGES = 64,
	/* Up to one part in this many of packed code is padding. */
	PADDING = 8,
	/* Hot blocks are diluted if they touch this many times the pages that they would fill. */
	DILUTION = 8
};

/* The compiler leaves a few warm blocks among colder functions, where no link can gather them. */
static const double run_share = 0.95;

void locality_add_block(struct hot_code *hot, uint64_t address, uint32_t size, uint64_t count)
{
	struct page_span span = { address / CODE_PAGE_SIZE,
				  pgo_add_sat(address, size - 1) / CODE_PAGE_SIZE, (double)count };
	struct page_span *previous =
		hot->spans.count ? &hot->spans.items[hot->spans.count - 1] : NULL;

	hot->block_bytes += size;
	hot->executions += span.executions;
	if (previous && previous->first == span.first && previous->last == span.last)
		previous->executions += span.executions;
	else
		vec_push(&hot->spans, span);
}

static int by_first_page(const void *left, const void *right)
{
	const struct page_span *a = left, *b = right;

	return PGO_COMPARE(a->first, b->first);
}

/* Sorts the spans, and joins those that overlap. */
static void merge_spans(struct hot_code *hot)
{
	struct page_span *spans = hot->spans.items;
	size_t kept = 0;

	pgo_vec_sort(&hot->spans, by_first_page);
	for (size_t i = 0; i < hot->spans.count; i++) {
		if (kept && spans[i].first <= spans[kept - 1].last) {
			spans[kept - 1].last = PGO_MAX(spans[kept - 1].last, spans[i].last);
			spans[kept - 1].executions += spans[i].executions;
		} else {
			spans[kept++] = spans[i];
		}
	}
	hot->spans.count = kept;
}

static uint64_t shortest_run(const struct hot_code *hot)
{
	const struct page_span *spans = hot->spans.items;
	double needed = run_share * hot->executions, held = 0;
	uint64_t shortest = 0;

	for (size_t first = 0, last = 0; last < hot->spans.count; last++) {
		for (held += spans[last].executions; first <= last && held >= needed; first++) {
			uint64_t length = spans[last].last + 1 - spans[first].first;

			shortest = shortest ? PGO_MIN(shortest, length) : length;
			held -= spans[first].executions;
		}
	}
	return shortest;
}

struct hot_pages locality_measure(struct hot_code *hot)
{
	struct hot_pages pages = {
		.bytes = hot->block_bytes,
		.packed_blocks = pgo_divide_up(hot->block_bytes, CODE_PAGE_SIZE),
		.packed_functions = pgo_divide_up(hot->range_bytes, CODE_PAGE_SIZE),
	};

	merge_spans(hot);
	for (size_t i = 0; i < hot->spans.count; i++)
		pages.touched += hot->spans.items[i].last + 1 - hot->spans.items[i].first;
	pages.run = PGO_MAX(shortest_run(hot), pages.touched);
	pgo_vec_deinit(&hot->spans);
	return pages;
}

/* Allows for padding, and for a start in the middle of a page. */
static bool is_about(uint64_t pages, uint64_t least)
{
	return pages <= least + least / PADDING + 1;
}

bool locality_matters(const struct hot_pages *hot)
{
	return hot->touched >= FEW_PAGES;
}

enum locality locality_of(const struct hot_pages *hot)
{
	if (is_about(hot->run, hot->packed_blocks))
		return LOCALITY_PACKED;
	if (hot->run > hot->packed_functions + hot->packed_functions / 2 + 2)
		return LOCALITY_SCATTERED;
	if (hot->touched > DILUTION * hot->packed_blocks)
		return LOCALITY_DILUTED;
	return is_about(hot->run, hot->packed_functions) ? LOCALITY_GROUPED : LOCALITY_LOOSE;
}
