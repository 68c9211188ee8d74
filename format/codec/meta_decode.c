/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "base/hash.h"
#include "codec/meta.h"

/* One record, and what is needed to resolve its values and to place an error. */
struct row {
	const struct pgo_meta *meta;
	size_t offset;
	uint64_t values[PGO_MAX_COLUMNS];
	struct pgo_error *err;
};

static void fetch(struct row *row, const struct pgo_meta *meta, enum pgo_table_id id,
		  uint32_t number, struct pgo_error *err)
{
	const struct pgo_table *table = &meta->tables[id];

	row->meta = meta;
	row->offset = table->offset + (size_t)number * table->record_size;
	row->err = err;
	pgo_table_row(table, number, row->values);
}

/* Sets *ret to `absent` if the column names no string. */
static bool get_string(const struct row *row, size_t column, const char *absent, const char **ret)
{
	uint64_t offset = row->values[column];

	if (offset && offset >= row->meta->strings.size)
		return pgo_fail_field(row->err, PGO_E_MALFORMED, row->offset, "string",
				      "0x%" PRIx64 " is past the end of the strings", offset);
	*ret = offset ? (const char *)row->meta->strings.data + offset : absent;
	return true;
}

static bool get_reference(const struct row *row, size_t column, enum pgo_table_id table,
			  uint32_t *ret)
{
	uint64_t value = row->values[column];

	if (value > row->meta->tables[table].rows)
		return pgo_fail_field(row->err, PGO_E_MALFORMED, row->offset, "reference",
				      "there is no row %" PRIu64, value - 1);
	*ret = (uint32_t)(value - 1);
	return true;
}

/* A value added after this reader was written reads as 0, which claims nothing. */
static unsigned known_value(uint64_t value, unsigned last)
{
	return value <= last ? (unsigned)value : 0;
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
		.verdict = known_value(values[PGO_TOTL_VERDICT], PGO_VERDICT_FAIL),
		.status = known_value(values[PGO_TOTL_STATUS], PGO_STATUS_INSTRUMENTED),
		.errors = values[PGO_TOTL_ERRORS],
		.warnings = values[PGO_TOTL_WARNINGS],
		.inputs = values[PGO_TOTL_INPUTS],
		.lacking_inputs = values[PGO_TOTL_LACKING_INPUTS],
		.blocks = values[PGO_TOTL_BLOCKS],
		.unmapped_bytes = values[PGO_TOTL_UNMAPPED_BYTES],
	};
	get_coverage(values + PGO_TOTL_COVERAGE, &ret->coverage);
}

void pgo_meta_totals(const struct pgo_meta *meta, struct pgo_totals *ret)
{
	get_totals(&meta->tables[PGO_TABLE_TOTALS], ret);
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

bool pgo_meta_input(const struct pgo_meta *meta, uint32_t number, struct pgo_input *ret,
		    struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_INPUTS, number, err);
	ret->status = known_value(row.values[PGO_INPT_STATUS], PGO_STATUS_INSTRUMENTED);
	ret->code_bytes = row.values[PGO_INPT_CODE_BYTES];
	get_coverage(row.values + PGO_INPT_COVERAGE, &ret->coverage);
	return get_string(&row, PGO_INPT_NAME, "", &ret->name) &&
	       get_string(&row, PGO_INPT_PRODUCER, NULL, &ret->producer);
}

bool pgo_meta_function(const struct pgo_meta *meta, uint32_t number, struct pgo_function *ret,
		       struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_FUNCTIONS, number, err);

	const uint64_t *values = row.values;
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
		.profile = known_value(values[PGO_FUNC_PROFILE], PGO_PROFILE_RAN),
		.attribution = known_value(values[PGO_FUNC_ATTRIBUTION], PGO_ATTRIBUTION_EXACT),
		.map = (uint32_t)values[PGO_FUNC_MAP],
		.offset = values[PGO_FUNC_OFFSET],
	};
	return get_string(&row, PGO_FUNC_NAME, NULL, &ret->name) &&
	       get_reference(&row, PGO_FUNC_INPUT, PGO_TABLE_INPUTS, &ret->input);
}

