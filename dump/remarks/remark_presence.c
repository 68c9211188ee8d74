/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_presence.h"

#include "binary/counted_blocks.h"
#include "support/intern.h"
#include "support/memory.h"

#define ANY_CALLEE PGO_NO_INDEX

struct found_call {
	uint64_t address; /* in the source map */
	struct remark_miss *miss;
};

struct search {
	struct remark_misses *misses;
	struct remark_index *index;
	struct binary *binary;
	struct source_map *map;
	struct decoder *decoder;

	struct pgo_names files;
	struct pgo_map wanted;		  /* from a place and a callee to a miss */
	PGO_VEC(struct found_call) calls; /* by address */
};

/* A source position or, for code that lost its line when it was merged, just the function. */
struct site_key {
	uint64_t owner, within;
};

static struct site_key place_at(struct search *s, const char *file, uint32_t line, uint32_t column)
{
	return (struct site_key){ intern(&s->files, file), (uint64_t)line << 32 | column };
}

/* DWARF has whole paths and remarks have them as typed, so the one ends in this of the other. */
static const char *typed_path(const struct search *s, const struct remark *remark)
{
	const char *path = remark->file ? remark_log_text(s->index->log, remark->file) : "";

	while (*path == '/' || pgo_starts_with(path, "./") || pgo_starts_with(path, "../"))
		path = strchr(path, '/') + 1;
	return path;
}

static struct site_key place_of_caller(struct search *s, const struct remark *remark)
{
	return (struct site_key){ remark_function(s->index, remark->caller) };
}

static void want(struct search *s, struct site_key place, size_t miss)
{
	uint32_t callee = remark_function(s->index, s->misses->list.items[miss].remark->callee);

	must(pgo_map_insert(&s->wanted, place.owner << 32 | callee, place.within, miss));
	must(pgo_map_insert(&s->wanted, place.owner << 32 | ANY_CALLEE, place.within, miss));
}

/* The first claim on a place holds. Later ones are for a file that moved or a line that was lost.
 */
static void want_all(struct search *s)
{
	const struct remark_misses *misses = s->misses;

	for (size_t i = 0; i < misses->list.count; i++) {
		const struct remark *remark = misses->list.items[i].remark;

		want(s,
		     remark->line ? place_at(s, typed_path(s, remark), remark->line, remark->column)
				  : place_of_caller(s, remark),
		     i);
	}
	for (size_t i = 0; i < misses->list.count; i++) {
		const struct remark *remark = misses->list.items[i].remark;
		const char *name = basename(typed_path(s, remark));

		if (remark->line)
			want(s, place_at(s, name, remark->line, remark->column), i);
		want(s, place_of_caller(s, remark), i);
	}
}

static struct remark_miss *wanted(const struct search *s, struct site_key place, uint32_t callee)
{
	const uint64_t *miss = pgo_map_find(&s->wanted, place.owner << 32 | callee, place.within);

	return miss ? &s->misses->list.items[*miss] : NULL;
}

static struct remark_miss *wanted_by_name(struct search *s, struct site_key place,
					  const char *callee)
{
	return callee ? wanted(s, place, remark_function_named(s->index, callee)) : NULL;
}

/* For a stripped binary. A jump into the middle of a function is no call. */
static const char *function_in_dwarf(struct search *s, const struct instruction *call)
{
	uint64_t target = source_address(s->map, call->reference.section, call->reference.address);
	const struct source_scope *scope = source_outermost(source_row_at(s->map, target));

	if (!scope || scope == source_outermost(source_row_at(s->map, target - 1)))
		return NULL;
	return scope->function;
}

/* The callee can go by several names, if it has aliases or the linker folded it. */
static struct remark_miss *miss_of(struct search *s, struct site_key place,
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

static struct site_key place_of_function(struct search *s, const char *function)
{
	return (struct site_key){ remark_function_named(s->index, function ? function : "") };
}

/* A call without a line can be known by any function around it. The outermost was judged last. */
static struct remark_miss *miss_in_row(struct search *s, const struct source_row *row,
				       const struct instruction *call)
{
	struct source_position at = row->position;
	struct remark_miss *miss = NULL;

	for (const char *tail = at.file; at.line && tail && !miss;) {
		miss = miss_of(s, place_at(s, tail, at.line, at.column), call);
		tail = strchr(tail, '/');
		tail = tail ? tail + 1 : NULL;
	}
	for (const struct source_scope *scope = row->scope; !at.line && scope;
	     scope = scope->caller) {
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

		if (!at.line ||
		    (at.file &&
		     wanted(s, place_at(s, basename(at.file), at.line, at.column), ANY_CALLEE)))
			search_row(s, row);
	}
}

static int call_before(const void *call, const void *address)
{
	return PGO_COMPARE(((const struct found_call *)call)->address, *(const uint64_t *)address);
}

static void count_block(void *user, const struct pgo_block *block, uint64_t start,
			struct pgo_count count, enum pgo_count_quality quality)
{
	struct search *s = user;

	if (quality == PGO_QUALITY_SUSPECT)
		return;
	for (size_t i = pgo_vec_lower_bound(&s->calls, &start, call_before);
	     count.known && i < s->calls.count && s->calls.items[i].address - start < block->size;
	     i++) {
		struct remark_miss *miss = s->calls.items[i].miss;

		miss->count = pgo_known(pgo_add_sat(miss->count.value, count.value));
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

bool remark_presence_filter(struct remark_misses *misses, struct remark_index *index,
			    struct binary *binary, struct pgo_error *err)
{
	struct source_map *map = binary_source(binary, err);

	if (!map || !binary_load_inventory(binary, 0, err) ||
	    !pgo_symbols_index(binary->obj, err) || !binary_decoder(binary, NULL, err))
		return false;

	struct search s = { misses, index, binary, map, binary->decoder };

	want_all(&s);
	find_calls(&s);
	counted_blocks_visit(binary, map, count_block, &s);
	drop_absent(misses);
	remark_misses_rank(misses);
	pgo_names_deinit(&s.files);
	pgo_map_deinit(&s.wanted);
	pgo_vec_deinit(&s.calls);
	return binary_check_intact(binary, err);
}
