/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The file is little-endian. A header and one or two summaries are followed by the buckets of a
 * hash table, one after another, and then by the table of their offsets. A bucket is a 16-bit
 * count of entries; an entry is the MD5 of a name, two lengths, the name and its records.
 */
#include "profile/profdata.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/mapping.h"

#define INDEXED_MAGIC "\xfflprofi\x81"

#define VARIANT_IR (1ULL << 56)
#define VARIANT_CS_IR (1ULL << 57)
#define VARIANT_BYTE_COVERAGE (1ULL << 60)
#define HASH_CONTEXT_SENSITIVE (1ULL << 60)
/* llvm-profdata marks a function as hot or warm with a counter of -1 or -2. */
#define FIRST_PSEUDO_COUNT (UINT64_MAX - 1)

enum {
	WORD = 8,
	ENTRY_HEADER_SIZE = 3 * WORD,
	CUTOFF_SIZE = 3 * WORD,
	VALUE_HEADER_SIZE = 8,
	MAX_SUMMARY_ITEMS = 1000,

	OLDEST_VERSION = 4, /* the first with a summary */
	BITMAP_VERSION = 11,
	NEWEST_VERSION = 13 /* LLVM 22 */
};

enum summary_field {
	SUMMARY_FUNCTIONS,
	SUMMARY_COUNTERS,
	SUMMARY_MAX_FUNCTION_COUNT,
	SUMMARY_MAX_COUNT,
	SUMMARY_MAX_INTERNAL_COUNT,
	SUMMARY_TOTAL,
	SUMMARY_FIELDS
};

/* The header ends with the offsets of parts that we do not read. */
static const struct {
	uint32_t since_version;
	const char *field;
} later_parts[] = {
	{ 8, "memory profile" },
	{ 9, "binary IDs" },
	{ 10, "temporal traces" },
	{ 12, "virtual table names" },
};

/* Raw profiles are in the target's byte order, and tell 32-bit targets by a capital letter. */
static bool is_raw(struct pgo_bytes start)
{
	return pgo_bytes_start_with(start, "\x81rforpl\xff") ||
	       pgo_bytes_start_with(start, "\x81Rforpl\xff") ||
	       pgo_bytes_start_with(start, "\xfflprofr\x81") ||
	       pgo_bytes_start_with(start, "\xfflprofR\x81");
}

bool pgo_profdata_has_magic(struct pgo_bytes start)
{
	return pgo_bytes_start_with(start, INDEXED_MAGIC) || is_raw(start);
}

static bool check_magic(struct pgo_bytes bytes, struct pgo_error *err)
{
	if (!bytes.size)
		return pgo_fail(err, PGO_E_FORMAT, "is empty");
	if (is_raw(bytes))
		return pgo_fail(err, PGO_E_FORMAT,
				"is a raw profile; convert it with 'llvm-profdata merge'");
	if (!pgo_bytes_start_with(bytes, INDEXED_MAGIC))
		return pgo_fail(err, PGO_E_FORMAT,
				"is not an indexed instrumentation profile, "
				"as 'llvm-profdata merge' writes");
	return true;
}

/* A 64-bit count of items, refused unless that many could follow. */
static bool read_count(struct pgo_cursor *c, const char *field, size_t item_size, uint64_t *ret)
{
	size_t start = c->at;

	if (!pgo_read_uint(c, field, WORD, ret))
		return false;
	if (*ret > pgo_cursor_left(c) / item_size) {
		pgo_error_set_count(c->err, start, field, *ret, pgo_cursor_left(c));
		return false;
	}
	return true;
}

static bool skip(struct pgo_cursor *c, const char *field, uint64_t size)
{
	struct pgo_bytes skipped;

	return pgo_read_bytes(c, field, size, &skipped);
}

static bool read_version(struct pgo_cursor *c, struct pgo_profdata *profile)
{
	uint64_t word;

	if (!pgo_read_uint(c, "version", WORD, &word))
		return false;
	profile->version = (uint32_t)word;
	if (profile->version < OLDEST_VERSION || profile->version > NEWEST_VERSION)
		return pgo_fail(c->err, PGO_E_VERSION,
				"has profile format version %" PRIu32
				", but this pgometa reads versions %d to %d (LLVM 22)",
				profile->version, OLDEST_VERSION, NEWEST_VERSION);
	if (word & VARIANT_CS_IR)
		profile->kind = PGO_KIND_CS_IR;
	else
		profile->kind = word & VARIANT_IR ? PGO_KIND_IR : PGO_KIND_FRONT_END;
	profile->coverage_only = word & VARIANT_BYTE_COVERAGE;
	return true;
}

