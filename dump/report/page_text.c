/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Text, numbers and notes as the page shows them. */
#include <inttypes.h>
#include <stdio.h>

#include "output/escape.h"
#include "report/page_parts.h"
#include "support/memory.h"

/* It bounds the size of the page, whatever the inputs hold. */
enum {
	TEXT_BYTES = 300
};

void html_text(const struct page *page, const char *text)
{
	size_t length = page->options->whole_names ? strlen(text) : strnlen(text, TEXT_BYTES);

	/* Do not cut inside a UTF-8 character. */
	while (length && ((uint8_t)text[length] & 0xc0) == 0x80)
		length--;

	char *shown = must_have(strndup(text, length));

	escape_xml(page->out, shown);
	if (text[length])
		pgo_out_text(page->out, "&hellip;");
	free(shown);
}

void html_source_line(const struct page *page, const char *line)
{
	char *text = must_have(strdup(line + strspn(line, " \t")));

	for (char *tab = text; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	html_text(page, text);
	free(text);
}

void html_share(const struct page *page, const char *before, double share, const char *after)
{
	pgo_out_text(page->out, before);
	escape_xml(page->out, SHOW_SHARE(share));
	pgo_out_text(page->out, after);
}

void html_count_quality(const struct page *page, const struct pgo_function *function)
{
	if (function->count_quality != PGO_QUALITY_STORED)
		html(page, " <span class=\"tag%s\">%s</span>",
		     pgo_function_is_suspect(function) ? " warning" : "",
		     pgo_count_quality_name(function->count_quality));
}

void html_position(const struct page *page, const struct source_position *position)
{
	html(page, "<span class=\"position\" title=\"");
	html_text(page, position->file);
	html(page, "\">");
	html_text(page, basename(position->file));
	html(page, ":%u</span>", position->line);
}

void html_number_cell(const struct page *page, struct cell cell)
{
	pgo_out_text(page->out, "<td class=\"number\">");
	escape_xml(page->out, SHOW_CELL(cell));
	pgo_out_text(page->out, "</td>");
}

void html_bar_cell(const struct page *page, struct cell cell, double length)
{
	if (cell.kind == CELL_UNKNOWN) {
		html_number_cell(page, cell);
		return;
	}
	html(page, "<td class=\"number bar\" style=\"--bar:%.4g\">", length);
	escape_xml(page->out, SHOW_CELL(cell));
	pgo_out_text(page->out, "</td>");
}

void html_share_cell(const struct page *page, double share)
{
	html_bar_cell(page, cell_share(share), share);
}

void html_left_out(const struct page *page, size_t shown, size_t all, const char *things,
		   const char *command)
{
	if (shown < all)
		html(page,
		     "<p class=\"left-out\">This list leaves out %s of the %s %s. <code>%s</code> "
		     "lists them all.</p>",
		     SHOW_NUMBER(all - shown), SHOW_NUMBER(all), things, command);
}

const char *html_heat_class(enum heat heat)
{
	static const char *const classes[HEAT_LEVELS] = {
		[HEAT_UNKNOWN] = "unknown", [HEAT_COLD] = "cold", [HEAT_MILD] = "mild",
		[HEAT_WARM] = "warm",	    [HEAT_HOT] = "hot",	  [HEAT_HOTTEST] = "hottest",
	};

	return classes[heat];
}

const char *html_size(uint64_t bytes, struct cell_buffer *buffer)
{
	static const char *const units[] = { "KiB", "MiB", "GiB" };
	double amount = (double)bytes / 1024;
	size_t unit = 0;

	for (; amount >= 1024 && unit + 1 < PGO_LENGTH(units); unit++)
		amount /= 1024;
	if (bytes < 1024)
		snprintf(buffer->text, sizeof(buffer->text), "%" PRIu64 " byte%s", bytes,
			 plural(bytes));
	else
		snprintf(buffer->text, sizeof(buffer->text), "%.1f %s", amount, units[unit]);
	return buffer->text;
}
