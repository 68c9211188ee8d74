/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/unit.h"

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

	bool ok = pgo_chunk_writer_finish(&cw, err);

	pgo_chunk_writer_deinit(&cw);
	return ok;
}

struct decoder {
	struct pgo_table tables[PGO_UNIT_TABLE_COUNT];
	struct pgo_bytes strings; /* the unit's own copy */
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

static bool get_function(const struct decoder *d, uint32_t number, struct pgo_unit_function *ret)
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
	return pgo_row_string(&row, PGO_UFUN_NAME, "", &ret->name);
}

static bool get_outlines(const struct decoder *d, struct pgo_outlines *ret)
{
	const struct pgo_table *heads = &d->tables[PGO_TABLE_OUTLINES];
	const struct pgo_table *ranges = &d->tables[PGO_TABLE_OUTLINE_RANGES];
	const struct pgo_table *counts = &d->tables[PGO_TABLE_OUTLINE_COUNTS];
	uint32_t next_range = 0, next_count = 0;
	uint64_t row[PGO_MAX_COLUMNS];

	if (!pgo_vec_reserve(ret, heads->rows) || !pgo_vec_reserve(&ret->ranges, ranges->rows) ||
	    !pgo_vec_reserve(&ret->counts, counts->rows))
		return pgo_fail_nomem(d->err);
	for (uint32_t i = 0; i < heads->rows; i++) {
		pgo_table_row(heads, i, row);
		if (!row[PGO_OUTL_RANGES] || row[PGO_OUTL_RANGES] > ranges->rows - next_range ||
		    row[PGO_OUTL_COUNTS] > counts->rows - next_count)
			return pgo_fail_field(d->err, PGO_E_MALFORMED, heads->offset, "outline",
					      "the ranges or counts of row %u are missing", i);
		ret->items[ret->count++] = (struct pgo_outline){
			.fingerprint = row[PGO_OUTL_FINGERPRINT],
			.entry_count = row[PGO_OUTL_ENTRY_COUNT],
			.size = (uint32_t)row[PGO_OUTL_SIZE],
			.flags = (uint32_t)row[PGO_OUTL_FLAGS],
			.first_range = next_range,
			.range_count = (uint32_t)row[PGO_OUTL_RANGES],
			.first_count = next_count,
			.count_count = (uint32_t)row[PGO_OUTL_COUNTS],
		};
		next_range += (uint32_t)row[PGO_OUTL_RANGES];
		next_count += (uint32_t)row[PGO_OUTL_COUNTS];
	}
	for (uint32_t i = 0; i < next_range; i++) {
		pgo_table_row(ranges, i, row);
		ret->ranges.items[ret->ranges.count++] =
			(struct pgo_outline_range){ (uint32_t)row[PGO_ORNG_ADDRESS_FIELD],
						    (uint32_t)row[PGO_ORNG_SIZE],
						    (uint32_t)row[PGO_ORNG_BLOCKS] };
	}
	for (uint32_t i = 0; i < next_count; i++) {
		pgo_table_row(counts, i, row);
		ret->counts.items[ret->counts.count++] = row[PGO_OCNT_COUNT];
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
