/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/listing.h"

#include "base/escape.h"
#include "binary/heat.h"
#include "views/listing_line.h"
#include "views/listing_ranges.h"

/* objdump's rule: so many zero bytes are not worth decoding. */
enum {
	SKIPPED_ZEROS = 8
};

struct printer {
	struct code_writer *writer;
	struct pgo_out *out;
	struct binary *binary;
	const struct listing_options *options;

	uint32_t section;
	unsigned width;
	const struct pgo_function *function; /* whose record the writer has entered */
	double total_frequency;
};

static const char *color_of(const struct printer *p, struct pgo_count count)
{
	static const char *const colors[HEAT_LEVELS] = { [HEAT_COLD] = "\033[34m",
							 [HEAT_MILD] = "\033[32m",
							 [HEAT_WARM] = "\033[33m",
							 [HEAT_HOT] = "\033[31m",
							 [HEAT_HOTTEST] = "\033[1;31m" };

	return p->writer->doc->color ? colors[heat_of(&p->binary->inventory->summary,
						      heat_trusted_count(p->function, count))]
				     : NULL;
}

static void print_label(struct printer *p, uint64_t address, const char *name, const char *suffix)
{
	pgo_out_char(p->out, '\n');
	pgo_out_hex(p->out, address, p->binary->obj->target.address_size * 2U);
	pgo_out_text(p->out, " <");
	pgo_escape_text(p->out, name ? doc_symbol(p->writer->doc, name) : "?");
	pgo_escape_text(p->out, suffix);
	pgo_out_text(p->out, ">:\n");
	if (p->options->source)
		listing_source_restart(p->options->source);
}

static void print_instruction(struct printer *p, const struct instruction *instruction,
			      const char *color)
{
	if (p->options->source)
		listing_source_print(p->writer->doc, p->options->source, p->section,
				     instruction->address);
	listing_print_line(p->writer, instruction, p->width, !p->options->hide_bytes, color);
}

static void print_instructions(struct printer *p, uint64_t at, uint64_t end, const char *color)
{
	struct instruction instruction;

	for (; at < end && decode_instruction(p->writer->decoder, p->section, at, &instruction);
	     at += instruction.bytes.size)
		print_instruction(p, &instruction, color);
}

static void print_exits(struct printer *p, const struct pgo_block *block)
{
	const struct pgo_record *record = p->writer->record;
	const char *separator = " -> ";

	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct pgo_edge *edge = &record->edges[block->first_edge + i];

		pgo_out_text(p->out, separator);
		code_write_block_name(p->out, edge->id);
		pgo_out_char(p->out, ' ');
		pgo_out_text(p->out, SHOW_SHARE((double)edge->probability / PGO_PROBABILITY_ONE));
		listing_observed_write_probability(p->out, p->options->observed, block, edge->id);
		separator = ", ";
	}
	if (block->flags & (PGO_BLOCK_RETURN | PGO_BLOCK_TAIL_CALL)) {
		pgo_out_text(p->out, separator);
		pgo_out_text(p->out, block->flags & PGO_BLOCK_TAIL_CALL ? "tail call" : "return");
	}
}

static void print_block_heading(struct printer *p, const struct pgo_block *block, const char *color)
{
	const struct pgo_record *record = p->writer->record;

	if (color)
		pgo_out_text(p->out, color);
	pgo_out_char(p->out, '<');
	code_write_block_name(p->out, block->id);
	pgo_out_text(p->out, block->flags & PGO_BLOCK_EH_PAD ? "> (landing pad):" : ">:");
	if (record->features & PGO_FEATURE_FREQUENCIES)
		pgo_out_char(p->out, ' ');
	code_write_block_weight(p->out, p->function, record, block, p->total_frequency,
				p->options->observed);
	print_exits(p, block);
	pgo_out_text(p->out, color ? COLOR_RESET "\n" : "\n");
}

static void print_function_heading(struct printer *p, const struct listing_range *span)
{
	const struct pgo_function *function = p->function;
	const char *input = binary_input_of(p->binary, function);
	const char *name = span->range ? NULL : function->name;

	if (!name) {
		struct code_symbol nearest =
			symbolizer_find(p->writer->symbolizer, p->section, span->start);

		name = nearest.size && nearest.address == span->start ? nearest.name
								      : function->name;
	}
	print_label(p, span->start, name, "");
	if (span->range) {
		pgo_out_text(p->out, "; split from the function at ");
		pgo_out_hex(p->out, function->address, 1);
	} else {
		pgo_out_text(p->out, "; ");
		code_write_function_weight(p->out, p->binary->inventory, function,
					   p->options->observed);
	}
	if (input) {
		pgo_out_text(p->out, ", from ");
		pgo_escape_text(p->out, input);
	}
	pgo_out_char(p->out, '\n');
}

