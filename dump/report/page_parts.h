/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the printers of the page's parts share. */
#ifndef PGOMETA_REPORT_PAGE_PARTS_H
#define PGOMETA_REPORT_PAGE_PARTS_H

#include "output/cell.h"
#include "report/assessment.h"
#include "report/function_ranking.h"
#include "report/page_options.h"

/* The files in report/page, as the build embeds them. */
extern const char page_html[], page_css[], page_js[];

/* The table of functions, for the page's script. */
struct packed_rows {
	PGO_VEC(uint8_t) bytes; /* compressed */
	size_t count;
};

/* What names can be linked to. */
struct page_links {
	struct pgo_names functions, inputs;
	/* By name; NULL if several functions share it. */
	PGO_VEC(const struct pgo_function *) function_of_name;
};

struct page {
	struct pgo_out *out;
	const struct report_data *report;
	const struct pgo_inventory *inventory;
	const struct assessment *assessment;
	const struct page_options *options;
	function_ranking functions, hottest, worst;
	call_list hot_calls;
	PGO_VEC(const struct pgo_input *) inputs; /* those that are listed, in their order */
	struct packed_rows rows;
	struct page_links links;
};

/* They prepare `inputs`, `rows` and `links`, and must be called in this order. */
void page_choose_inputs(struct page *page);
void page_pack_rows(struct page *page);
void page_link_functions(struct page *page);

static inline size_t page_function_number(const struct page *page,
					  const struct pgo_function *function)
{
	return (size_t)(function - page->inventory->functions.items);
}

#define SLOT(name) void page_##name(const struct page *page);
#include "report/page_slots.def"
#undef SLOT

/* Our own markup. Whatever comes from an input goes through the functions below. */
#define html(page, ...) pgo_out_printf((page)->out, __VA_ARGS__)

/* Each is fit for content and for quoted attributes, and is cut short if it is very long. */
void html_text(const struct page *page, const char *text);
/* Demangled, for a tip. */
void html_whole_symbol(const struct page *page, const char *symbol);
/* Demangled and abbreviated. */
void html_brief_symbol(const struct page *page, const char *symbol);
/* Without its indentation, and with spaces for tabs. */
void html_source_line(const struct page *page, const char *line);
/* `before` and `after` are markup. */
void html_share(const struct page *page, const char *before, double share, const char *after);

/*
 * These write elements. A long name is abbreviated, with the whole of it as a tip, and a name links
 * to its control flow or its row if the page has either.
 */
void html_name(const struct page *page, const char *symbol);
/* It goes by its address if it has no name. */
void html_function(const struct page *page, const struct pgo_function *function, bool linked);
/* For its own row, where it links only to its control flow. `whole` is from html_whole_name. */
void html_row_name(const struct page *page, const struct pgo_function *function, const char *whole);
/* A sentence that links to the function's row. */
void html_row_link(const struct page *page, const struct pgo_function *function);
void html_input(const struct page *page, const char *name);
/* With the symbols in it as html_name writes them. `function`, or NULL, is known to be one. */
void html_message(const struct page *page, const char *message, const char *function);
/* The demangled name or the address, not yet escaped. To be freed. */
char *html_whole_name(const struct page *page, const struct pgo_function *function);

/* A label, if the function's counts are repaired or suspect. */
void html_count_quality(const struct page *page, const struct pgo_function *function);
/* "file.c:12", with the whole path as a tip. */
void html_position(const struct page *page, const struct source_position *position);
/* Table cells: a number; one over a bar from 0 to 1 long, by which it sorts; a share so drawn. */
void html_number_cell(const struct page *page, struct cell cell);
void html_bar_cell(const struct page *page, struct cell cell, double length);
void html_share_cell(const struct page *page, double share);
/* Three cells: who calls whom, and where. Any of them may be NULL. */
void html_call_cells(const struct page *page, const char *caller, const char *callee,
		     const struct source_position *position);
/* A line that says how many `things` were left out, if any, and which command shows them. */
void html_left_out(const struct page *page, size_t shown, size_t all, const char *things,
		   const char *command);

const char *html_heat_class(enum heat heat);

/* For printf: "512 bytes" or "1.5 MiB". The text lasts until the end of the enclosing block. */
const char *html_size(uint64_t bytes, struct cell_buffer *buffer);
#define SHOW_SIZE(bytes) html_size(bytes, &(struct cell_buffer){ { 0 } })

#endif
