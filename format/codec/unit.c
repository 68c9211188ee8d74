/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/unit.h"

#include "base/name_budget.h"
#include "codec/chunks.h"

#define TAG(name, tag) tag,
static const char *const tags[PGO_UNIT_TABLE_COUNT] = { PGO_UNIT_TABLES(TAG) };

void pgo_unit_deinit(struct pgo_unit *unit)
{
	pgo_vec_deinit(&unit->functions);
	pgo_outlines_deinit(&unit->outlines);
	pgo_arena_deinit(&unit->arena);
}

void pgo_units_deinit(struct pgo_units *units)
{
	for (size_t i = 0; i < units->count; i++)
		pgo_unit_deinit(&units->items[i]);
	pgo_vec_deinit(units);
}

/* Each of these fills row `i` of its table. */
typedef void put_row(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
		     uint64_t *row);

static void put_unit(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
		     uint64_t *row)
{
	(void)i;
	row[PGO_UNIT_SOURCE] = pgo_chunk_string(cw, unit->source);
	row[PGO_UNIT_COMPILER] = unit->compiler;
	row[PGO_UNIT_COMPILER_VERSION] = pgo_chunk_string(cw, unit->compiler_version);
	row[PGO_UNIT_OPTIMISATION] = pgo_chunk_string(cw, unit->optimisation);
	row[PGO_UNIT_FLAGS] = unit->flags;
	row[PGO_UNIT_MAP] = unit->map;
	row[PGO_UNIT_MAP_PROBLEM] = pgo_chunk_string(cw, unit->map_problem);
	row[PGO_UNIT_RULES] = unit->rules;
}

static void put_profile(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
			uint64_t *row)
{
	const struct pgo_unit_profile *profile = &unit->profile;

	(void)i;
	row[PGO_PROF_KIND] = profile->kind;
	row[PGO_PROF_STATE] = profile->state;
	row[PGO_PROF_PATH] = pgo_chunk_string(cw, profile->path);
	row[PGO_PROF_PROBLEM] = pgo_chunk_string(cw, profile->problem);
	row[PGO_PROF_NEARBY] = pgo_chunk_string(cw, profile->nearby);
	row[PGO_PROF_ID] = profile->id;
	row[PGO_PROF_TOTAL] = profile->total;
	row[PGO_PROF_MAX_COUNT] = profile->max_count;
	row[PGO_PROF_FUNCTIONS] = profile->functions;
	row[PGO_PROF_RUNS] = profile->runs;
}

static void put_function(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
			 uint64_t *row)
{
	const struct pgo_unit_function *function = &unit->functions.items[i];

	row[PGO_UFUN_NAME] = pgo_chunk_string(cw, function->name);
	row[PGO_UFUN_OUTCOME] = function->outcome;
	row[PGO_UFUN_FLAGS] =
		function->flags | (function->weight.known ? PGO_UNIT_FUNCTION_HAS_WEIGHT : 0);
	row[PGO_UFUN_WEIGHT] = function->weight.value;
	row[PGO_UFUN_MAX_COUNT] = function->max_count;
}

static void put_outline(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
			uint64_t *row)
{
	const struct pgo_outline *outline = &unit->outlines.items[i];

	(void)cw;
	row[PGO_OUTL_SIZE] = outline->size;
	row[PGO_OUTL_FINGERPRINT] = outline->fingerprint;
	row[PGO_OUTL_FLAGS] = outline->flags;
	row[PGO_OUTL_ENTRY_COUNT] = outline->entry_count;
	row[PGO_OUTL_RANGES] = outline->range_count;
	row[PGO_OUTL_COUNTS] = outline->count_count;
	row[PGO_OUTL_CALLS] = outline->call_count;
}

static void put_range(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
		      uint64_t *row)
{
	const struct pgo_outline_range *range = &unit->outlines.ranges.items[i];

	(void)cw;
	row[PGO_ORNG_ADDRESS_FIELD] = range->address_field;
	row[PGO_ORNG_SIZE] = range->size;
	row[PGO_ORNG_BLOCKS] = range->block_count;
}