static bool read_header(struct pgo_cursor *c, struct pgo_profdata *profile, uint64_t *table_at)
{
	uint64_t hash_type, offset;

	if (!skip(c, "magic number", WORD) || !read_version(c, profile) ||
	    !skip(c, "header", WORD) || !pgo_read_uint(c, "hash type", WORD, &hash_type))
		return false;
	if (hash_type != 0)
		return pgo_fail_field(c->err, PGO_E_VERSION, c->at - WORD, "hash type",
				      "%" PRIu64 " is unknown", hash_type);
	if (!pgo_read_uint(c, "hash table offset", WORD, table_at))
		return false;
	for (size_t i = 0; i < PGO_LENGTH(later_parts); i++) {
		const char *field = later_parts[i].field;
		struct pgo_cursor part = *c;

		if (profile->version < later_parts[i].since_version)
			break;
		if (!pgo_read_uint(c, field, WORD, &offset) || !pgo_seek(&part, field, offset) ||
		    !skip(&part, field, WORD))
			return false;
	}
	return true;
}

static bool read_summary(struct pgo_cursor *c, struct pgo_profdata_summary *ret)
{
	size_t start = c->at;
	uint64_t field_count, cutoff_count, fields[SUMMARY_FIELDS];

	if (!read_count(c, "summary field count", WORD, &field_count) ||
	    !read_count(c, "cutoff count", CUTOFF_SIZE, &cutoff_count))
		return false;
	if (field_count < SUMMARY_FIELDS)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, start, "summary field count",
				      "%" PRIu64 " is too few", field_count);
	if (field_count + cutoff_count > MAX_SUMMARY_ITEMS)
		return pgo_fail_field(c->err, PGO_E_LIMIT, start, "summary",
				      "has more than the limit of %d fields and cutoffs",
				      MAX_SUMMARY_ITEMS);
	for (size_t i = 0; i < SUMMARY_FIELDS; i++)
		if (!pgo_read_uint(c, "summary", WORD, &fields[i]))
			return false;
	*ret = (struct pgo_profdata_summary){ .functions = fields[SUMMARY_FUNCTIONS],
					      .counters = fields[SUMMARY_COUNTERS],
					      .total = fields[SUMMARY_TOTAL],
					      .max_count = fields[SUMMARY_MAX_COUNT] };
	return skip(c, "summary",
		    (field_count - SUMMARY_FIELDS) * WORD + cutoff_count * CUTOFF_SIZE);
}

static bool read_table_header(struct pgo_cursor *c, struct pgo_profdata *profile, uint64_t at)
{
	if (at < profile->entries_at)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, at, "hash table",
				      "overlaps the header");
	if (!pgo_seek(c, "hash table", at) ||
	    !read_count(c, "bucket count", WORD, &profile->bucket_count) ||
	    !pgo_read_uint(c, "entry count", WORD, &profile->entry_count) ||
	    !skip(c, "hash table", profile->bucket_count * WORD))
		return false;
	profile->table_at = (size_t)at;
	if (__builtin_popcountll(profile->bucket_count) != 1)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, at, "bucket count",
				      "%" PRIu64 " is not a power of 2", profile->bucket_count);
	if (profile->entry_count > (at - profile->entries_at) / ENTRY_HEADER_SIZE) {
		pgo_error_set_count(c->err, profile->table_at + WORD, "entry count",
				    profile->entry_count, profile->table_at - profile->entries_at);
		return false;
	}
	return true;
}

bool pgo_profdata_init(struct pgo_profdata *profile, struct pgo_bytes bytes, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(bytes, false, err);
	uint64_t table_at;

	*profile = (struct pgo_profdata){ .bytes = bytes };
	if (!check_magic(bytes, err) || !read_header(&c, profile, &table_at) ||
	    !read_summary(&c, &profile->summary))
		return false;
	if (profile->kind == PGO_KIND_CS_IR && !read_summary(&c, &profile->cs_summary))
		return false;
	profile->entries_at = c.at;
	profile->id = pgo_hash(bytes.data, c.at, bytes.size);
	profile->id += !profile->id;
	return read_table_header(&c, profile, table_at);
}

bool pgo_profdata_open(struct pgo_profdata *profile, const char *path, struct pgo_error *err)
{
	struct pgo_bytes mapping;

	if (!pgo_mapping_open(path, &mapping, err) || !pgo_profdata_init(profile, mapping, err)) {
		pgo_mapping_deinit(&mapping);
		*profile = (struct pgo_profdata){ 0 };
		return false;
	}
	profile->mapped = true;
	return true;
}

