/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "codec/chunks.h"
#include "codec/meta.h"

/* One record, and the section that its references lead into. */
struct row {
	const struct pgo_meta *meta;
	struct pgo_row cells;
};

static void fetch(struct row *row, const struct pgo_meta *meta, enum pgo_table_id id,
		  uint32_t number, struct pgo_error *err)
{
	row->meta = meta;
	pgo_row_fetch(&row->cells, &meta->tables[id], number, meta->strings, err);
}

static bool get_string(const struct row *row, size_t column, const char *absent, const char **ret)
{
	return pgo_row_string(&row->cells, column, absent, ret);
}

static bool get_reference(const struct row *row, size_t column, enum pgo_table_id table,
			  uint32_t *ret)
{
	uint64_t value = row->cells.values[column];

	if (value > row->meta->tables[table].rows)
		return pgo_fail_field(row->cells.err, PGO_E_MALFORMED, row->cells.offset,
				      "reference", "there is no row %" PRIu64, value - 1);
	*ret = (uint32_t)(value - 1);
	return true;
}

static void get_coverage(const uint64_t *values, struct pgo_coverage *ret)
{
	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++) {
		ret->functions[i] = values[2 * i];
		ret->bytes[i] = values[2 * i + 1];
	}
}

static void get_totals(const struct pgo_table *table, struct pgo_totals *ret)
{
	uint64_t values[PGO_MAX_COLUMNS];

	pgo_table_row(table, 0, values);
	*ret = (struct pgo_totals){
		.verdict = pgo_known_value(values[PGO_TOTL_VERDICT], PGO_VERDICT_FAIL),
		.status = pgo_known_value(values[PGO_TOTL_STATUS], PGO_STATUS_UNTRAINED),
		.errors = values[PGO_TOTL_ERRORS],
		.warnings = values[PGO_TOTL_WARNINGS],
		.inputs = values[PGO_TOTL_INPUTS],
		.lacking_inputs = values[PGO_TOTL_LACKING_INPUTS],
		.blocks = values[PGO_TOTL_BLOCKS],
		.unmapped_bytes = values[PGO_TOTL_UNMAPPED_BYTES],
		.profile_kind = pgo_known_value(values[PGO_TOTL_PROFILE_KIND], PGO_KIND_GCOV),
		.weighed = values[PGO_TOTL_FLAGS] & PGO_TOTALS_WEIGHED,
		.lacks_weights = values[PGO_TOTL_FLAGS] & PGO_TOTALS_LACKS_WEIGHTS,
		.lacks_outcomes = values[PGO_TOTL_FLAGS] & PGO_TOTALS_LACKS_OUTCOMES,
		.accepted_weight = values[PGO_TOTL_ACCEPTED_WEIGHT],
		.discarded_weight = values[PGO_TOTL_DISCARDED_WEIGHT],
		.unverified_weight = values[PGO_TOTL_UNVERIFIED_WEIGHT],
		.lost_functions = values[PGO_TOTL_LOST_FUNCTIONS],
		.executions = { values[PGO_TOTL_EXECUTIONS],
				values[PGO_TOTL_FLAGS] & PGO_TOTALS_HAS_EXECUTIONS },
	};
	get_coverage(values + PGO_TOTL_COVERAGE, &ret->coverage);
}

void pgo_meta_totals(const struct pgo_meta *meta, struct pgo_totals *ret)
{
	uint64_t summary[PGO_MAX_COLUMNS];

	get_totals(&meta->tables[PGO_TABLE_TOTALS], ret);
	pgo_table_row(&meta->tables[PGO_TABLE_SUMMARY], 0, summary);
	if (!ret->executions.known && summary[PGO_SUMM_TOTAL])
		ret->executions = pgo_known(summary[PGO_SUMM_TOTAL]);
}

void pgo_meta_summary(const struct pgo_meta *meta, struct pgo_summary *ret)
{
	uint64_t values[PGO_MAX_COLUMNS];

	pgo_table_row(&meta->tables[PGO_TABLE_SUMMARY], 0, values);

	bool known = values[PGO_SUMM_TOTAL] != 0;

	*ret = (struct pgo_summary){
		.total = values[PGO_SUMM_TOTAL],
		.max_count = values[PGO_SUMM_MAX_COUNT],
		.counts = values[PGO_SUMM_COUNTS],
		.hot_threshold = { values[PGO_SUMM_HOT_THRESHOLD], known },
		.cold_threshold = { values[PGO_SUMM_COLD_THRESHOLD], known },
	};
	for (uint32_t i = 0; i < PGO_CUTOFF_COUNT; i++) {
		pgo_table_row(&meta->tables[PGO_TABLE_CUTOFFS], i, values);
		ret->cutoffs[i] =
			(struct pgo_cutoff){ (uint32_t)values[PGO_CUTS_CUTOFF],
					     values[PGO_CUTS_MIN_COUNT], values[PGO_CUTS_COUNTS] };
	}
}