static void put_count(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
		      uint64_t *row)
{
	(void)cw;
	row[PGO_OCNT_COUNT] = unit->outlines.counts.items[i];
}

static void put_call(struct pgo_chunk_writer *cw, const struct pgo_unit *unit, size_t i,
		     uint64_t *row)
{
	const struct pgo_outline_call *call = &unit->outlines.calls.items[i];

	(void)cw;
	row[PGO_OCAL_RANGE] = call->range;
	row[PGO_OCAL_END] = call->end;
	row[PGO_OCAL_COUNT] = call->count;
}

static void write_table(struct pgo_chunk_writer *cw, const struct pgo_unit *unit,
			enum pgo_unit_table_id id, put_row *put, size_t rows, size_t columns)
{
	uint64_t *values = pgo_chunk_rows(cw, rows, columns);

	if (!values || !rows)
		return;
	for (size_t i = 0; i < rows; i++)
		put(cw, unit, i, values + i * columns);
	pgo_chunk_write_table(cw, tags[id], rows, columns);
}

bool pgo_unit_encode(const struct pgo_unit *unit, struct pgo_writer *w, struct pgo_error *err)
{
	struct pgo_chunk_writer cw;

	pgo_chunk_writer_init(&cw, w, PGO_UNIT_MAGIC);
	write_table(&cw, unit, PGO_TABLE_UNIT, put_unit, 1, PGO_UNIT_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_UNIT_PROFILE, put_profile, 1, PGO_PROF_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_UNIT_FUNCTIONS, put_function, unit->functions.count,
		    PGO_UFUN_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_OUTLINES, put_outline, unit->outlines.count,
		    PGO_OUTL_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_OUTLINE_RANGES, put_range, unit->outlines.ranges.count,
		    PGO_ORNG_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_OUTLINE_COUNTS, put_count, unit->outlines.counts.count,
		    PGO_OCNT_COLUMNS);
	write_table(&cw, unit, PGO_TABLE_OUTLINE_CALLS, put_call, unit->outlines.calls.count,
		    PGO_OCAL_COLUMNS);

	bool ok = pgo_chunk_writer_finish(&cw, err);

	pgo_chunk_writer_deinit(&cw);
	return ok;
}

struct decoder {
	struct pgo_table tables[PGO_UNIT_TABLE_COUNT];
	struct pgo_bytes strings; /* the unit's own copy */
	struct pgo_name_budget names;
	struct pgo_error *err;
};

static bool get_unit(const struct decoder *d, struct pgo_unit *unit)
{
	struct pgo_row row;

	pgo_row_fetch(&row, &d->tables[PGO_TABLE_UNIT], 0, d->strings, d->err);
	unit->compiler = pgo_known_value(row.values[PGO_UNIT_COMPILER], PGO_COMPILER_GCC);
	unit->flags = (unsigned)row.values[PGO_UNIT_FLAGS];
	unit->rules = (uint32_t)row.values[PGO_UNIT_RULES];
	unit->map = pgo_known_value(row.values[PGO_UNIT_MAP], PGO_UNIT_MAP_NOT_UNDERSTOOD);
	return pgo_row_string(&row, PGO_UNIT_SOURCE, NULL, &unit->source) &&
	       pgo_row_string(&row, PGO_UNIT_COMPILER_VERSION, NULL, &unit->compiler_version) &&
	       pgo_row_string(&row, PGO_UNIT_OPTIMISATION, NULL, &unit->optimisation) &&
	       pgo_row_string(&row, PGO_UNIT_MAP_PROBLEM, NULL, &unit->map_problem);
}

static bool get_profile(const struct decoder *d, struct pgo_unit_profile *ret)
{
	struct pgo_row row;

	pgo_row_fetch(&row, &d->tables[PGO_TABLE_UNIT_PROFILE], 0, d->strings, d->err);
	*ret = (struct pgo_unit_profile){
		.kind = pgo_known_value(row.values[PGO_PROF_KIND], PGO_KIND_GCOV),
		.state = pgo_known_value(row.values[PGO_PROF_STATE], PGO_STATE_NEWER),
		.id = row.values[PGO_PROF_ID],
		.total = row.values[PGO_PROF_TOTAL],
		.max_count = row.values[PGO_PROF_MAX_COUNT],
		.functions = row.values[PGO_PROF_FUNCTIONS],
		.runs = row.values[PGO_PROF_RUNS],
	};
	return pgo_row_string(&row, PGO_PROF_PATH, NULL, &ret->path) &&
	       pgo_row_string(&row, PGO_PROF_PROBLEM, NULL, &ret->problem) &&
	       pgo_row_string(&row, PGO_PROF_NEARBY, NULL, &ret->nearby);
}

