/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's map of the code. */
#include <inttypes.h>

#include "report/page_parts.h"

void page_heat_source(const struct page *page)
{
	html(page, "%s", page->report->heat.traced ? "in the trace" : "in the profile");
}

void page_locality(const struct page *page)
{
	static const char *const answers[] = { [LOCALITY_PACKED] = "Yes.",
					       [LOCALITY_GROUPED] = "The hot functions do.",
					       [LOCALITY_LOOSE] = "Roughly.",
					       [LOCALITY_DILUTED] = "No.",
					       [LOCALITY_SCATTERED] = "No." };
	const struct code_map *map = &page->report->map;
	enum locality locality = locality_of(&map->hot);

	html(page, "<b>%s</b> Of the %s of code, %s account for 99%% of the block executions ",
	     answers[locality], SHOW_SIZE(map->code_bytes), SHOW_SIZE(map->hot.bytes));
	page_heat_source(page);
	html(page, ". These hot blocks are on <b>%s page%s</b> of %d KiB",
	     SHOW_NUMBER(map->hot.touched), plural(map->hot.touched), CODE_PAGE_SIZE / 1024);
	if (locality == LOCALITY_PACKED)
		html(page, ", and could hardly be closer together.");
	else if (locality == LOCALITY_GROUPED || locality == LOCALITY_DILUTED)
		html(page, ". Without the colder blocks of their functions, they would fit in %s.",
		     SHOW_NUMBER(map->hot.packed_blocks));
	else if (map->hot.run == map->hot.touched)
		html(page, ". Side by side, their functions would fit in %s.",
		     SHOW_NUMBER(map->hot.packed_functions));
	else
		html(page,
		     ", spread over about %s pages. Side by side, their functions would fit in %s.",
		     SHOW_NUMBER(map->hot.run), SHOW_NUMBER(map->hot.packed_functions));
	if (locality >= LOCALITY_DILUTED && !locality_matters(&map->hot))
		html(page, " With so few hot pages, this costs little.");
}

void page_cell_size(const struct page *page)
{
	html(page, "%s", SHOW_SIZE(page->report->map.cell_size));
}

/* Draws the cells that are like the first as one box, and returns their number. */
static size_t print_run(const struct page *page, const struct code_cell *cells, size_t limit)
{
	uint64_t most = 0;
	size_t length = 0;

	for (; length < limit && cells[length].function == cells->function &&
	       cells[length].heat == cells->heat;
	     length++)
		most = PGO_MAX(most, cells[length].count.value);
	html(page, "<i class=\"%s\" style=\"--cells:%zu\" title=\"",
	     cells->function ? html_heat_class(cells->heat) : "unmapped", length);
	if (cells->function)
		html_brief_symbol(page, cells->function->name);
	else
		html(page, "not in the block map");
	html(page, "\nat 0x%" PRIx64, cells->address);
	if (cells->count.known)
		html(page, ", count up to %s", SHOW_NUMBER(most));
	html(page, "\"></i>");
	return length;
}

void page_map(const struct page *page)
{
	const struct code_map *map = &page->report->map;
	size_t columns = PGO_MIN(map->cells.count, (size_t)CODE_MAP_COLUMNS);

	for (size_t at = 0; at < map->cells.count;) {
		size_t end = PGO_MIN(at + columns, map->cells.count);

		html(page, "<span>0x%" PRIx64 "</span><div style=\"--columns:%zu\">",
		     map->cells.items[at].address, columns);
		while (at < end)
			at += print_run(page, &map->cells.items[at], end - at);
		html(page, "</div>\n");
	}
}