void pgo_profdata_deinit(struct pgo_profdata *profile)
{
	if (profile->mapped)
		pgo_mapping_deinit(&profile->bytes);
	*profile = (struct pgo_profdata){ 0 };
}

/* Offsets in messages stay those of the file. */
static struct pgo_cursor cursor_between(const struct pgo_profdata *profile, size_t at, size_t end,
					struct pgo_error *err)
{
	return (struct pgo_cursor){ profile->bytes.data, end, at, false, err };
}

static bool read_entry(struct pgo_cursor *c, uint64_t *name_hash, struct pgo_profdata_entry *ret)
{
	uint64_t name_size, data_size;

	if (!pgo_read_uint(c, "name hash", WORD, name_hash) ||
	    !pgo_read_uint(c, "name length", WORD, &name_size) ||
	    !pgo_read_uint(c, "record length", WORD, &data_size) ||
	    !pgo_read_bytes(c, "function name", name_size, &ret->name))
		return false;
	ret->at = c->at;
	if (!skip(c, "function record", data_size))
		return false;
	ret->end = c->at;
	return true;
}

/* Leaves `c` at the first entry of the bucket for a name's hash. */
static bool seek_bucket(const struct pgo_profdata *profile, uint64_t name_hash,
			struct pgo_cursor *c, uint64_t *entry_count)
{
	size_t slot = profile->table_at + (2 + (name_hash & (profile->bucket_count - 1))) * WORD;
	struct pgo_cursor table = cursor_between(profile, slot, profile->bytes.size, c->err);
	uint64_t offset;

	*entry_count = 0;
	if (!pgo_read_uint(&table, "bucket offset", WORD, &offset))
		return false;
	if (!offset)
		return true;
	if (offset < profile->entries_at || offset >= profile->table_at)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, slot, "bucket offset",
				      "0x%" PRIx64 " is outside the buckets", offset);
	c->at = (size_t)offset;
	return pgo_read_uint(c, "bucket size", 2, entry_count);
}

enum pgo_step pgo_profdata_find(const struct pgo_profdata *profile, const char *name, size_t length,
				struct pgo_profdata_entry *ret, struct pgo_error *err)
{
	struct pgo_cursor c = cursor_between(profile, 0, profile->table_at, err);
	uint64_t wanted = pgo_hash_guid(name, length), count, name_hash;

	if (!seek_bucket(profile, wanted, &c, &count))
		return PGO_STEP_ERROR;
	for (; count; count--) {
		if (!read_entry(&c, &name_hash, ret))
			return PGO_STEP_ERROR;
		if (name_hash == wanted && ret->name.size == length &&
		    memcmp(ret->name.data, name, length) == 0)
			return PGO_STEP_ITEM;
	}
	return PGO_STEP_END;
}

enum pgo_step pgo_profdata_next_entry(const struct pgo_profdata *profile,
				      struct pgo_profdata_iterator *iterator,
				      struct pgo_profdata_entry *ret, struct pgo_error *err)
{
	size_t at = iterator->seen ? iterator->at : profile->entries_at;
	struct pgo_cursor c = cursor_between(profile, at, profile->table_at, err);
	uint64_t name_hash;

	if (iterator->seen == profile->entry_count) {
		/* Only the padding that aligns the table may be left. */
		if (pgo_cursor_left(&c) < WORD)
			return PGO_STEP_END;
		pgo_error_set_field(err, PGO_E_MALFORMED, profile->table_at + WORD, "entry count",
				    "%" PRIu64 " is fewer than the buckets hold", iterator->seen);
		return PGO_STEP_ERROR;
	}
	if (!iterator->left_in_bucket &&
	    !pgo_read_uint(&c, "bucket size", 2, &iterator->left_in_bucket))
		return PGO_STEP_ERROR;
	if (!iterator->left_in_bucket) {
		pgo_error_set_field(err, PGO_E_MALFORMED, at, "bucket size", "is 0");
		return PGO_STEP_ERROR;
	}
	if (!read_entry(&c, &name_hash, ret))
		return PGO_STEP_ERROR;
	iterator->at = c.at;
	iterator->seen++;
	iterator->left_in_bucket--;
	return PGO_STEP_ITEM;
}

static bool read_counters(struct pgo_cursor *c, struct pgo_profdata_record *record)
{
	if (!read_count(c, "counter count", WORD, &record->counters))
		return false;
	record->counts = c->data + c->at;
	for (uint64_t i = 0, count; i < record->counters; i++) {
		if (!pgo_read_uint(c, "counter", WORD, &count))
			return false;
		if (count >= FIRST_PSEUDO_COUNT)
			continue;
		if (i == 0)
			record->first_count = count;
		record->weight = pgo_add_sat(record->weight, count);
		record->max_count = PGO_MAX(record->max_count, count);
	}
	return true;
}