static bool get_function(struct decoder *d, uint32_t number, struct pgo_unit_function *ret)
{
	struct pgo_row row;

	pgo_row_fetch(&row, &d->tables[PGO_TABLE_UNIT_FUNCTIONS], number, d->strings, d->err);

	unsigned flags = (unsigned)row.values[PGO_UFUN_FLAGS];

	*ret = (struct pgo_unit_function){
		.outcome = pgo_known_value(row.values[PGO_UFUN_OUTCOME], PGO_OUTCOME_EXEMPT),
		.flags = flags & ~(unsigned)PGO_UNIT_FUNCTION_HAS_WEIGHT,
		.weight = { row.values[PGO_UFUN_WEIGHT], flags & PGO_UNIT_FUNCTION_HAS_WEIGHT },
		.max_count = row.values[PGO_UFUN_MAX_COUNT],
	};
	return pgo_row_string(&row, PGO_UFUN_NAME, "", &ret->name) &&
	       pgo_name_budget_spend(&d->names, strlen(ret->name), d->err);
}

/* Each of these takes the next `count` rows of its table. */
static bool get_ranges(const struct decoder *d, uint64_t count, struct pgo_outlines *ret)
{
	const struct pgo_table *table = &d->tables[PGO_TABLE_OUTLINE_RANGES];
	uint64_t row[PGO_ORNG_COLUMNS];

	if (!count || count > table->rows - ret->ranges.count)
		return false;
	for (; count; count--) {
		pgo_table_values(table, (uint32_t)ret->ranges.count, row, PGO_LENGTH(row));
		ret->ranges.items[ret->ranges.count++] =
			(struct pgo_outline_range){ (uint32_t)row[PGO_ORNG_ADDRESS_FIELD],
						    (uint32_t)row[PGO_ORNG_SIZE],
						    (uint32_t)row[PGO_ORNG_BLOCKS] };
	}
	return true;
}

static bool get_counts(const struct decoder *d, uint64_t count, struct pgo_outlines *ret)
{
	const struct pgo_table *table = &d->tables[PGO_TABLE_OUTLINE_COUNTS];

	if (count > table->rows - ret->counts.count)
		return false;
	for (; count; count--, ret->counts.count++)
		pgo_table_values(table, (uint32_t)ret->counts.count,
				 &ret->counts.items[ret->counts.count], PGO_OCNT_COLUMNS);
	return true;
}

static bool get_calls(const struct decoder *d, uint64_t count, uint64_t ranges,
		      struct pgo_outlines *ret)
{
	const struct pgo_table *table = &d->tables[PGO_TABLE_OUTLINE_CALLS];
	uint64_t row[PGO_OCAL_COLUMNS];

	if (count > table->rows - ret->calls.count)
		return false;
	for (; count; count--) {
		pgo_table_values(table, (uint32_t)ret->calls.count, row, PGO_LENGTH(row));
		if (row[PGO_OCAL_RANGE] >= ranges)
			return false;
		ret->calls.items[ret->calls.count++] =
			(struct pgo_outline_call){ (uint32_t)row[PGO_OCAL_RANGE],
						   (uint32_t)row[PGO_OCAL_END],
						   row[PGO_OCAL_COUNT] };
	}
	return true;
}

