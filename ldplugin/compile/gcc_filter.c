/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/gcc_filter.h"

#include <pgometa/blockmap.h>

#include "compile/gcc_function.h"
#include "compile/gcc_sections.h"
#include "elf/gcc_functions.h"

enum mode {
	MODE_COMPILER,
	MODE_ASM_STATEMENT,
	MODE_TOP_LEVEL_ASM
};

struct filter {
	const struct gcc_target *target;
	const struct pgo_unit *unit;
	struct pgo_out *out;
	struct pgo_error *err;
	struct pgo_names unit_names; /* numbered as the unit's functions are */

	enum mode mode;
	bool intel_syntax;
	struct gcc_sections sections;
	struct pgo_map section_labels; /* section -> the label that its map is linked to */
	gcc_label label;	       /* the newest */
	bool at_label;		       /* no byte has come since, in the same section */

	struct gcc_text declared; /* the function that the last .type named */
	struct gcc_text symbol;	  /* a function's symbol that awaits its first block, or empty */
	gcc_label symbol_label;

	struct gcc_function function;
	uint32_t entry_section;

	/* The function's last block. */
	struct gcc_block *block; /* or NULL once it can get no more code */
	uint32_t block_section;
	bool has_code, has_new_code; /* at all, and since its end was last marked */
	bool has_successors;	     /* GCC lists them before the last instruction */
	bool is_padded;		     /* alignment has followed that list */
};

#define not_understood(f, ...) pgo_fail((f)->err, PGO_E_MALFORMED, __VA_ARGS__)

static bool in_function(const struct filter *f)
{
	return f->function.blocks.count;
}

/* Jump tables and exception tables come between blocks, in other sections. */
static bool in_block(const struct filter *f)
{
	return f->block && f->block_section == f->sections.state.current;
}

static gcc_label label_here(struct filter *f)
{
	if (!f->at_label) {
		gcc_label_write(f->out, ++f->label);
		pgo_out_text(f->out, ":\n");
		f->at_label = true;
	}
	return f->label;
}

/* Call before anything that is not the block's code moves the assembler's position. */
static void mark_block_end(struct filter *f)
{
	if (!in_block(f))
		return;
	if (!f->has_code)
		f->block->start = label_here(f);
	if (!f->has_code || f->has_new_code)
		f->block->end = label_here(f);
	f->has_new_code = false;
}

static void close_block(struct filter *f)
{
	mark_block_end(f);
	f->block = NULL;
}

/* A block starts at its first code, since GCC's comment comes before the alignment. */
static void note_code(struct filter *f)
{
	if (in_block(f)) {
		if (!f->has_code)
			f->block->start = label_here(f);
		f->has_code = f->has_new_code = true;
	}
	f->at_label = false;
}

/* A clone's name is its original's with suffixes, such as f.part.0.isra.0. */
static enum pgo_outcome outcome_of(const struct filter *f, struct gcc_text name)
{
	while (name.end) {
		uint32_t index = pgo_names_find(&f->unit_names, name.at, gcc_text_size(name));

		if (index != PGO_NO_INDEX)
			return f->unit->functions.items[index].outcome;
		name.end = memrchr(name.at, '.', gcc_text_size(name));
	}
	return f->unit->flags & PGO_UNIT_COMPLETE ? PGO_OUTCOME_EXEMPT : PGO_OUTCOME_UNKNOWN;
}

static unsigned flags_of(const struct filter *f, struct gcc_text name)
{
	enum pgo_profile_state state = f->unit->profile.state;
	bool without_file = state == PGO_STATE_MISSING || state == PGO_STATE_EMPTY ||
			    state == PGO_STATE_DAMAGED;

	return (without_file ? PGO_GCC_WITHOUT_FILE : 0) |
	       (gcc_text_is(name, "main") ? PGO_GCC_MAIN : 0);
}

static bool begin_function(struct filter *f)
{
	if (in_function(f))
		return not_understood(f, "the function before has no .size");
	if (!gcc_text_size(f->symbol))
		return not_understood(f, "a function has no symbol");
	f->function.name = f->symbol;
	f->function.outcome = outcome_of(f, gcc_text_unquoted(f->symbol));
	f->function.flags = flags_of(f, gcc_text_unquoted(f->symbol));
	f->function.entry = (struct gcc_block){ .start = f->symbol_label, .end = label_here(f) };
	f->entry_section = f->sections.state.current;
	return true;
}