static void print_mapped(struct printer *p, const struct listing_range *span)
{
	if (p->function != span->function) {
		p->function = span->function;
		code_writer_enter(p->writer, binary_record(p->binary, p->function));
		p->total_frequency =
			p->writer->record ? code_total_frequency(p->writer->record) : 0;
		listing_observed_enter(p->options->observed, p->writer->record);
	}

	const struct pgo_record *record = p->writer->record;
	struct pgo_count only = p->binary->selection->address;

	if (!record || (only.known && (only.value < span->start || only.value >= span->end)))
		return;
	print_function_heading(p, span);

	const struct pgo_range *range = &record->ranges[span->range];

	for (uint32_t i = 0; i < range->block_count; i++) {
		const struct pgo_block *block = &record->blocks[range->first_block + i];
		const char *color =
			color_of(p, pgo_function_block_count(p->function, record, block));
		uint64_t start = pgo_block_address(record, block), end = start + block->size;

		if (only.known && !block_holds(record, block, only.value))
			continue;
		print_block_heading(p, block, color);
		print_instructions(p, start, end, color);
		if (!only.known && i + 1 < range->block_count)
			print_instructions(p, end, pgo_block_address(record, block + 1), NULL);
	}
}

/* The zero bytes at the instruction, in whole words unless they reach `end`. */
static size_t count_zeros(const struct printer *p, const struct instruction *instruction,
			  uint64_t end)
{
	struct pgo_bytes code;
	struct pgo_error unused;
	size_t zeros = 0;

	if (instruction->bytes.data[0] ||
	    !pgo_section_data(p->binary->file, p->section, &code, &unused))
		return 0;

	size_t limit = PGO_MIN((size_t)(code.data + code.size - instruction->bytes.data),
			       end - instruction->address);

	while (zeros < limit && !instruction->bytes.data[zeros])
		zeros++;
	return zeros == limit ? zeros : zeros / 4 * 4;
}

/* From one symbol to the next. */
static void print_plain(struct printer *p, uint64_t at, uint64_t end)
{
	struct decoder *decoder = p->writer->decoder;
	struct instruction instruction;

	while (at < end && decode_instruction(decoder, p->section, at, &instruction)) {
		struct import import = decoder->import_at(decoder, at);
		size_t zeros = count_zeros(p, &instruction, end);

		if (import.name)
			print_label(p, at, import.name, import.suffix);
		if (zeros >= SKIPPED_ZEROS)
			pgo_out_text(p->out, "\t...\n");
		else
			print_instruction(p, &instruction, NULL);
		at += zeros >= SKIPPED_ZEROS ? zeros : instruction.bytes.size;
	}
}

static void print_unmapped(struct printer *p, const struct listing_range *span)
{
	struct decoder *decoder = p->writer->decoder;

	p->function = NULL;
	code_writer_enter(p->writer, NULL);
	for (uint64_t at = span->start, next; at < span->end; at = next) {
		struct code_symbol nearest = symbolizer_find(p->writer->symbolizer, p->section, at);

		next = PGO_MIN(symbolizer_next(p->writer->symbolizer, p->section, at), span->end);
		if (nearest.address == at && !decoder->import_at(decoder, at).name)
			print_label(p, at, nearest.name, "");
		print_plain(p, at, next);
	}
}

static void enter_section(struct printer *p, uint32_t index)
{
	const struct pgo_object *obj = p->binary->obj;
	const struct pgo_section *section = &obj->sections[index];

	p->section = index;
	p->width = listing_address_width(section->address + section->size, obj->target);
	doc_heading(p->writer->doc, "Disassembly of section %s:", section->name);
}

static bool is_listed(const struct printer *p, const struct pgo_section *section)
{
	return section->type != SHT_NOBITS &&
	       (!p->options->sections.count || sections_include(section, p->options->sections));
}

bool listing_print(struct code_writer *writer, struct binary *binary,
		   const struct listing_options *options)
{
	struct printer p = { writer, writer->doc->out, binary, options };
	listing_ranges spans = listing_ranges_find(binary, writer->symbolizer);

	for (size_t i = 0; i < spans.count; i++) {
		const struct listing_range *span = &spans.items[i];

		if (!is_listed(&p, &binary->file->sections[span->section]))
			continue;
		if (span->section != p.section)
			enter_section(&p, span->section);
		if (span->function)
			print_mapped(&p, span);
		else
			print_unmapped(&p, span);
	}
	pgo_vec_deinit(&spans);
	return p.section != 0;
}
