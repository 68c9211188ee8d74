/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names of functions and inputs: abbreviated, and linked to their places on the page. */
#include <inttypes.h>

#include "output/escape.h"
#include "report/page_parts.h"
#include "support/abbreviate.h"
#include "support/demangle.h"
#include "support/intern.h"

/* These bound the size of the page, whatever the inputs hold. */
enum {
	BRIEF_NAME_BYTES = 80,
	WHOLE_NAME_BYTES = 4000,
	MESSAGE_BYTES = 1000
};

/* The element with the ID "SECTION-NUMBER". Without a section, there is no link. */
struct target {
	const char *section;
	size_t number;
};

void page_link_functions(struct page *page)
{
	struct page_links *links = &page->links;

	for (size_t i = 0; i < page->rows.count; i++) {
		const struct pgo_function *function = page->functions.items[i].function;

		if (!function->name)
			continue;

		uint32_t number = intern(&links->functions, function->name);

		if (number == links->function_of_name.count)
			vec_push(&links->function_of_name, function);
		else
			links->function_of_name.items[number] = NULL;
	}
}

static const struct pgo_function *function_named(const struct page *page, const char *name)
{
	uint32_t number = pgo_names_find(&page->links.functions, name, strlen(name));

	return number == PGO_NO_INDEX ? NULL : page->links.function_of_name.items[number];
}

static bool is_among(const struct pgo_function *function, const function_ranking *list,
		     size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (list->items[i].function == function)
			return true;
	return false;
}

/* The function's control flow if that is drawn, or else its place in the section `otherwise`. */
static struct target target_of(const struct page *page, const struct pgo_function *function,
			       const char *otherwise)
{
	struct target target = { otherwise, page_function_number(page, function) };

	if (is_among(function, &page->worst, page->worst.count))
		target.section = "worst";
	else if (is_among(function, &page->hottest, page->hottest.count))
		target.section = "hottest";
	return target;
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

static char *abbreviated(const struct page *page, const char *name, size_t limit)
{
	return page->options->whole_names ? NULL : abbreviate(name, limit);
}

static char *readable_name(const struct page *page, const char *symbol)
{
	char *name = symbol ? demangle(symbol) : NULL;

	if (name)
		drop_hashes(name);
	else
		name = must_have(strdup(symbol ? symbol : "(no name)"));

	char *shorter = abbreviated(page, name, WHOLE_NAME_BYTES);

	if (!shorter)
		return name;
	free(name);
	return shorter;
}

char *html_whole_name(const struct page *page, const struct pgo_function *function)
{
	return function->name ? readable_name(page, function->name)
			      : memory_printf("0x%" PRIx64, function->address);
}

static void write_name(const struct page *page, const char *whole, struct target target)
{
	char *shorter = abbreviated(page, whole, NAME_LIMIT);
	bool is_element = target.section || shorter;

	if (target.section)
		html(page, "<a href=\"#%s-%zu\"", target.section, target.number);
	else if (shorter)
		html(page, "<span tabindex=\"0\"");
	if (shorter) {
		html(page, " class=\"short\" title=\"");
		escape_xml(page->out, whole);
		html(page, "\"");
	}
	if (is_element)
		html(page, ">");
	escape_xml(page->out, shorter ? shorter : whole);
	if (is_element)
		html(page, "</%s>", target.section ? "a" : "span");
	free(shorter);
}

void html_whole_symbol(const struct page *page, const char *symbol)
{
	char *whole = readable_name(page, symbol);

	escape_xml(page->out, whole);
	free(whole);
}

void html_brief_symbol(const struct page *page, const char *symbol)
{
	char *whole = readable_name(page, symbol);
	char *shorter = abbreviated(page, whole, BRIEF_NAME_BYTES);

	escape_xml(page->out, shorter ? shorter : whole);
	free(shorter);
	free(whole);
}

void html_name(const struct page *page, const char *symbol)
{
	const struct pgo_function *function = symbol ? function_named(page, symbol) : NULL;
	char *whole = readable_name(page, symbol);

	write_name(page, whole,
		   function ? target_of(page, function, "function") : (struct target){ 0 });
	free(whole);
}

void html_call_cells(const struct page *page, const char *caller, const char *callee,
		     const struct source_position *position)
{
	html(page, "<td class=\"name\">");
	html_name(page, caller);
	html(page, "</td><td class=\"name\">");
	html_name(page, callee);
	html(page, "</td><td>");
	if (position && position->file)
		html_position(page, position);
	html(page, "</td>");
}

void html_function(const struct page *page, const struct pgo_function *function, bool linked)
{
	char *whole = html_whole_name(page, function);

	write_name(page, whole, linked ? target_of(page, function, NULL) : (struct target){ 0 });
	free(whole);
}

void html_row_name(const struct page *page, const struct pgo_function *function, const char *whole)
{
	write_name(page, whole, target_of(page, function, NULL));
}

void html_row_link(const struct page *page, const struct pgo_function *function)
{
	if (is_among(function, &page->functions, page->rows.count))
		html(page, "<a href=\"#function-%zu\">Show its row in the table.</a>",
		     page_function_number(page, function));
}

void html_input(const struct page *page, const char *name)
{
	uint32_t number = pgo_names_find(&page->links.inputs, name, strlen(name));

	if (number != PGO_NO_INDEX)
		html(page, "<a href=\"#input-%u\">", number);
	html_text(page, name);
	if (number != PGO_NO_INDEX)
		html(page, "</a>");
}

/* A function can be called "run" or "count", so a plain word is taken for prose. */
static bool looks_like_a_symbol(const char *word)
{
	return strchr(word, '_') || strpbrk(word + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

void html_message(const struct page *page, const char *message, const char *function)
{
	for (size_t shown = 0; *message;) {
		size_t length = demangle_word_length(message);

		if (shown >= MESSAGE_BYTES && !page->options->whole_names) {
			html(page, "&hellip;");
			return;
		}
		if (!length)
			length = PGO_MAX(pgo_escape_printable_length(message), (size_t)1);

		char *word = must_have(strndup(message, length));

		if (function && strcmp(word, function) == 0) {
			html_name(page, word);
			function = NULL;
		} else if (looks_like_a_symbol(word)) {
			html_name(page, word);
		} else {
			html_text(page, word);
		}
		free(word);
		message += length;
		shown += PGO_MIN(length, (size_t)NAME_LIMIT);
	}
}
