/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/doc.h"

#include <stdarg.h>
#include <stdio.h>

#include "output/escape.h"
#include "support/abbreviate.h"
#include "support/demangle.h"
#include "support/memory.h"
#include "support/text.h"

enum {
	LABEL_WIDTH = 22
};

const char *doc_format_name(enum format format)
{
	static const char *const names[FORMAT_COUNT] = {
		[FORMAT_TEXT] = "text",	  [FORMAT_JSON] = "json",
		[FORMAT_CSV] = "csv",	  [FORMAT_MARKDOWN] = "markdown",
		[FORMAT_DOT] = "dot",	  [FORMAT_LLVM] = "llvm",
		[FORMAT_JUNIT] = "junit", [FORMAT_FOLDED] = "folded",
		[FORMAT_SARIF] = "sarif",
	};

	return names[format];
}

void doc_begin(struct doc *doc)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_begin_document(&doc->json, doc->out);
}

void doc_end(struct doc *doc)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_end_document(&doc->json);
	free(doc->demangled);
	doc->demangled = NULL;
}

static void write_escaped(struct doc *doc, const char *text)
{
	if (doc->format == FORMAT_MARKDOWN)
		escape_markdown(doc->out, text);
	else
		pgo_escape_text(doc->out, text);
	doc->started = true;
}

/* Markdown joins adjacent lines, so there each is a paragraph. */
PGO_PRINTF(2, 0) static void write_line(struct doc *doc, const char *format, va_list args)
{
	char *text = memory_vprintf(format, args);

	write_escaped(doc, text);
	pgo_out_text(doc->out, doc->format == FORMAT_MARKDOWN ? "\n\n" : "\n");
	free(text);
}

void doc_heading(struct doc *doc, const char *format, ...)
{
	va_list args;

	if (!doc_is_for_people(doc))
		return;
	if (doc->started)
		pgo_out_char(doc->out, '\n');
	if (doc->format == FORMAT_MARKDOWN)
		pgo_out_text(doc->out, "### ");
	va_start(args, format);
	write_line(doc, format, args);
	va_end(args);
}

void doc_line(struct doc *doc, const char *format, ...)
{
	va_list args;

	if (!doc_is_for_people(doc))
		return;
	va_start(args, format);
	write_line(doc, format, args);
	va_end(args);
}

void doc_rest(struct doc *doc, size_t count, size_t top)
{
	if (count > top)
		doc_line(doc, "  and %s more; --top=0 shows all", SHOW_NUMBER(count - top));
}

void doc_blank_line(struct doc *doc)
{
	if (doc_is_for_people(doc))
		pgo_out_char(doc->out, '\n');
}

void doc_begin_object(struct doc *doc, const char *key)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_begin_object(&doc->json, key);
}

void doc_end_object(struct doc *doc)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_end_object(&doc->json);
}

void doc_begin_array(struct doc *doc, const char *key)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_begin_array(&doc->json, key);
}

void doc_end_array(struct doc *doc)
{
	if (doc->format == FORMAT_JSON)
		pgo_json_end_array(&doc->json);
}

void doc_field(struct doc *doc, const char *key, const char *label, struct cell value)
{
	value = doc_resolve(doc, value);
	if (key && doc->format == FORMAT_JSON)
		cell_write_json(&doc->json, key, value);
	if (!label || !doc_is_for_people(doc))
		return;
	if (doc->format == FORMAT_MARKDOWN)
		pgo_out_printf(doc->out, "- %s: ", label);
	else
		pgo_out_printf(doc->out, "  %-*s ", LABEL_WIDTH, label);
	write_escaped(doc, SHOW_CELL(value));
	pgo_out_char(doc->out, '\n');
}

const char *doc_symbol(struct doc *doc, const char *symbol)
{
	if (!doc->demangle || !symbol)
		return symbol;

	char *demangled = demangle(symbol);

	if (!demangled)
		return symbol;
	free(doc->demangled);
	doc->demangled = demangled;
	return demangled;
}

const char *doc_name(struct doc *doc, const char *symbol)
{
	const char *name = doc_symbol(doc, symbol);
	bool whole = name == symbol || doc->wide || !doc_is_for_people(doc);
	char *shorter = whole ? NULL : abbreviate(name, NAME_LIMIT);

	if (!shorter)
		return name;
	free(doc->demangled);
	doc->demangled = shorter;
	return shorter;
}

char *doc_message(struct doc *doc, const char *message)
{
	text_buffer text = { 0 };

	if (!doc->demangle || !*message)
		return must_have(strdup(message));
	while (*message) {
		size_t length = PGO_MAX(demangle_word_length(message), (size_t)1);
		char *word = must_have(strndup(message, length));

		text_append(&text, "%s", doc_name(doc, word));
		free(word);
		message += length;
	}
	return text.items;
}

struct cell doc_resolve(struct doc *doc, struct cell cell)
{
	if (cell.kind == CELL_SYMBOL)
		cell.text = doc_symbol(doc, cell.text);
	return cell;
}