/* The bitmap of MC/DC coverage takes a word for each of its bytes. */
static bool skip_bitmap(struct pgo_cursor *c)
{
	uint64_t size;

	return read_count(c, "bitmap size", WORD, &size) && skip(c, "bitmap", size * WORD);
}

static bool skip_value_profile(struct pgo_cursor *c)
{
	size_t start = c->at;
	uint64_t size;

	if (!pgo_read_uint(c, "value profile size", 4, &size))
		return false;
	if (size < VALUE_HEADER_SIZE || size % WORD)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, start, "value profile size",
				      "%" PRIu64 " is not a positive multiple of 8", size);
	return skip(c, "value profile", size - 4);
}

enum pgo_step pgo_profdata_next_record(const struct pgo_profdata *profile,
				       struct pgo_profdata_entry *entry,
				       struct pgo_profdata_record *ret, struct pgo_error *err)
{
	struct pgo_cursor c = cursor_between(profile, entry->at, entry->end, err);

	if (!pgo_cursor_left(&c))
		return PGO_STEP_END;
	*ret = (struct pgo_profdata_record){ 0 };
	if (!pgo_read_uint(&c, "function hash", WORD, &ret->hash) || !read_counters(&c, ret) ||
	    (profile->version >= BITMAP_VERSION && !skip_bitmap(&c)) || !skip_value_profile(&c))
		return PGO_STEP_ERROR;
	/* A front-end hash can use that bit for itself. */
	ret->context_sensitive =
		profile->kind != PGO_KIND_FRONT_END && ret->hash & HASH_CONTEXT_SENSITIVE;
	entry->at = c.at;
	return PGO_STEP_ITEM;
}

bool pgo_profdata_has_count(const struct pgo_profdata_record *record, uint64_t count)
{
	uint64_t stored = htole64(count);

	for (size_t i = 0; i < record->counters; i++)
		if (memcmp(record->counts + i * WORD, &stored, WORD) == 0)
			return true;
	return false;
}

bool pgo_profdata_heaviest(const struct pgo_profdata *profile, struct pgo_profdata_entry entry,
			   struct pgo_profdata_record *ret, struct pgo_error *err)
{
	struct pgo_profdata_record record;
	enum pgo_step step;

	*ret = (struct pgo_profdata_record){ 0 };
	while ((step = pgo_profdata_next_record(profile, &entry, &record, err)) == PGO_STEP_ITEM)
		if (!record.context_sensitive && record.weight >= ret->weight)
			*ret = record;
	return step == PGO_STEP_END;
}

bool pgo_profdata_match(const struct pgo_profdata *profile, const char *name, size_t length,
			uint64_t hash, struct pgo_profdata_match *ret, struct pgo_error *err)
{
	bool context_sensitive =
		profile->kind != PGO_KIND_FRONT_END && hash & HASH_CONTEXT_SENSITIVE;
	struct pgo_profdata_entry entry;
	struct pgo_profdata_record record;
	enum pgo_step step = pgo_profdata_find(profile, name, length, &entry, err);

	*ret = (struct pgo_profdata_match){ .outcome = PGO_OUTCOME_ABSENT };
	if (step != PGO_STEP_ITEM)
		return step == PGO_STEP_END;
	while ((step = pgo_profdata_next_record(profile, &entry, &record, err)) == PGO_STEP_ITEM) {
		if (record.hash == hash) {
			ret->outcome = record.weight ? PGO_OUTCOME_RAN : PGO_OUTCOME_NEVER_RAN;
			ret->weight = record.weight;
			ret->max_count = record.max_count;
			return true;
		}
		if (record.context_sensitive == context_sensitive && record.weight >= ret->weight)
			*ret = (struct pgo_profdata_match){ PGO_OUTCOME_DISCARDED, record.weight,
							    record.max_count };
	}
	return step == PGO_STEP_END;
}

struct pgo_bytes pgo_profdata_split_name(struct pgo_bytes name, struct pgo_bytes *source)
{
	/* A path can hold either separator. Of symbols, only Objective-C's methods hold colons. */
	size_t start = name.size;

	if (start && name.data[start - 1] == ']')
		while (start && name.data[start - 1] != '[')
			start--;
	while (start && name.data[start - 1] != ';' && name.data[start - 1] != ':')
		start--;
	*source = (struct pgo_bytes){ name.data, start ? start - 1 : 0 };
	return (struct pgo_bytes){ name.data + start, name.size - start };
}