bool pgo_meta_counts_are_settled(const struct pgo_meta *meta)
{
	uint64_t values[PGO_MAX_COLUMNS];

	pgo_table_row(&meta->tables[PGO_TABLE_SUMMARY], 0, values);
	return values[PGO_SUMM_SETTLED] != 0;
}

bool pgo_meta_input(const struct pgo_meta *meta, uint32_t number, struct pgo_input *ret,
		    struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_INPUTS, number, err);
	ret->status = pgo_known_value(row.cells.values[PGO_INPT_STATUS], PGO_STATUS_UNTRAINED);
	ret->code_bytes = row.cells.values[PGO_INPT_CODE_BYTES];
	get_coverage(row.cells.values + PGO_INPT_COVERAGE, &ret->coverage);
	ret->profile_kind = pgo_known_value(row.cells.values[PGO_INPT_PROFILE_KIND], PGO_KIND_GCOV);
	ret->profile_id = row.cells.values[PGO_INPT_PROFILE_ID];
	return get_string(&row, PGO_INPT_NAME, "", &ret->name) &&
	       get_string(&row, PGO_INPT_PRODUCER, NULL, &ret->producer);
}

/* For a section that stores none. */
static const enum pgo_outcome implied_outcomes[PGO_PROFILE_COUNT] = {
	[PGO_PROFILE_NONE] = PGO_OUTCOME_ABSENT,
	[PGO_PROFILE_COLD] = PGO_OUTCOME_NEVER_RAN,
	[PGO_PROFILE_RAN] = PGO_OUTCOME_RAN,
};

bool pgo_meta_function(const struct pgo_meta *meta, uint32_t number, struct pgo_function *ret,
		       struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_FUNCTIONS, number, err);

	const uint64_t *values = row.cells.values;
	uint64_t flags = values[PGO_FUNC_FLAGS];
	bool counted = flags & PGO_FUNCTION_HAS_BLOCK_COUNTS;

	*ret = (struct pgo_function){
		.address = values[PGO_FUNC_ADDRESS],
		.size = values[PGO_FUNC_SIZE],
		.entry_count = { values[PGO_FUNC_ENTRY_COUNT],
				 flags & PGO_FUNCTION_HAS_ENTRY_COUNT },
		.max_count = { values[PGO_FUNC_MAX_COUNT], counted },
		.total_count = { values[PGO_FUNC_TOTAL_COUNT], counted },
		.block_count = (uint32_t)values[PGO_FUNC_BLOCKS],
		.flags = flags & (PGO_FUNCTION_DEAD | PGO_FUNCTION_FOLDED),
		.profile = pgo_known_value(values[PGO_FUNC_PROFILE], PGO_PROFILE_RAN),
		.attribution = pgo_known_value(values[PGO_FUNC_ATTRIBUTION], PGO_ATTRIBUTION_EXACT),
		.map = (uint32_t)values[PGO_FUNC_MAP],
		.offset = values[PGO_FUNC_OFFSET],
		.outcome = pgo_known_value(values[PGO_FUNC_OUTCOME], PGO_OUTCOME_EXEMPT),
		.count_quality =
			pgo_known_value(values[PGO_FUNC_COUNT_QUALITY], PGO_QUALITY_SUSPECT),
	};
	if (!ret->outcome)
		ret->outcome = implied_outcomes[ret->profile];
	return get_string(&row, PGO_FUNC_NAME, NULL, &ret->name) &&
	       get_reference(&row, PGO_FUNC_INPUT, PGO_TABLE_INPUTS, &ret->input);
}

/* The indexes must lead to a function. */
static bool get_indexed_function(const struct row *row, size_t column, uint32_t *ret)
{
	if (!row->cells.values[column])
		return pgo_fail_field(row->cells.err, PGO_E_MALFORMED, row->cells.offset,
				      "reference", "the index names no function");
	return get_reference(row, column, PGO_TABLE_FUNCTIONS, ret);
}

static bool get_extent(const struct pgo_meta *meta, uint32_t number, struct pgo_extent *ret,
		       struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_ADDRESSES, number, err);
	ret->address = row.cells.values[PGO_ADDR_ADDRESS];
	ret->size = (uint32_t)row.cells.values[PGO_ADDR_SIZE];
	return get_indexed_function(&row, PGO_ADDR_FUNCTION, &ret->function);
}

