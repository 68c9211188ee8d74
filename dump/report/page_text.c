/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names, numbers and notes as the page shows them. */
#include <inttypes.h>
#include <stdio.h>

#include "output/escape.h"
#include "report/page_parts.h"
#include "support/demangle.h"
#include "support/memory.h"

/* These bound the size of the page, whatever the inputs hold. */
enum {
	BRIEF_BYTES = 80,
	TEXT_BYTES = 300,
	MESSAGE_BYTES = 1000
};

#define SYMBOL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$."

static void write_cut(const struct page *page, const char *text, size_t limit)
{
	size_t length = page->options->whole_names ? strlen(text) : strnlen(text, limit);

	/* Do not cut inside a UTF-8 character. */
	while (length && ((uint8_t)text[length] & 0xc0) == 0x80)
		length--;

	char *shown = must_have(strndup(text, length));

	escape_xml(page->out, shown);
	if (text[length])
		pgo_out_text(page->out, "&hellip;");
	free(shown);
}

/* The hashes that make a static function's name unique mean nothing to a reader. */
static void drop_hashes(char *name)
{
	static const char *const starts[] = { " [clone .__uniq.", " [clone .llvm." };

	for (size_t i = 0; i < PGO_LENGTH(starts); i++) {
		char *start = strstr(name, starts[i]), *end = start ? strchr(start, ']') : NULL;

		if (end)
			memmove(start, end + 1, strlen(end + 1) + 1);
	}
}

static void write_symbol(const struct page *page, const char *symbol, size_t limit)
{
	char *demangled = symbol ? demangle(symbol) : NULL;

	if (demangled)
		drop_hashes(demangled);
	if (symbol)
		write_cut(page, demangled ? demangled : symbol, limit);
	else
		pgo_out_text(page->out, "(no name)");
	free(demangled);
}

void html_text(const struct page *page, const char *text)
{
	write_cut(page, text, TEXT_BYTES);
}

void html_symbol(const struct page *page, const char *symbol)
{
	write_symbol(page, symbol, TEXT_BYTES);
}

void html_brief_symbol(const struct page *page, const char *symbol)
{
	write_symbol(page, symbol, BRIEF_BYTES);
}

void html_source_line(const struct page *page, const char *line)
{
	char *text = must_have(strdup(line + strspn(line, " \t")));

	for (char *tab = text; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	html_text(page, text);
	free(text);
}

void html_message(const struct page *page, const char *message)
{
	for (size_t shown = 0; *message;) {
		size_t word = strspn(message, SYMBOL_CHARACTERS);
		size_t length = word ? word : strcspn(message, SYMBOL_CHARACTERS);

		if (shown >= MESSAGE_BYTES && !page->options->whole_names) {
			pgo_out_text(page->out, "&hellip;");
			return;
		}

		char *piece = must_have(strndup(message, length));

		html_symbol(page, piece);
		free(piece);
		message += length;
		shown += PGO_MIN(length, (size_t)TEXT_BYTES);
	}
}

void html_function(const struct page *page, const struct pgo_function *function)
{
	if (function->name)
		html_symbol(page, function->name);
	else
		html(page, "0x%" PRIx64, function->address);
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
	html(page, "<td class=\"number\">");
	html_text(page, SHOW_CELL(cell));
	html(page, "</td>");
}

void html_bar_cell(const struct page *page, struct cell cell, double length)
{
	if (cell.kind == CELL_UNKNOWN) {
		html_number_cell(page, cell);
		return;
	}
	html(page, "<td class=\"number bar\" style=\"--bar:%.4g\">", length);
	html_text(page, SHOW_CELL(cell));
	html(page, "</td>");
}

void html_share_cell(const struct page *page, double share)
{
	html_bar_cell(page, cell_share(share), share);
}

void html_call_cells(const struct page *page, const char *caller, const char *callee,
		     const struct source_position *position)
{
	html(page, "<td class=\"name\">");
	html_symbol(page, caller);
	html(page, "</td><td class=\"name\">");
	html_symbol(page, callee);
	html(page, "</td><td>");
	if (position && position->file)
		html_position(page, position);
	html(page, "</td>");
}

void html_left_out(const struct page *page, size_t shown, size_t all, const char *things,
		   const char *command)
{
	if (shown < all)
		html(page,
		     "<p class=\"left-out\">Left out: %s of the %s %s. <code>%s</code> lists them "
		     "all.</p>",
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
