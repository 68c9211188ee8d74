/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/remark_presence.h"

#include "support/memory.h"

#define ANY_CALLEE PGO_NO_INDEX

struct found_call {
	uint64_t address; /* in the source map */
	struct remark_miss *miss;
};

struct search {
	struct remark_misses *misses;
	struct remark_index *index;
	struct subject *binary;
	struct source_map *map;
	struct decoder *decoder;

	struct pgo_names files;
	struct pgo_map wanted;		  /* from a place and a callee to a miss */
	PGO_VEC(struct found_call) calls; /* by address */
};

/* A source position or, for code that lost its line when it was merged, just the function. */
struct place {
	uint64_t owner, within;
};

/* DWARF has whole paths and remarks have them as typed, so only the last component is compared. */
static struct place place_at(struct search *s, const char *file, uint32_t line, uint32_t column)
{
	const char *name = basename(file ? file : "");

	return (struct place){ must_index(pgo_names_add(&s->files, name, strlen(name))),
			       (uint64_t)line << 32 | column };
}

static struct place place_of_caller(struct search *s, const struct remark *remark)
{
	return (struct place){ remark_function(s->index, remark->caller) };
}

static void want(struct search *s, struct place place, size_t miss)
{
	uint32_t callee = remark_function(s->index, s->misses->list.items[miss].remark->callee);

	must(pgo_map_insert(&s->wanted, place.owner << 32 | callee, place.within, miss));
	must(pgo_map_insert(&s->wanted, place.owner << 32 | ANY_CALLEE, place.within, miss));
}

/* A call can lose its line after the remark, but one that never had any has the first claim. */
static void want_all(struct search *s)
{
	const struct remark_misses *misses = s->misses;

	for (size_t i = 0; i < misses->list.count; i++) {
		const struct remark *remark = misses->list.items[i].remark;
		const char *file = remark_log_text(s->index->log, remark->file);

		want(s,
		     remark->line ? place_at(s, file, remark->line, remark->column)
				  : place_of_caller(s, remark),
		     i);
	}
	for (size_t i = 0; i < misses->list.count; i++)
		want(s, place_of_caller(s, misses->list.items[i].remark), i);
}

static struct remark_miss *wanted(const struct search *s, struct place place, uint32_t callee)
{
	const uint64_t *miss = pgo_map_find(&s->wanted, place.owner << 32 | callee, place.within);

	return miss ? &s->misses->list.items[*miss] : NULL;
}

static struct remark_miss *wanted_by_name(struct search *s, struct place place, const char *callee)
{
	return callee ? wanted(s, place, remark_function_named(s->index, callee)) : NULL;
}

/* For a stripped binary. A jump into the middle of a function is no call. */
static const char *function_in_dwarf(struct search *s, const struct instruction *call)
{
	uint64_t target = source_address(s->map, call->reference.section, call->reference.address);

	return source_function_at(s->map, target);
}

/* The callee can go by several names, if it has aliases or the linker folded it. */
static struct remark_miss *miss_of(struct search *s, struct place place,
				   const struct instruction *call)
{
	const struct pgo_object *obj = s->binary->obj;
	const struct reference *target = &call->reference;

	if (target->import.name)
		return wanted_by_name(s, place, target->import.name);
	if (!call->direct)
		return NULL;

	uint32_t symbol = pgo_symbol_at(obj, target->section, target->address);
	struct remark_miss *miss = NULL;

	if (symbol == PGO_NO_INDEX)
		return wanted_by_name(s, place, function_in_dwarf(s, call));
	for (; symbol && !miss; symbol = obj->symbols.items[symbol].next_alias)
		miss = wanted_by_name(s, place, obj->symbols.items[symbol].name);
	return miss;
}

static struct place place_of_function(struct search *s, const char *function)
{
	return (struct place){ remark_function_named(s->index, function ? function : "") };
}

/* A call without a line can be known by any function around it. The outermost was judged last. */
static struct remark_miss *miss_in_row(struct search *s, const struct source_row *row,
				       const struct instruction *call)
{
	struct source_position at = row->position;
	struct remark_miss *miss = NULL;

	if (at.line)
		return miss_of(s, place_at(s, at.file, at.line, at.column), call);
	for (const struct source_scope *scope = row->scope; scope; scope = scope->caller) {
		struct remark_miss *outer = miss_of(s, place_of_function(s, scope->function), call);

		miss = outer ? outer : miss;
	}
	return miss;
}

static void search_row(struct search *s, const struct source_row *row)
{
	uint64_t start = row->start;
	uint32_t section = source_section_of(s->map, &start);
	struct instruction instruction;
	struct remark_miss *miss;

	for (uint64_t at = 0; at < row->end - row->start &&
			      decode_instruction(s->decoder, section, start + at, &instruction);
	     at += instruction.bytes.size) {
		if (instruction.kind == INSTRUCTION_OTHER || !instruction.reference.present ||
		    !(miss = miss_in_row(s, row, &instruction)))
			continue;
		miss->copies++;
		vec_push(&s->calls, (struct found_call){ row->start + at, miss });
	}
}

static void find_calls(struct search *s)
{
	SOURCE_FOR_EACH_ROW(row, s->map, 0, UINT64_MAX)
	{
		struct source_position at = row->position;

		if (!at.line || wanted(s, place_at(s, at.file, at.line, at.column), ANY_CALLEE))
			search_row(s, row);
	}
}

static void count_block(struct search *s, uint64_t start, uint32_t size, uint64_t count)
{
	size_t low = 0;

	for (size_t high = s->calls.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (s->calls.items[middle].address < start)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < s->calls.count && s->calls.items[low].address - start < size; low++) {
		struct remark_miss *miss = s->calls.items[low].miss;

		miss->count = pgo_known(pgo_add_sat(miss->count.value, count));
	}
}

static void count_function(struct search *s, const struct pgo_function *function)
{
	const struct pgo_record *record = subject_record(s->binary, function);

	for (uint32_t i = 0; record && i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];
		struct pgo_count count = pgo_function_block_count(function, record, block);
		uint64_t start = source_address(s->map, record->ranges[block->range].section,
						pgo_block_address(record, block));

		if (count.known)
			count_block(s, start, block->size, count.value);
	}
}

static void drop_absent(struct remark_misses *misses)
{
	size_t kept = 0;

	for (size_t i = 0; i < misses->list.count; i++)
		if (misses->list.items[i].copies)
			misses->list.items[kept++] = misses->list.items[i];
	misses->gone = misses->list.count - kept;
	misses->list.count = kept;
}

void remark_misses_keep_present(struct remark_misses *misses, struct remark_index *index,
				struct subject *binary, struct source_map *map,
				struct decoder *decoder)
{
	struct search s = { misses, index, binary, map, decoder };

	want_all(&s);
	find_calls(&s);
	for (size_t i = 0; i < binary->selected.count; i++)
		if (pgo_function_is_live(subject_function(binary, i)))
			count_function(&s, subject_function(binary, i));
	drop_absent(misses);
	remark_misses_rank(misses);
	pgo_names_free(&s.files);
	pgo_map_free(&s.wanted);
	pgo_vec_free(&s.calls);
}