/* The indexes must lead to a function. */
static bool get_indexed_function(const struct row *row, size_t column, uint32_t *ret)
{
	if (!row->values[column])
		return pgo_fail_field(row->err, PGO_E_MALFORMED, row->offset, "reference",
				      "the index names no function");
	return get_reference(row, column, PGO_TABLE_FUNCTIONS, ret);
}

bool pgo_meta_extent(const struct pgo_meta *meta, uint32_t number, struct pgo_extent *ret,
		     struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_ADDRESSES, number, err);
	ret->address = row.values[PGO_ADDR_ADDRESS];
	ret->size = (uint32_t)row.values[PGO_ADDR_SIZE];
	return get_indexed_function(&row, PGO_ADDR_FUNCTION, &ret->function);
}

static bool get_call(const struct pgo_meta *meta, uint32_t number, struct pgo_call *ret,
		     struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_CALLS, number, err);
	ret->weight = row.values[PGO_CALL_WEIGHT];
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
	ret->severity = PGO_MIN(row.values[PGO_FIND_SEVERITY], PGO_SEVERITY_ERROR);
	return get_string(&row, PGO_FIND_TAG, "", &ret->tag) &&
	       get_string(&row, PGO_FIND_INPUT, NULL, &ret->input) &&
	       get_string(&row, PGO_FIND_FUNCTION, NULL, &ret->function) &&
	       get_string(&row, PGO_FIND_MESSAGE, "", &ret->message) &&
	       get_string(&row, PGO_FIND_PROBLEM, ret->message, &ret->problem) &&
	       get_string(&row, PGO_FIND_ADVICE, NULL, &ret->advice);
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

bool pgo_meta_decode(const struct pgo_meta *meta, struct pgo_inventory *inventory,
		     struct pgo_error *err)
{
	inventory->source = PGO_SOURCE_STORED;
	pgo_meta_totals(meta, &inventory->totals);
	pgo_meta_summary(meta, &inventory->summary);
	DECODE_TABLE(&inventory->inputs, PGO_TABLE_INPUTS, pgo_meta_input);
	DECODE_TABLE(&inventory->functions, PGO_TABLE_FUNCTIONS, pgo_meta_function);
	DECODE_TABLE(&inventory->extents, PGO_TABLE_ADDRESSES, pgo_meta_extent);
	DECODE_TABLE(&inventory->calls, PGO_TABLE_CALLS, get_call);
	DECODE_TABLE(&inventory->findings, PGO_TABLE_FINDINGS, get_finding);
	return true;
}

bool pgo_meta_find_address(const struct pgo_meta *meta, uint64_t address, uint32_t *ret,
			   struct pgo_error *err)
{
	*ret = PGO_NO_INDEX;
	for (uint32_t low = 0, high = meta->tables[PGO_TABLE_ADDRESSES].rows; low < high;) {
		uint32_t middle = low + (high - low) / 2;
		struct pgo_extent extent = { 0 };

		if (!pgo_meta_extent(meta, middle, &extent, err))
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
	uint32_t rows = meta->tables[PGO_TABLE_NAMES].rows, low = 0, function;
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

static bool read_version(struct pgo_cursor *c)
{
	uint64_t version;

	if (!pgo_read_uint(c, "version", 4, &version))
		return false;
	if (version == PGO_META_VERSION)
		return true;
	return pgo_fail_field(c->err, version ? PGO_E_VERSION : PGO_E_MALFORMED, c->at - 4,
			      "version", "%" PRIu64 " is not %d, the version that we read", version,
			      PGO_META_VERSION);
}

static bool read_header(struct pgo_cursor *c, struct pgo_meta *meta)
{
	struct pgo_bytes magic;
	uint64_t chunks, size;

	if (!pgo_read_bytes(c, "magic", sizeof(PGO_META_MAGIC), &magic))
		return false;
	if (memcmp(magic.data, PGO_META_MAGIC, magic.size) != 0)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, PGO_HEADER_MAGIC, "magic",
				      "it is not \"" PGO_META_MAGIC "\"");
	if (!pgo_read_uint(c, "checksum", 8, &meta->checksum) || !read_version(c) ||
	    !pgo_read_uint(c, "first chunk", 4, &chunks) ||
	    !pgo_read_uint(c, "total size", 8, &size))
		return false;
	if (size != c->size)
		return pgo_fail_field(c->err, size > c->size ? PGO_E_TRUNCATED : PGO_E_MALFORMED,
				      PGO_HEADER_TOTAL_SIZE, "total size",
				      "%" PRIu64 " bytes, but the section has %zu", size, c->size);
	if (chunks < PGO_HEADER_SIZE)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, PGO_HEADER_CHUNKS, "first chunk",
				      "it lies inside the header");
	return pgo_seek(c, "first chunk", chunks);
}

