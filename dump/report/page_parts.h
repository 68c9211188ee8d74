/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the printers of the page's parts share. */
#ifndef PGOMETA_REPORT_PAGE_PARTS_H
#define PGOMETA_REPORT_PAGE_PARTS_H

#include "output/cell.h"
#include "report/function_ranking.h"
#include "report/page.h"

/* The files in report/page, as the build embeds them. */
extern const char page_html[], page_css[], page_js[];

struct page {
	struct pgo_out *out;
	const struct report_data *report;
	const struct pgo_inventory *inventory;
	const struct assessment *assessment;
	const struct page_options *options;
	function_ranking functions, hottest, worst;
	call_list hot_calls;
};

#define SLOT(name) void page_##name(const struct page *page);
#include "report/page_slots.def"
#undef SLOT

/* Our own markup. Whatever comes from an input goes through the functions below. */
#define html(page, ...) pgo_out_printf((page)->out, __VA_ARGS__)

/* Each is fit for content and for quoted attributes, and is cut short if it is very long. */
void html_text(const struct page *page, const char *text);
/* Demangled. */
void html_symbol(const struct page *page, const char *symbol);
/* As html_symbol, but shorter still, for text that is repeated in many tips. */
void html_brief_symbol(const struct page *page, const char *symbol);
/* Without its indentation, and with spaces for tabs. */
void html_source_line(const struct page *page, const char *line);
/* With the symbols in it demangled. */
void html_message(const struct page *page, const char *message);

/* The demangled name, or the address if it has none. */
void html_function(const struct page *page, const struct pgo_function *function);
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
