/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_function.h"

#include <pgometa/blockmap.h>

#include "elf/gcc_functions.h"
#include "elf/object.h"
#include "toolchain/map_flags.h"

#define STRING(token) #token
#define EXPANDED_STRING(macro) STRING(macro)

enum {
	/* Version 2 needs no call sites, which asm statements hide, and LLVM 19 reads it too. */
	MAP_VERSION = 2,
	/* A frequency is at least 1, which must still round to a count of 0. */
	FREQUENCY_SCALE = 1024,
	/* From this count up, an edge's count has more digits than its printed probability. */
	PRECISE_EDGE_COUNTS = 1000
};

void gcc_label_write(struct pgo_out *out, gcc_label label)
{
	pgo_out_text(out, ".LPGO");
	pgo_out_decimal(out, label);
}

static void write_number(struct pgo_out *out, const char *before, uint64_t number)
{
	pgo_out_text(out, before);
	pgo_out_decimal(out, number);
}

static void write_distance(struct pgo_out *out, gcc_label from, gcc_label to)
{
	if (from == to) {
		pgo_out_text(out, ",0");
		return;
	}
	pgo_out_char(out, ',');
	gcc_label_write(out, to);
	pgo_out_char(out, '-');
	gcc_label_write(out, from);
}

static void write_address(struct pgo_out *out, gcc_label label)
{
	pgo_out_text(out, "\n\t.dc.a\t");
	gcc_label_write(out, label);
}

/* A section that lives and dies with the code's: in its group ("?"), and linked to it ("o"). */
static void push_companion(struct pgo_out *out, const char *name, const char *type, gcc_label code)
{
	pgo_out_printf(out, "\t.pushsection\t%s,\"o?\",%%%s,", name, type);
	gcc_label_write(out, code);
}

static void pop_section(struct pgo_out *out)
{
	pgo_out_text(out, "\n\t.popsection\n");
}

static uint64_t executions(struct gcc_count count)
{
	return pgo_gcc_quality_is_count(count.quality) ? count.value : 0;
}

/* Checks the edges, marks the landing pads, and says whether an edge leads to the first block. */
static bool follow_edges(struct gcc_function *f, struct pgo_map *ids, bool *loops_to_first,
			 struct pgo_error *err)
{
	for (size_t i = 0; i < f->blocks.count; i++) {
		const uint64_t *index = pgo_map_insert(ids, f->blocks.items[i].id, 0, i);

		if (!index)
			return pgo_fail_nomem(err);
		if (*index != i)
			return pgo_fail(err, PGO_E_MALFORMED, "block %u occurs twice",
					f->blocks.items[i].id);
	}
	for (size_t i = 0; i < f->edges.count; i++) {
		const struct gcc_edge *edge = &f->edges.items[i];
		const uint64_t *index = pgo_map_find(ids, edge->block, 0);

		if (!index)
			return pgo_fail(err, PGO_E_MALFORMED, "there is no block %u", edge->block);
		if (edge->flags & GCC_EDGE_EXCEPTION)
			f->blocks.items[*index].flags |= PGO_BLOCK_EH_PAD;
		*loops_to_first |= *index == 0;
	}
	return true;
}

/* LLVM's first block runs once for each call. GCC's can be the head of a loop. */
static bool prepend_entry(struct gcc_function *f)
{
	struct gcc_edge edge = { .block = f->blocks.items[0].id };

	f->entry.flags = PGO_BLOCK_FALLS_THROUGH;
	f->entry.first_edge = f->edges.count;
	f->entry.edge_count = 1;
	if (!pgo_vec_push(&f->edges, edge) || !pgo_vec_reserve(&f->blocks, 1))
		return false;
	memmove(f->blocks.items + 1, f->blocks.items, f->blocks.count++ * sizeof(f->entry));
	f->blocks.items[0] = f->entry;
	for (size_t i = 1; i < f->ranges.count; i++)
		f->ranges.items[i].first_block++;
	return true;
}

static void write_range(const struct gcc_function *f, size_t index, struct pgo_out *out)
{
	const struct gcc_range *range = &f->ranges.items[index];
	size_t end = index + 1 < f->ranges.count ? range[1].first_block : f->blocks.count;
	gcc_label previous_end = range->start;

	write_address(out, range->start);
	write_number(out, "\n\t.uleb128 ", end - range->first_block);
	for (size_t i = range->first_block; i < end; i++) {
		const struct gcc_block *block = &f->blocks.items[i];
		gcc_label start = i == range->first_block ? range->start : block->start;

		write_number(out, "\n\t.uleb128 ", block->id);
		write_distance(out, previous_end, start);
		write_distance(out, start, block->end);
		write_number(out, ",", block->flags);
		previous_end = block->end;
	}
}

static uint64_t frequency_of(const struct gcc_block *block, struct gcc_count entry)
{
	pgo_u128 frequency;

	if (pgo_gcc_quality_is_count(entry.quality))
		frequency = (pgo_u128)executions(block->count) * FREQUENCY_SCALE;
	else
		frequency =
			(pgo_u128)block->count.value * FREQUENCY_SCALE / PGO_MAX(entry.value, 1);
	return frequency ? pgo_clamp_u64(frequency) : 1;
}