static bool get_call(const struct pgo_meta *meta, uint32_t number, struct pgo_call *ret,
		     struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_CALLS, number, err);
	ret->weight = row.cells.values[PGO_CALL_WEIGHT];
	return get_string(&row, PGO_CALL_CALLER, NULL, &ret->caller) &&
	       get_string(&row, PGO_CALL_CALLEE, NULL, &ret->callee) &&
	       get_reference(&row, PGO_CALL_CALLER_FUNCTION, PGO_TABLE_FUNCTIONS,
			     &ret->caller_function) &&
	       get_reference(&row, PGO_CALL_CALLEE_FUNCTION, PGO_TABLE_FUNCTIONS,
			     &ret->callee_function);
}

static bool get_finding(const struct pgo_meta *meta, uint32_t number, struct pgo_finding *ret,
			struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_FINDINGS, number, err);
	ret->severity = PGO_MIN(row.cells.values[PGO_FIND_SEVERITY], PGO_SEVERITY_ERROR);
	return get_string(&row, PGO_FIND_TAG, "", &ret->tag) &&
	       get_string(&row, PGO_FIND_INPUT, NULL, &ret->input) &&
	       get_string(&row, PGO_FIND_FUNCTION, NULL, &ret->function) &&
	       get_string(&row, PGO_FIND_MESSAGE, "", &ret->message) &&
	       get_string(&row, PGO_FIND_PROBLEM, ret->message, &ret->problem) &&
	       get_string(&row, PGO_FIND_ADVICE, NULL, &ret->advice);
}

static bool get_profile_id(const struct pgo_meta *meta, uint32_t number, uint64_t *ret,
			   struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_PROFILES, number, err);
	*ret = row.cells.values[PGO_PIDS_ID];
	return true;
}

static bool get_lost(const struct pgo_meta *meta, uint32_t number, struct pgo_lost_function *ret,
		     struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_LOST, number, err);
	ret->weight = (struct pgo_count){ row.cells.values[PGO_LOST_WEIGHT],
					  row.cells.values[PGO_LOST_HAS_WEIGHT] != 0 };
	return get_string(&row, PGO_LOST_NAME, "", &ret->name) &&
	       get_string(&row, PGO_LOST_INPUT, NULL, &ret->input);
}

static bool get_inlined(const struct pgo_meta *meta, uint32_t number, const char **ret,
			struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_INLINED, number, err);
	return get_string(&row, PGO_INLD_NAME, "", ret);
}

/* Fills one of the inventory's vectors from a table, or returns false. */
#define DECODE_TABLE(vector, table, get)                                             \
	do {                                                                         \
		uint32_t rows = meta->tables[table].rows;                            \
                                                                                     \
		if (!pgo_vec_reserve(vector, rows))                                  \
			return pgo_fail_nomem(err);                                  \
		for (uint32_t i = 0; i < rows; i++)                                  \
			if (!get(meta, i, &(vector)->items[(vector)->count++], err)) \
				return false;                                        \
	} while (0)

/* The tables that the note has too. */
static bool decode_profile_tables(const struct pgo_meta *meta, struct pgo_inventory *inventory,
				  struct pgo_error *err)
{
	DECODE_TABLE(&inventory->profile_ids, PGO_TABLE_PROFILES, get_profile_id);
	DECODE_TABLE(&inventory->lost, PGO_TABLE_LOST, get_lost);
	return true;
}

bool pgo_meta_decode(const struct pgo_meta *meta, struct pgo_inventory *inventory,
		     struct pgo_error *err)
{
	inventory->source = PGO_SOURCE_STORED;
	pgo_meta_totals(meta, &inventory->totals);
	pgo_meta_summary(meta, &inventory->summary);
	inventory->counts_settled = pgo_meta_counts_are_settled(meta);
	DECODE_TABLE(&inventory->inputs, PGO_TABLE_INPUTS, pgo_meta_input);
	DECODE_TABLE(&inventory->functions, PGO_TABLE_FUNCTIONS, pgo_meta_function);
	pgo_inventory_recover_unmapped(inventory);
	DECODE_TABLE(&inventory->extents, PGO_TABLE_ADDRESSES, get_extent);
	DECODE_TABLE(&inventory->calls, PGO_TABLE_CALLS, get_call);
	DECODE_TABLE(&inventory->findings, PGO_TABLE_FINDINGS, get_finding);
	DECODE_TABLE(&inventory->inlined, PGO_TABLE_INLINED, get_inlined);
	return decode_profile_tables(meta, inventory, err);
}

bool pgo_meta_find_address(const struct pgo_meta *meta, uint64_t address, uint32_t *ret,
			   struct pgo_error *err)
{
	*ret = PGO_NO_INDEX;
	for (uint32_t low = 0, high = meta->tables[PGO_TABLE_ADDRESSES].rows; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		struct pgo_extent extent = { 0 };

		if (!get_extent(meta, middle, &extent, err))
			return false;
		if (address < extent.address) {
			high = middle;
		} else {
			*ret = address - extent.address < extent.size ? extent.function
								      : PGO_NO_INDEX;
			low = middle + 1;
		}
	}
	return true;
}

