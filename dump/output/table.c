/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/table.h"

#include <assert.h>

#include "output/escape.h"
#include "support/abbreviate.h"
#include "support/memory.h"

enum {
	HELD_ROWS = 2000,
	/* Longer values overhang rather than widen their column for every row. */
	MAX_WIDTH = 60,
	GAP = 2
};

static size_t display_width(const char *text)
{
	size_t width = 0;

	while (*text) {
		size_t length =
			*text >= ' ' && *text <= '~' ? 1 : pgo_escape_printable_length(text);

		width += length ? 1 : strlen("\\xNN");
		text += length ? length : 1;
	}
	return width;
}

static void write_text_row(struct table *table, const char *const *texts)
{
	struct pgo_out *out = table->doc->out;
	size_t owed = 0; /* spaces, written only if something follows */

	for (size_t i = 0; i < table->column_count; i++) {
		if (!table->columns[i].title)
			continue;

		size_t width = display_width(texts[i]);
		size_t slack = table->widths[i] - PGO_MIN(width, table->widths[i]);
		bool right = table->columns[i].alignment == ALIGN_RIGHT;

		owed += GAP + (right ? slack : 0);
		if (width) {
			pgo_out_spaces(out, owed);
			pgo_escape_text(out, texts[i]);
			owed = 0;
		}
		owed += right ? 0 : slack;
	}
	pgo_out_char(out, '\n');
}

static void release_held_rows(struct table *table)
{
	for (size_t i = 0; i < table->held.count; i += table->column_count)
		write_text_row(table, table->held.items + i);
	pgo_vec_deinit(&table->held);
	pgo_arena_deinit(&table->arena);
}

static void hold(struct table *table, size_t column, const char *text)
{
	size_t width = display_width(text);

	if (width <= MAX_WIDTH && width > table->widths[column])
		table->widths[column] = width;
	vec_push(&table->held, text);
}

static const char *copy_for_text(struct table *table, size_t column, struct cell cell)
{
	struct cell_buffer buffer;
	const char *text = cell_display(doc_resolve(table->doc, cell), &buffer);
	bool is_name = table->columns[column].alignment == ALIGN_NAME;
	char *shorter = is_name && !table->doc->wide ? abbreviate(text, NAME_LIMIT) : NULL;

	text = must_have(pgo_arena_strdup(&table->arena, shorter ? shorter : text));
	free(shorter);
	return text;
}

static void add_text_row(struct table *table, const struct cell *cells)
{
	if (!table->rows)
		for (size_t i = 0; i < table->column_count; i++)
			hold(table, i, table->columns[i].title ? table->columns[i].title : "");
	for (size_t i = 0; i < table->column_count; i++)
		hold(table, i, table->columns[i].title ? copy_for_text(table, i, cells[i]) : "");
	if (table->held.count >= HELD_ROWS * table->column_count)
		release_held_rows(table);
}

static void write_markdown_header(struct table *table)
{
	struct pgo_out *out = table->doc->out;

	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].title)
			pgo_out_printf(out, "| %s ", table->columns[i].title);
	pgo_out_text(out, "|\n");
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].title)
			pgo_out_text(out,
				     table->columns[i].alignment == ALIGN_RIGHT ? "|--:" : "|---");
	pgo_out_text(out, "|\n");
}

static void write_markdown_row(struct table *table, const struct cell *cells)
{
	struct pgo_out *out = table->doc->out;

	if (!table->rows)
		write_markdown_header(table);
	for (size_t i = 0; i < table->column_count; i++) {
		if (!table->columns[i].title)
			continue;
		pgo_out_text(out, "| ");
		escape_markdown(out, SHOW_CELL(doc_resolve(table->doc, cells[i])));
		pgo_out_char(out, ' ');
	}
	pgo_out_text(out, "|\n");
}

/* Writes the header if `cells` is NULL. */
static void write_csv_row(struct table *table, const struct cell *cells)
{
	struct doc *doc = table->doc;
	bool first = !doc->csv_file;

	if (doc->csv_file)
		escape_csv(doc->out, cells ? doc->csv_file : "path");
	for (size_t i = 0; i < table->column_count; i++) {
		if (!table->columns[i].key)
			continue;
		if (!first)
			pgo_out_char(doc->out, ',');
		first = false;
		cell_write_csv(doc->out, cells ? doc_resolve(doc, cells[i])
					       : cell_text(table->columns[i].key));
	}
	pgo_out_char(doc->out, '\n');
}

static void open_json_row(struct table *table, const struct cell *cells)
{
	struct doc *doc = table->doc;

	pgo_json_begin_object(&doc->json, NULL);
	for (size_t i = 0; i < table->column_count; i++)
		if (table->columns[i].key)
			cell_write_json(&doc->json, table->columns[i].key,
					doc_resolve(doc, cells[i]));
}

void table_begin(struct table *table, struct doc *doc, const char *key,
		 const struct column *columns, size_t column_count)
{
	assert(column_count <= MAX_COLUMNS);
	*table = (struct table){ .doc = doc, .columns = columns, .column_count = column_count };
	doc_begin_array(doc, key);
	if (doc->format == FORMAT_CSV && doc->csv_columns != columns) {
		if (doc->csv_columns)
			pgo_out_char(doc->out, '\n');
		doc->csv_columns = columns;
		write_csv_row(table, NULL);
	}
}

void table_open_row(struct table *table, const struct cell *cells, size_t count)
{
	assert(count == table->column_count);
	(void)count;
	if (table->doc->format == FORMAT_TEXT)
		add_text_row(table, cells);
	else if (table->doc->format == FORMAT_JSON)
		open_json_row(table, cells);
	else if (table->doc->format == FORMAT_CSV)
		write_csv_row(table, cells);
	else if (table->doc->format == FORMAT_MARKDOWN)
		write_markdown_row(table, cells);
	table->rows++;
	table->doc->started = true;
}

void table_row(struct table *table, const struct cell *cells, size_t count)
{
	table_open_row(table, cells, count);
	doc_end_object(table->doc);
}

void table_end(struct table *table)
{
	release_held_rows(table);
	doc_end_array(table->doc);
	if (table->doc->format == FORMAT_MARKDOWN && table->rows)
		pgo_out_char(table->doc->out, '\n');
}