/* GCC's probabilities need not add up: it marks every edge of a cold block "never". */
static void write_successors(const struct gcc_function *f, const struct gcc_block *block,
			     struct pgo_out *out)
{
	size_t end = block->first_edge + block->edge_count;
	bool by_count = block->count.value >= PRECISE_EDGE_COUNTS;
	pgo_u128 counts = 0, per_mille = 0;

	for (size_t i = block->first_edge; i < end; i++) {
		by_count &= f->edges.items[i].count.quality != PGO_GCC_NO_COUNT;
		counts += f->edges.items[i].count.value;
		per_mille += f->edges.items[i].per_mille;
	}

	pgo_u128 sum = by_count ? counts : per_mille;

	write_number(out, ",", block->edge_count);
	for (size_t i = block->first_edge; i < end; i++) {
		const struct gcc_edge *edge = &f->edges.items[i];
		pgo_u128 share = by_count ? edge->count.value : edge->per_mille;

		write_number(out, ",", edge->block);
		write_number(out, ",",
			     sum ? (uint64_t)(share * PGO_PROBABILITY_ONE / sum)
				 : PGO_PROBABILITY_ONE / block->edge_count);
	}
}

static void write_record(const struct gcc_function *f, gcc_label section, struct pgo_out *out)
{
	unsigned features = PGO_FEATURE_ENTRY_COUNT | PGO_FEATURE_FREQUENCIES |
			    PGO_FEATURE_PROBABILITIES |
			    (f->ranges.count > 1 ? PGO_FEATURE_RANGES : 0);

	push_companion(out, MAP_SECTION_NAME, EXPANDED_STRING(SHT_LLVM_BB_ADDR_MAP), section);
	write_number(out, "\n\t.byte\t", MAP_VERSION);
	write_number(out, ",", features);
	if (features & PGO_FEATURE_RANGES)
		write_number(out, "\n\t.uleb128 ", f->ranges.count);
	for (size_t i = 0; i < f->ranges.count; i++)
		write_range(f, i, out);
	write_number(out, "\n\t.uleb128 ", executions(f->entry.count));
	for (size_t i = 0; i < f->blocks.count; i++) {
		write_number(out, "\n\t.uleb128 ",
			     frequency_of(&f->blocks.items[i], f->entry.count));
		write_successors(f, &f->blocks.items[i], out);
	}
	pop_section(out);
}

static void write_quality(const struct gcc_function *f, gcc_label section, struct pgo_out *out)
{
	push_companion(out, PGO_GCC_SECTION, "progbits", section);
	write_number(out, "\n\t.byte\t", PGO_GCC_VERSION);
	write_number(out, ",", f->entry.count.quality);
	write_number(out, ",", f->outcome);
	write_number(out, ",", f->flags);
	write_address(out, f->entry.start);
	pop_section(out);
}

static int by_callee(const void *left, const void *right)
{
	struct gcc_text a = ((const struct gcc_call *)left)->callee;
	struct gcc_text b = ((const struct gcc_call *)right)->callee;
	int order = memcmp(a.at, b.at, PGO_MIN(gcc_text_size(a), gcc_text_size(b)));

	return order ? order : PGO_COMPARE(gcc_text_size(a), gcc_text_size(b));
}

static void write_reference(struct pgo_out *out, struct gcc_text symbol)
{
	pgo_out_text(out, "\n\t.reloc\t.,BFD_RELOC_NONE,");
	pgo_out_bytes(out, symbol.at, gcc_text_size(symbol));
}

/* LLVM's layout, but not its section type, by which lld would reorder the functions. */
static void write_calls(struct gcc_function *f, struct pgo_out *out)
{
	uint64_t count = 0;

	pgo_vec_sort(&f->calls, by_callee);
	pgo_out_text(out, "\t.pushsection\t" PGO_GCC_CALLS_SECTION ",\"e\",%progbits");
	for (size_t i = 0; i < f->calls.count; i++) {
		const struct gcc_call *call = &f->calls.items[i];

		count = pgo_add_sat(count, call->count);
		if (i + 1 < f->calls.count && gcc_text_equals(call->callee, call[1].callee))
			continue;
		write_reference(out, f->name);
		write_reference(out, call->callee);
		write_number(out, "\n\t.quad\t", count);
		count = 0;
	}
	pop_section(out);
}

bool gcc_function_write(struct gcc_function *f, gcc_label section, struct pgo_out *out,
			struct pgo_error *err)
{
	struct gcc_count first = f->blocks.items[0].count;
	bool needs_entry = first.value != f->entry.count.value ||
			   executions(first) != executions(f->entry.count);
	struct pgo_map ids = { 0 };
	bool ok = follow_edges(f, &ids, &needs_entry, err);

	pgo_map_deinit(&ids);
	if (!ok)
		return false;
	if (needs_entry && !prepend_entry(f))
		return pgo_fail_nomem(err);
	write_record(f, section, out);
	write_quality(f, section, out);
	if (f->calls.count)
		write_calls(f, out);
	f->ranges.count = f->blocks.count = f->edges.count = f->calls.count = 0;
	return true;
}

void gcc_function_deinit(struct gcc_function *function)
{
	pgo_vec_deinit(&function->ranges);
	pgo_vec_deinit(&function->blocks);
	pgo_vec_deinit(&function->edges);
	pgo_vec_deinit(&function->calls);
}