/* Compares `name` with that of the function at a place in the name index. */
static bool compare_name(const struct pgo_meta *meta, uint32_t place, const char *name,
			 uint32_t *function, int *order, struct pgo_error *err)
{
	const char *other;
	struct row row;

	fetch(&row, meta, PGO_TABLE_NAMES, place, err);
	if (!get_indexed_function(&row, PGO_NAME_FUNCTION, function))
		return false;
	fetch(&row, meta, PGO_TABLE_FUNCTIONS, *function, err);
	if (!get_string(&row, PGO_FUNC_NAME, "", &other))
		return false;
	*order = strcmp(name, other);
	return true;
}

bool pgo_meta_find_name(const struct pgo_meta *meta, const char *name, uint32_t skip, uint32_t *ret,
			struct pgo_error *err)
{
	uint32_t rows = meta->tables[PGO_TABLE_NAMES].rows, low = 0, function = 0;
	int order;

	for (uint32_t high = rows; low < high;) {
		uint32_t middle = low + (high - low) / 2;

		if (!compare_name(meta, middle, name, &function, &order, err))
			return false;
		if (order > 0)
			low = middle + 1;
		else
			high = middle;
	}
	*ret = PGO_NO_INDEX;
	if (skip >= rows - low)
		return true;
	if (!compare_name(meta, low + skip, name, &function, &order, err))
		return false;
	if (order == 0)
		*ret = function;
	return true;
}

static bool read_identity(struct pgo_meta *meta, struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_IDENTITY, 0, err);
	meta->identity = (struct pgo_identity){
		.target = { (uint16_t)row.cells.values[PGO_IDNT_MACHINE],
			    (uint8_t)row.cells.values[PGO_IDNT_ADDRESS_SIZE],
			    row.cells.values[PGO_IDNT_BIG_ENDIAN] != 0 },
		.map_size = row.cells.values[PGO_IDNT_MAP_SIZE],
		.map_hash = row.cells.values[PGO_IDNT_MAP_HASH],
		.code_size = row.cells.values[PGO_IDNT_CODE_SIZE],
		.code_hash = row.cells.values[PGO_IDNT_CODE_HASH],
	};
	return get_string(&row, PGO_IDNT_BUILD_ID, "", &meta->identity.build_id);
}

bool pgo_meta_open(struct pgo_bytes bytes, struct pgo_meta *ret, struct pgo_error *err)
{
	static const struct pgo_chunk_layout layout = { PGO_META_MAGIC, pgo_table_tags,
							PGO_TABLE_COUNT };
	struct pgo_chunks chunks;

	*ret = (struct pgo_meta){ .bytes = bytes };
	if (!pgo_chunks_open(bytes, &layout, &chunks, ret->tables, err))
		return false;
	if (chunks.size != bytes.size)
		return pgo_fail_field(err, PGO_E_MALFORMED, PGO_HEADER_TOTAL_SIZE, "total size",
				      "%zu bytes, but the section has %zu", chunks.size,
				      bytes.size);
	ret->strings = chunks.strings;
	ret->checksum = chunks.checksum;
	return read_identity(ret, err);
}

bool pgo_meta_verify(const struct pgo_meta *meta, struct pgo_error *err)
{
	return pgo_checksum_verify(meta->bytes, PGO_HEADER_VERSION, meta->checksum, err);
}

/* Leaves the cursor after the totals. */
static bool read_note_totals(struct pgo_cursor *c, struct pgo_bytes descriptor,
			     struct pgo_totals *ret)
{
	struct pgo_table table;
	uint64_t checksum;

	if (!pgo_read_uint(c, "checksum", 8, &checksum) || !pgo_read_version(c) ||
	    !pgo_checksum_verify(descriptor, sizeof(checksum), checksum, c->err) ||
	    !pgo_table_open(c, &table))
		return false;
	get_totals(&table, ret);
	return true;
}

bool pgo_note_decode(struct pgo_bytes descriptor, struct pgo_totals *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(descriptor, false, err);

	return read_note_totals(&c, descriptor, ret);
}

bool pgo_note_decode_inventory(struct pgo_bytes descriptor, struct pgo_inventory *inventory,
			       struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(descriptor, false, err);
	struct pgo_bytes rest;
	struct pgo_meta meta;

	inventory->source = PGO_SOURCE_NOTE;
	if (!read_note_totals(&c, descriptor, &inventory->totals))
		return false;
	if (!pgo_cursor_left(&c))
		return true;
	return pgo_read_bytes(&c, "chunks", pgo_cursor_left(&c), &rest) &&
	       pgo_meta_open(rest, &meta, err) && decode_profile_tables(&meta, inventory, err);
}
