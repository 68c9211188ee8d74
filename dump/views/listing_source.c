/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing_source.h"

#include "base/escape.h"
#include "binary/discriminator_encoding.h"
#include "support/memory.h"

/* As in objdump: the lines that lead up to one that is shown for the first time. */
enum {
	CONTEXT_LINES = 5
};

static void print_scope(struct doc *doc, const struct source_scope *scope)
{
	const char *name = doc_symbol(doc, scope->function);

	pgo_escape_text(doc->out, name);
	pgo_out_text(doc->out, pgo_ends_with(name, ")") ? ":\n" : "():\n");
}

static enum pgo_discriminator_encoding encoding_at(struct listing_source *listing, uint64_t address)
{
	if (listing->encoding)
		return listing->encoding - 1;

	const source_rows *unit = source_unit_at(listing->map, address);
	uint64_t *encoding =
		must_have(pgo_map_insert(&listing->encodings, (uintptr_t)unit, 0, PGO_NO_INDEX));

	if (*encoding == PGO_NO_INDEX)
		*encoding = discriminator_encoding_of_unit(listing->map, unit);
	return *encoding;
}

static void print_position(struct pgo_out *out, const struct source_position *position,
			   enum pgo_discriminator_encoding encoding)
{
	struct pgo_discriminator_text fields;

	pgo_escape_text(out, position->file ? position->file : "??");
	pgo_out_char(out, ':');
	pgo_out_decimal(out, position->line);
	if (position->discriminator)
		pgo_out_printf(
			out, " (discriminator %u: %s)", position->discriminator,
			pgo_discriminator_describe(position->discriminator, encoding, &fields));
	pgo_out_char(out, '\n');
}

static void print_lines(struct pgo_out *out, struct listing_source *listing,
			const struct source_position *position)
{
	uint64_t *furthest =
		must_have(pgo_map_insert(&listing->furthest, (uintptr_t)position->file, 0, 0));
	uint64_t line = position->line;

	if (line > *furthest) {
		line = PGO_MAX(*furthest + 1, line - PGO_MIN(line, CONTEXT_LINES));
		*furthest = position->line;
	}
	for (; line <= position->line; line++) {
		const char *text =
			listing->read_line(listing->user, position->file, (uint32_t)line);

		if (text) {
			pgo_escape(out, text, "\t", (const char *[]){ "\t" });
			pgo_out_char(out, '\n');
		}
	}
}

void listing_source_print(struct doc *doc, struct listing_source *listing, uint32_t section,
			  uint64_t address)
{
	uint64_t in_map = source_address(listing->map, section, address);
	const struct source_row *row = source_row_at(listing->map, in_map);

	if (!row)
		return;

	const struct source_position *position = &row->position;
	bool new_line = position->file != listing->position.file ||
			position->line != listing->position.line;

	if (listing->positions && row->scope != listing->scope && row->scope &&
	    row->scope->function)
		print_scope(doc, row->scope);
	if (listing->positions &&
	    (new_line || position->discriminator != listing->position.discriminator))
		print_position(doc->out, position, encoding_at(listing, in_map));
	if (listing->read_line && new_line && position->file && position->line)
		print_lines(doc->out, listing, position);
	listing->scope = row->scope;
	if (listing->positions || position->line)
		listing->position = *position;
}

void listing_source_restart(struct listing_source *listing)
{
	listing->scope = NULL;
	listing->position = (struct source_position){ 0 };
}

void listing_source_deinit(struct listing_source *listing)
{
	pgo_map_deinit(&listing->furthest);
	pgo_map_deinit(&listing->encodings);
}