static bool begin_block(struct filter *f, struct gcc_text text)
{
	struct gcc_function *function = &f->function;
	struct gcc_block_comment comment;

	if (!gcc_comment_read_block(text, &comment))
		return not_understood(f, "a BLOCK comment has an unknown form");
	close_block(f);
	if (comment.starts_function && !begin_function(f))
		return false;
	if (!comment.starts_function && !in_function(f))
		return not_understood(f, "a block lies outside any function");

	struct gcc_range range = { f->symbol_label, function->blocks.count };
	struct gcc_block block = { .id = comment.id,
				   .count = comment.count,
				   .first_edge = function->edges.count };

	if (!gcc_text_size(f->symbol) && f->block_section != f->sections.state.current)
		return not_understood(f, "a block lies in another section than its symbol");
	if ((gcc_text_size(f->symbol) && !pgo_vec_push(&function->ranges, range)) ||
	    !pgo_vec_push(&function->blocks, block))
		return pgo_fail_nomem(f->err);
	f->symbol.end = f->symbol.at;
	f->block = &function->blocks.items[function->blocks.count - 1];
	f->block_section = f->sections.state.current;
	f->has_code = f->has_new_code = f->has_successors = f->is_padded = false;
	return true;
}

static bool add_successor(struct filter *f, const struct gcc_edge *edge)
{
	if (edge->block == GCC_EXIT_BLOCK) {
		f->block->flags |= PGO_BLOCK_RETURN;
		if (edge->flags & GCC_EDGE_TAIL_CALL)
			f->block->flags |= PGO_BLOCK_TAIL_CALL;
		return true;
	}
	if (edge->flags & GCC_EDGE_FALLS_THROUGH)
		f->block->flags |= PGO_BLOCK_FALLS_THROUGH;
	f->block->edge_count++;
	return pgo_vec_push(&f->function.edges, *edge);
}

static bool read_edges(struct filter *f, struct gcc_text list, bool successors)
{
	struct gcc_edge edge = { 0 };
	enum pgo_step step;

	if (!f->block)
		return not_understood(f, "a list of edges belongs to no block");
	/* The other predecessors are known from their successors. */
	if (!successors && f->function.blocks.count > 1)
		return true;
	f->has_successors = successors;
	while ((step = gcc_comment_next_edge(&list, &edge)) == PGO_STEP_ITEM) {
		if (successors && !add_successor(f, &edge))
			return pgo_fail_nomem(f->err);
		if (!successors && edge.block == GCC_ENTRY_BLOCK)
			f->function.entry.count = edge.count;
	}
	return step == PGO_STEP_END || not_understood(f, "a list of edges has an unknown form");
}

static bool end_function(struct filter *f)
{
	close_block(f);
	f->symbol.end = f->symbol.at;
	if (f->sections.state.current != f->entry_section)
		return not_understood(f, "a function ends in another section than it starts in");

	/* The assembler makes a map section for each label that one is linked to. */
	const uint64_t *label =
		pgo_map_insert(&f->section_labels, f->entry_section, 0, f->function.entry.start);

	if (!label)
		return pgo_fail_nomem(f->err);
	return gcc_function_write(&f->function, (gcc_label)*label, f->out, f->err);
}

static bool read_instruction(struct filter *f, struct gcc_text line)
{
	note_code(f);
	if (!in_block(f))
		return true;

	struct gcc_instruction instruction = f->target->decode(line, f->intel_syntax);
	struct gcc_call call = { instruction.symbol, f->block->count.value };
	bool is_tail_call = f->block->flags & PGO_BLOCK_TAIL_CALL;

	if (instruction.transfer == GCC_TRANSFER_JUMP && !is_tail_call) {
		if (instruction.indirect)
			f->block->flags |= PGO_BLOCK_INDIRECT_BRANCH;
		return true;
	}
	if (!gcc_text_size(call.callee) || !call.count ||
	    !pgo_gcc_quality_is_count(f->block->count.quality))
		return true;
	if (!pgo_vec_push(&f->function.calls, call))
		return pgo_fail_nomem(f->err);
	return true;
}

static bool is_alignment(struct gcc_text directive)
{
	return gcc_text_is(directive, ".p2align") || gcc_text_is(directive, ".align") ||
	       gcc_text_is(directive, ".balign");
}

/* Prefixes for TLS, and instructions that the assembler may not know, are written as data. */
static bool may_be_code(struct gcc_text directive)
{
	return gcc_text_is(directive, ".byte") || gcc_text_is(directive, ".value") ||
	       gcc_text_is(directive, ".inst");
}

static bool follow_section(struct filter *f, struct gcc_text directive, struct gcc_text operands)
{
	mark_block_end(f);
	f->at_label = false;
	if (!gcc_sections_follow(&f->sections, directive, operands))
		return pgo_fail_nomem(f->err);
	return true;
}

static bool read_directive(struct filter *f, struct gcc_text operands)
{
	struct gcc_text directive = gcc_text_take_word(&operands);

	if (gcc_text_is(directive, ".loc") || gcc_text_starts_with(directive, ".cfi_"))
		return true;
	if (gcc_sections_is_directive(directive))
		return follow_section(f, directive, operands);
	if (gcc_text_is(directive, ".size")) {
		struct gcc_text name = gcc_text_take_until(&operands, ',');

		/* A thunk has a symbol, but no blocks. */
		if (gcc_text_equals(name, f->symbol))
			f->symbol.end = f->symbol.at;
		return !in_function(f) || !gcc_text_equals(name, f->function.name) ||
		       end_function(f);
	}
	if (gcc_text_is(directive, ".type") && gcc_text_ends_with(operands, "function")) {
		f->declared = gcc_text_take_until(&operands, ',');
	} else if (gcc_text_is(directive, ".intel_syntax")) {
		f->intel_syntax = true;
	} else if (may_be_code(directive) && !f->is_padded) {
		note_code(f);
	} else {
		if (is_alignment(directive) && in_block(f))
			f->is_padded = f->has_successors;
		if (f->has_code)
			mark_block_end(f);
		f->at_label = false;
	}
	return true;
}

