/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/code_writer.h"

#include "base/escape.h"
#include "binary/hottest.h"
#include "codec/record.h"
#include "support/memory.h"

static int by_start(const void *left, const void *right)
{
	const struct block_start *a = left, *b = right;

	if (a->section != b->section)
		return PGO_COMPARE(a->section, b->section);
	return a->address != b->address ? PGO_COMPARE(a->address, b->address)
					: PGO_COMPARE(a->index, b->index);
}

void code_writer_enter(struct code_writer *writer, const struct pgo_record *record)
{
	bool relocatable = pgo_object_is_relocatable(writer->symbolizer->obj);

	writer->record = record;
	writer->starts.count = 0;
	for (uint32_t i = 0; record && i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];

		vec_push(&writer->starts,
			 (struct block_start){ relocatable ? record->ranges[block->range].section
							   : 0,
					       i, pgo_block_address(record, block) });
	}
	if (record && record->range_count > 1)
		pgo_vec_sort(&writer->starts, by_start);
}

void code_writer_deinit(struct code_writer *writer)
{
	pgo_vec_deinit(&writer->starts);
}

/* Empty blocks share the address of the next; the last of them all holds the instruction. */
static const struct pgo_block *block_at(const struct code_writer *writer,
					const struct reference *reference)
{
	const struct block_start key = { reference->section, UINT32_MAX, reference->address };
	size_t next = pgo_vec_lower_bound(&writer->starts, &key, by_start);
	const struct block_start *start = next ? &writer->starts.items[next - 1] : NULL;

	if (!start || start->section != key.section || start->address != key.address)
		return NULL;
	return &writer->record->blocks[start->index];
}

void code_write_block_name(struct pgo_out *out, uint32_t id)
{
	pgo_out_text(out, "BB");
	pgo_out_decimal(out, id);
}

static void write_label(struct code_writer *writer, struct pgo_out *out, const char *name,
			const char *suffix, uint64_t offset)
{
	pgo_out_text(out, " <");
	pgo_escape_text(out, doc_symbol(writer->doc, name));
	pgo_escape_text(out, suffix);
	if (offset) {
		bool negative = offset > INT64_MAX;

		pgo_out_text(out, negative ? "-0x" : "+0x");
		pgo_out_hex(out, negative ? -offset : offset, 1);
	}
	pgo_out_char(out, '>');
}

static void write_reference(struct code_writer *writer, struct pgo_out *out,
			    const struct instruction *instruction)
{
	const struct reference *reference = &instruction->reference;

	pgo_out_hex(out, reference->shown, 1);
	if (reference->import.name) {
		write_label(writer, out, reference->import.name, reference->import.suffix, 0);
		return;
	}

	const struct pgo_block *block =
		instruction->kind == INSTRUCTION_JUMP ? block_at(writer, reference) : NULL;

	if (block) {
		pgo_out_text(out, " <");
		code_write_block_name(out, block->id);
		pgo_out_char(out, '>');
		return;
	}

	struct code_symbol nearest =
		symbolizer_find(writer->symbolizer, reference->section, reference->address);

	if (nearest.name)
		write_label(writer, out, nearest.name, "", reference->address - nearest.address);
}

void code_write_instruction(struct code_writer *writer, struct pgo_out *out,
			    const struct instruction *instruction)
{
	const char *text = instruction->text;

	if (instruction->reference.present) {
		pgo_out_bytes(out, text, instruction->reference.text_offset);
		write_reference(writer, out, instruction);
		text += instruction->reference.text_offset;
	}
	pgo_out_text(out, text);
}

double code_total_frequency(const struct pgo_record *record)
{
	double total = 0;

	for (uint32_t i = 0; i < record->block_count; i++)
		total += (double)record->blocks[i].frequency;
	return total;
}

void code_write_block_weight(struct pgo_out *out, const struct pgo_function *function,
			     const struct pgo_record *record, const struct pgo_block *block,
			     double total, const struct listing_observed *observed)
{
	if (!pgo_record_has(record, PGO_FEATURE_FREQUENCIES))
		return;
	pgo_out_text(out, "count ");
	pgo_out_text(out, SHOW_CELL(cell_doubted(pgo_function_block_count(function, record, block),
						 pgo_function_is_suspect(function))));
	listing_observed_write_count(out, observed, block);
	/* Where nothing ran, the frequencies are the compiler's guesses. */
	pgo_out_text(out, function->profile == PGO_PROFILE_RAN ? ", " : ", an estimated ");
	pgo_out_text(out, SHOW_SHARE((double)block->frequency / total));
	pgo_out_text(out, " of the function");
}

void code_write_function_weight(struct pgo_out *out, const struct pgo_inventory *inventory,
				const struct pgo_function *function,
				const struct listing_observed *observed)
{
	pgo_out_text(out, "entry count ");
	pgo_out_text(out, SHOW_CELL(cell_count(function->entry_count)));
	listing_observed_write_entries(out, observed);
	if (function->flags & PGO_FUNCTION_FOLDED) {
		pgo_out_text(out, ", folded into another function");
	} else if (function->profile == PGO_PROFILE_NONE) {
		pgo_out_text(out, ", no profile");
	} else if (pgo_function_is_suspect(function)) {
		pgo_out_text(out, ", suspect counts");
	} else if (function->total_count.value) {
		pgo_out_text(out, ", ");
		pgo_out_text(out, SHOW_SHARE(hottest_share(inventory, function)));
		pgo_out_text(out, " of all block executions");
		if (function->count_quality == PGO_QUALITY_REPAIRED)
			pgo_out_text(out, ", repaired counts");
	}
}