static bool read_chunk(struct pgo_cursor *c, struct pgo_meta *meta)
{
	struct pgo_bytes tag, payload;
	uint64_t flags, size;
	size_t start = c->at;

	if (!pgo_read_bytes(c, "chunk tag", PGO_CHUNK_TAG_SIZE, &tag) ||
	    !pgo_read_uint(c, "chunk flags", 4, &flags) ||
	    !pgo_read_uint(c, "chunk size", 8, &size) ||
	    !pgo_read_bytes(c, "chunk", size, &payload))
		return false;

	struct pgo_cursor inside = { c->data, c->at, c->at - payload.size, false, c->err };

	for (size_t i = 0; i < PGO_TABLE_COUNT; i++)
		if (memcmp(tag.data, pgo_table_tags[i], tag.size) == 0)
			return pgo_table_open(&inside, &meta->tables[i]);
	if (memcmp(tag.data, PGO_CHUNK_STRINGS, tag.size) == 0) {
		/* With a NUL at the end, every offset in the chunk starts a whole string. */
		const char *last;

		meta->strings = payload;
		inside.at += payload.size ? payload.size - 1 : 0;
		return pgo_read_string(&inside, "strings", &last);
	}
	return !(flags & PGO_CHUNK_ESSENTIAL) ||
	       pgo_fail_field(c->err, PGO_E_VERSION, start, "chunk tag",
			      "\"%.4s\" is essential, and newer than this reader", tag.data);
}

static bool read_identity(struct pgo_meta *meta, struct pgo_error *err)
{
	struct row row;

	fetch(&row, meta, PGO_TABLE_IDENTITY, 0, err);
	meta->identity = (struct pgo_identity){
		.target = { (uint16_t)row.values[PGO_IDNT_MACHINE],
			    (uint8_t)row.values[PGO_IDNT_ADDRESS_SIZE],
			    row.values[PGO_IDNT_BIG_ENDIAN] != 0 },
		.map_size = row.values[PGO_IDNT_MAP_SIZE],
		.map_hash = row.values[PGO_IDNT_MAP_HASH],
		.code_size = row.values[PGO_IDNT_CODE_SIZE],
		.code_hash = row.values[PGO_IDNT_CODE_HASH],
	};
	return get_string(&row, PGO_IDNT_BUILD_ID, "", &meta->identity.build_id);
}

bool pgo_meta_open(struct pgo_bytes bytes, struct pgo_meta *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bytes, false, err);

	*ret = (struct pgo_meta){ .bytes = bytes };
	if (!read_header(&c, ret))
		return false;
	while (pgo_cursor_left(&c))
		if (!read_chunk(&c, ret))
			return false;
	return read_identity(ret, err);
}

/* The checksum ends at `end` and covers all that follows. */
static bool verify(struct pgo_bytes bytes, size_t end, uint64_t checksum, struct pgo_error *err)
{
	return pgo_hash(bytes.data + end, bytes.size - end, 0) == checksum ||
	       pgo_fail_field(err, PGO_E_MALFORMED, end - sizeof(checksum), "checksum",
			      "it does not match the contents");
}

bool pgo_meta_verify(const struct pgo_meta *meta, struct pgo_error *err)
{
	return verify(meta->bytes, PGO_HEADER_VERSION, meta->checksum, err);
}

bool pgo_note_decode(struct pgo_bytes descriptor, struct pgo_totals *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(descriptor, false, err);
	struct pgo_table table;
	uint64_t checksum;

	if (!pgo_read_uint(&c, "checksum", 8, &checksum) || !read_version(&c) ||
	    !verify(descriptor, sizeof(checksum), checksum, err) || !pgo_table_open(&c, &table))
		return false;
	get_totals(&table, ret);
	return true;
}