static void read_label(struct filter *f, struct gcc_text name)
{
	if (!gcc_text_size(name) || !gcc_text_equals(name, f->declared))
		return;
	close_block(f);
	f->symbol = name;
	f->symbol_label = label_here(f);
}

/* `*line` is set to what the assembler needs of it. */
static bool read_comment(struct filter *f, struct gcc_text text, struct gcc_text *line)
{
	uint64_t number;
	bool ok;

	if (gcc_text_take(&text, "BLOCK ")) {
		ok = begin_block(f, text);
	} else if (gcc_text_take(&text, "PRED:")) {
		ok = read_edges(f, text, false);
	} else if (gcc_text_take(&text, "SUCC:")) {
		ok = read_edges(f, text, true);
	} else {
		if (gcc_text_take_number(&text, &number) && gcc_text_take(&text, " \"") &&
		    gcc_text_ends_with(text, "\" 1")) {
			note_code(f);
			f->mode = MODE_ASM_STATEMENT;
		}
		return true;
	}
	line->end = line->at;
	return ok;
}

/* Most of what -dA adds to debug information is comments, which the assembler is slow to skip. */
static void cut_comment(const struct filter *f, struct gcc_text *line)
{
	for (const char *at = line->at; at < line->end && *at != '"'; at++) {
		if (*at == '\t' &&
		    gcc_text_starts_with((struct gcc_text){ at, line->end }, f->target->trailer)) {
			line->end = at;
			return;
		}
	}
}

static bool read_compiler_line(struct filter *f, struct gcc_text *line)
{
	struct gcc_text text = *line;

	if (gcc_text_take(&text, f->target->comment))
		return read_comment(f, text, line);
	gcc_text_skip_blanks(&text);
	if (text.at == text.end)
		return true;
	if (*text.at == '#' || *text.at == '/') {
		if (gcc_text_is(text, "#APP") && !in_function(f) && !gcc_text_size(f->symbol))
			f->mode = MODE_TOP_LEVEL_ASM;
		cut_comment(f, line);
		return true;
	}
	if (text.at == line->at && text.end[-1] == ':') {
		read_label(f, (struct gcc_text){ text.at, text.end - 1 });
		return true;
	}
	if (*text.at != '.')
		return read_instruction(f, text);
	cut_comment(f, line);
	return read_directive(f, (struct gcc_text){ text.at, PGO_MAX(line->end, text.at) });
}

/* The programmer's own assembly can hold anything, a comment like GCC's included. */
static bool read_asm_line(struct filter *f, struct gcc_text line)
{
	if (gcc_text_is(line, f->mode == MODE_ASM_STATEMENT ? f->target->asm_end : "#NO_APP"))
		f->mode = MODE_COMPILER;
	f->at_label = false;
	if (f->mode != MODE_TOP_LEVEL_ASM)
		return true;

	/* GCC does not notice if it leaves another section current. */
	struct gcc_text directive = gcc_text_take_word(&line);

	return !gcc_sections_is_directive(directive) || follow_section(f, directive, line);
}

static bool filter_lines(struct filter *f, struct gcc_text text)
{
	for (size_t number = 1; text.at < text.end; number++) {
		struct gcc_text line = gcc_text_take_until(&text, '\n');
		bool is_asm = f->mode != MODE_COMPILER;

		if (!(is_asm ? read_asm_line(f, line) : read_compiler_line(f, &line)))
			return pgo_fail_within(f->err, "line %zu of the assembly", number);
		if (is_asm || line.at < line.end) {
			pgo_out_bytes(f->out, line.at, gcc_text_size(line));
			pgo_out_char(f->out, '\n');
		}
	}
	return !in_function(f) || not_understood(f, "the last function has no .size");
}

static bool index_unit(struct filter *f)
{
	for (size_t i = 0; i < f->unit->functions.count; i++) {
		const char *name = f->unit->functions.items[i].name;

		if (pgo_names_add(&f->unit_names, name, strlen(name)) == PGO_NO_INDEX)
			return pgo_fail_nomem(f->err);
	}
	return true;
}

bool gcc_filter(struct gcc_text text, const struct gcc_target *target, const struct pgo_unit *unit,
		struct pgo_out *out, struct pgo_error *err)
{
	struct filter f = { target, unit, out, err };
	bool ok = index_unit(&f) && filter_lines(&f, text);

	gcc_function_deinit(&f.function);
	gcc_sections_deinit(&f.sections);
	pgo_map_deinit(&f.section_labels);
	pgo_names_deinit(&f.unit_names);
	return ok;
}