static bool get_outlines(const struct decoder *d, struct pgo_outlines *ret)
{
	const struct pgo_table *heads = &d->tables[PGO_TABLE_OUTLINES];
	uint64_t row[PGO_OUTL_COLUMNS];

	if (!pgo_vec_reserve(ret, heads->rows) ||
	    !pgo_vec_reserve(&ret->ranges, d->tables[PGO_TABLE_OUTLINE_RANGES].rows) ||
	    !pgo_vec_reserve(&ret->counts, d->tables[PGO_TABLE_OUTLINE_COUNTS].rows) ||
	    !pgo_vec_reserve(&ret->calls, d->tables[PGO_TABLE_OUTLINE_CALLS].rows))
		return pgo_fail_nomem(d->err);
	for (uint32_t i = 0; i < heads->rows; i++) {
		pgo_table_values(heads, i, row, PGO_LENGTH(row));
		ret->items[ret->count++] = (struct pgo_outline){
			.fingerprint = row[PGO_OUTL_FINGERPRINT],
			.entry_count = row[PGO_OUTL_ENTRY_COUNT],
			.size = (uint32_t)row[PGO_OUTL_SIZE],
			.flags = (uint32_t)row[PGO_OUTL_FLAGS],
			.first_range = (uint32_t)ret->ranges.count,
			.range_count = (uint32_t)row[PGO_OUTL_RANGES],
			.first_count = (uint32_t)ret->counts.count,
			.count_count = (uint32_t)row[PGO_OUTL_COUNTS],
			.first_call = (uint32_t)ret->calls.count,
			.call_count = (uint32_t)row[PGO_OUTL_CALLS],
		};
		if (!get_ranges(d, row[PGO_OUTL_RANGES], ret) ||
		    !get_counts(d, row[PGO_OUTL_COUNTS], ret) ||
		    !get_calls(d, row[PGO_OUTL_CALLS], row[PGO_OUTL_RANGES], ret))
			return pgo_fail_field(d->err, PGO_E_MALFORMED, heads->offset, "outline",
					      "the ranges, counts or calls of row %u are missing",
					      i);
	}
	return true;
}

/* Decodes the record that `bytes` start with, and sets *size to its size. */
static bool decode(struct pgo_bytes bytes, struct pgo_unit *unit, size_t *size,
		   struct pgo_error *err)
{
	static const struct pgo_chunk_layout layout = { PGO_UNIT_MAGIC, tags, PGO_LENGTH(tags) };
	struct decoder d = { .err = err };
	struct pgo_chunks chunks;

	if (!pgo_chunks_open(bytes, &layout, &chunks, d.tables, err))
		return false;
	*size = bytes.size = chunks.size;
	if (!pgo_checksum_verify(bytes, PGO_HEADER_VERSION, chunks.checksum, err))
		return false;

	uint32_t functions = d.tables[PGO_TABLE_UNIT_FUNCTIONS].rows;
	uint8_t *strings = pgo_arena_alloc(&unit->arena, chunks.strings.size, 1);

	if (!strings || !pgo_vec_reserve(&unit->functions, functions))
		return pgo_fail_nomem(err);
	if (chunks.strings.size)
		memcpy(strings, chunks.strings.data, chunks.strings.size);
	d.strings = (struct pgo_bytes){ strings, chunks.strings.size };
	d.names = pgo_name_budget_for(bytes.size);
	for (uint32_t i = 0; i < functions; i++)
		if (!get_function(&d, i, &unit->functions.items[unit->functions.count++]))
			return false;
	return get_unit(&d, unit) && get_profile(&d, &unit->profile) &&
	       get_outlines(&d, &unit->outlines);
}

bool pgo_units_decode(struct pgo_bytes bytes, struct pgo_units *units, struct pgo_error *err)
{
	for (size_t at = 0, size; at < bytes.size; at += size) {
		struct pgo_unit unit = { 0 };

		/* A linker may pad between the sections that it joins. */
		size = 1;
		if (!bytes.data[at])
			continue;
		if (!pgo_vec_reserve(units, 1))
			return pgo_fail_nomem(err);
		if (!decode((struct pgo_bytes){ bytes.data + at, bytes.size - at }, &unit, &size,
			    err)) {
			pgo_unit_deinit(&unit);
			if (at)
				pgo_error_prefix(err, "the record at 0x%zx", at);
			return false;
		}
		units->items[units->count++] = unit;
	}
	return true;
}
