/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The raw and the extensible binary formats, which lay out summaries, names and records alike. */
#include <inttypes.h>
#include <zlib.h>

#include "base/cursor.h"
#include "base/out.h"
#include "samples/sample_formats.h"
#include "support/intern.h"
#include "support/memory.h"

enum {
	VERSION = 103,
	FORMAT_EXTENSIBLE = 4,
	FORMAT_RAW = 0xff,
	SECTION_HEADER_SIZE = 32,
	MAX_DEFLATE_RATIO = 1032
};

enum section_type {
	SECTION_SUMMARY = 1,
	SECTION_NAMES = 2,
	SECTION_SYMBOL_LIST = 3,
	SECTION_METADATA = 5,
	SECTION_CONTEXTS = 6,
	SECTION_RECORDS = 32
};

/* The low half of a section's flags is common to all types; the high half is the type's own. */
enum {
	COMMON_COMPRESSED = 1,
	COMMON_WITHOUT_INLINEES = 2,
	SUMMARY_PARTIAL = 1,
	SUMMARY_CONTEXT_SENSITIVE = 2,
	SUMMARY_FLOW_SENSITIVE = 4,
	SUMMARY_PREINLINED = 16,
	SUMMARY_VTABLES = 32,
	NAMES_MD5 = 1,
	NAMES_FIXED_MD5 = 2,
	NAMES_UNIQUE_SUFFIXES = 4,
	METADATA_CHECKSUMS = 1,
	METADATA_ATTRIBUTES = 2
};

/* Turns the file's numbers into the profile's. */
typedef PGO_VEC(uint32_t) index_table;

struct open_node {
	uint32_t node; /* PGO_NO_INDEX for the metadata of a record that is not there */
	uint32_t inlinees_left;
};

struct reader {
	struct sample_profile *profile;
	struct sample_traits *traits;
	struct pgo_cursor c; /* over the section being read */
	uint32_t flags;	     /* its type's own */
	bool has_vtables;
	index_table names, contexts;
	PGO_VEC(struct open_node) open;
	context_path path;
	struct sample_body body;
};

PGO_INLINE bool read_index(struct reader *r, const char *field, const index_table *table,
			   uint32_t *ret)
{
	size_t start = r->c.at;
	uint64_t index;

	if (!pgo_read_uleb_wide(&r->c, field, &index))
		return false;
	if (index >= table->count)
		return pgo_fail_field(r->c.err, PGO_E_MALFORMED, start, field,
				      "%" PRIu64 " is past a table of %zu", index, table->count);
	*ret = table->items[index];
	return true;
}

PGO_INLINE bool read_name(struct reader *r, uint32_t *ret)
{
	return read_index(r, "name", &r->names, ret);
}

PGO_INLINE bool read_location(struct reader *r, struct sample_location *ret)
{
	return pgo_read_uleb32(&r->c, "line offset", &ret->offset) &&
	       pgo_read_uleb32(&r->c, "discriminator", &ret->discriminator);
}

/* The node that a top-level record or its metadata belongs to. */
static bool read_key(struct reader *r, uint32_t *ret)
{
	struct context_frame frame = { 0 };

	if (r->traits->context_sensitive)
		return read_index(r, "context", &r->contexts, ret);
	if (!read_name(r, &frame.name))
		return false;
	*ret = context_trie_add(&r->profile->tree.trie, CONTEXT_ROOT, frame);
	return true;
}

/* A threshold comes from the first cutoff that is at least its own. */
static void keep_cutoff(struct sample_summary *summary, struct pgo_cutoff cutoff)
{
	struct pgo_summary *lines = &summary->lines;
	struct pgo_count threshold = { cutoff.min_count, lines->total != 0 };

	if (summary->cutoff_count < PGO_CUTOFF_COUNT)
		lines->cutoffs[summary->cutoff_count++] = cutoff;
	if (cutoff.cutoff >= PGO_CUTOFF_HOT && !lines->hot_threshold.known)
		lines->hot_threshold = threshold;
	if (cutoff.cutoff >= PGO_CUTOFF_COLD && !lines->cold_threshold.known)
		lines->cold_threshold = threshold;
}

static bool read_summary(struct reader *r)
{
	struct sample_summary summary = { 0 };
	struct pgo_cursor *c = &r->c;
	uint32_t count;

	if (!pgo_read_uleb(c, "total count", &summary.lines.total) ||
	    !pgo_read_uleb(c, "largest count", &summary.lines.max_count) ||
	    !pgo_read_uleb(c, "largest function count", &summary.max_function_count) ||
	    !pgo_read_uleb(c, "number of counts", &summary.lines.counts) ||
	    !pgo_read_uleb(c, "number of functions", &summary.functions) ||
	    !pgo_read_count(c, "number of cutoffs", 3, &count))
		return false;
	while (count--) {
		struct pgo_cutoff cutoff;

		if (!pgo_read_uleb32(c, "cutoff", &cutoff.cutoff) ||
		    !pgo_read_uleb(c, "least count", &cutoff.min_count) ||
		    !pgo_read_uleb(c, "number of counts", &cutoff.counts))
			return false;
		keep_cutoff(&summary, cutoff);
	}
	r->profile->stored_summary = summary;
	r->profile->has_stored_summary = true;
	r->traits->partial = r->flags & SUMMARY_PARTIAL;
	r->traits->context_sensitive = r->flags & SUMMARY_CONTEXT_SENSITIVE;
	r->traits->flow_sensitive = r->flags & SUMMARY_FLOW_SENSITIVE;
	r->traits->preinlined = r->flags & SUMMARY_PREINLINED;
	r->has_vtables = r->flags & SUMMARY_VTABLES;
	return true;
}

static bool read_spelling(struct reader *r, struct pgo_names *names, uint32_t *ret)
{
	char digits[sizeof("18446744073709551615")];
	const char *text = digits;
	uint64_t guid;

	if (r->flags & (NAMES_MD5 | NAMES_FIXED_MD5)) {
		if (!(r->flags & NAMES_FIXED_MD5 ? pgo_read_uint(&r->c, "MD5", sizeof(guid), &guid)
						 : pgo_read_uleb(&r->c, "MD5", &guid)))
			return false;
		*pgo_put_decimal(digits, guid) = '\0';
	} else if (!pgo_read_string(&r->c, "name", &text)) {
		return false;
	}
	*ret = intern(names, text);
	return true;
}

static bool read_names(struct reader *r)
{
	uint32_t count, name;

	if (!pgo_read_count(&r->c, "number of names", 1, &count))
		return false;
	for (r->names.count = 0; count--;) {
		if (!read_spelling(r, &r->profile->names, &name))
			return false;
		vec_push(&r->names, name);
	}
	return true;
}

static bool read_symbol_list(struct reader *r)
{
	uint32_t name;

	while (pgo_cursor_left(&r->c))
		if (!read_spelling(r, &r->profile->symbol_list, &name))
			return false;
	return true;
}

/* The file gives each frame the location of the call that it makes; a node has its caller's. */
static bool read_path(struct reader *r)
{
	struct context_frame frame = { 0 };
	uint32_t count;

	if (!pgo_read_count(&r->c, "number of frames", 3, &count))
		return false;
	if (!count)
		return pgo_fail_field(r->c.err, PGO_E_MALFORMED, r->c.at - 1, "number of frames",
				      "a context needs one");
	if (count > MAX_CONTEXT_DEPTH)
		return sample_fail_too_deep(r->c.err);
	for (r->path.count = 0; count--;) {
		if (!read_name(r, &frame.name))
			return false;
		vec_push(&r->path, frame);
		if (!read_location(r, &frame.call))
			return false;
	}
	if (r->profile->without_callers) {
		r->path.items[0].name = frame.name;
		r->path.count = 1;
	}
	return true;
}

static bool read_contexts(struct reader *r)
{
	uint32_t count;

	if (!pgo_read_count(&r->c, "number of contexts", 4, &count))
		return false;
	for (r->contexts.count = 0; count--;) {
		if (!read_path(r))
			return false;
		vec_push(&r->contexts, context_trie_add_path(&r->profile->tree.trie, &r->path));
	}
	return true;
}

static bool read_pairs(struct reader *r, struct sample_entry entry)
{
	uint32_t count;

	if (!pgo_read_count(&r->c, "number of targets", 2, &count))
		return false;
	while (count--) {
		if (!read_name(r, &entry.name) ||
		    !pgo_read_uleb_wide(&r->c, "target's count", &entry.count))
			return false;
		sample_body_add(&r->body, entry);
	}
	return true;
}

/* Reads a list of lines with their targets, or of virtual tables, into r->body. */
static bool read_entries(struct reader *r, enum sample_entry_kind kind)
{
	uint32_t count;

	sample_body_clear(&r->body);
	if (!pgo_read_count(&r->c, "number of lines", 3, &count))
		return false;
	while (count--) {
		struct sample_entry entry = { .kind = kind };

		if (!read_location(r, &entry.location))
			return false;
		if (kind == ENTRY_LINE) {
			if (!pgo_read_uleb_wide(&r->c, "line's count", &entry.count))
				return false;
			sample_body_add(&r->body, entry);
			entry.kind = ENTRY_TARGET;
		}
		if (!read_pairs(r, entry))
			return false;
	}
	return true;
}

static bool open_inlinees(struct reader *r, uint32_t node)
{
	struct open_node open = { node };

	if (!pgo_read_count(&r->c, "number of inlinees", 4, &open.inlinees_left))
		return false;
	vec_push(&r->open, open);
	return true;
}

static bool read_inlinee(struct reader *r, struct open_node *parent, struct context_frame *ret)
{
	parent->inlinees_left--;
	ret->inlined = true;
	return read_location(r, &ret->call) && read_name(r, &ret->name);
}

static bool open_record(struct reader *r, uint32_t node, uint64_t head)
{
	struct sample_record record = { .head = head };

	if (sample_tree_node(&r->profile->tree, node)->depth > MAX_CONTEXT_DEPTH)
		return sample_fail_too_deep(r->c.err);
	if (!pgo_read_uleb_wide(&r->c, "total", &record.total) || !read_entries(r, ENTRY_LINE))
		return false;
	record.body = r->body;
	sample_tree_add(&r->profile->tree, node, &record);
	return open_inlinees(r, node);
}

/* Virtual tables come after a record's inlinees. */
static bool close_record(struct reader *r)
{
	uint32_t node = r->open.items[--r->open.count].node;

	if (!r->has_vtables)
		return true;
	if (!read_entries(r, ENTRY_VTABLE))
		return false;
	sample_tree_add(&r->profile->tree, node, &(struct sample_record){ .body = r->body });
	return true;
}

static bool step_in_records(struct reader *r)
{
	struct context_frame frame;
	uint64_t head;
	uint32_t node;

	if (!r->open.count)
		return pgo_read_uleb_wide(&r->c, "head count", &head) && read_key(r, &node) &&
		       open_record(r, node, head);

	struct open_node *parent = &r->open.items[r->open.count - 1];

	if (!parent->inlinees_left)
		return close_record(r);
	return read_inlinee(r, parent, &frame) &&
	       open_record(r, context_trie_add(&r->profile->tree.trie, parent->node, frame), 0);
}

static bool open_metadata(struct reader *r, uint32_t node)
{
	struct sample_record record = { 0 };

	if (r->open.count == MAX_CONTEXT_DEPTH)
		return sample_fail_too_deep(r->c.err);
	if (((r->flags & METADATA_CHECKSUMS) &&
	     !pgo_read_uleb_wide(&r->c, "checksum", &record.checksum)) ||
	    ((r->flags & METADATA_ATTRIBUTES) &&
	     !pgo_read_uleb32(&r->c, "attributes", &record.attributes)))
		return false;
	if (sample_tree_record(&r->profile->tree, node))
		sample_tree_add(&r->profile->tree, node, &record);
	return r->traits->context_sensitive || open_inlinees(r, node);
}

static bool step_in_metadata(struct reader *r)
{
	struct context_frame frame;
	uint32_t node;

	if (!r->open.count)
		return read_key(r, &node) && open_metadata(r, node);

	struct open_node *parent = &r->open.items[r->open.count - 1];

	if (!parent->inlinees_left) {
		r->open.count--;
		return true;
	}
	return read_inlinee(r, parent, &frame) &&
	       open_metadata(r, context_trie_find(&r->profile->tree.trie, parent->node, frame));
}

static bool step_to_end(struct reader *r, bool (*step)(struct reader *r))
{
	while (r->open.count || pgo_cursor_left(&r->c))
		if (!step(r))
			return false;
	return true;
}

/* Other sections index these, or are newer than this reader; LLVM passes over those too. */
static bool read_contents(struct reader *r, uint64_t type)
{
	switch (type) {
	case SECTION_SUMMARY:
		return read_summary(r);
	case SECTION_NAMES:
		return read_names(r);
	case SECTION_SYMBOL_LIST:
		return read_symbol_list(r);
	case SECTION_METADATA:
		r->traits->probe_based = r->flags & METADATA_CHECKSUMS;
		return step_to_end(r, step_in_metadata);
	case SECTION_CONTEXTS:
		return read_contexts(r);
	case SECTION_RECORDS:
		return step_to_end(r, step_in_records);
	default:
		return true;
	}
}

static bool read_compressed(struct reader *r, uint64_t type)
{
	uint64_t size, packed_size;
	struct pgo_bytes packed;

	if (!pgo_read_uleb(&r->c, "inflated size", &size) ||
	    !pgo_read_uleb(&r->c, "compressed size", &packed_size) ||
	    !pgo_read_bytes(&r->c, "compressed data", packed_size, &packed))
		return false;
	if (size > MAX_SAMPLE_BINARY_BYTES)
		return pgo_fail(r->c.err, PGO_E_LIMIT, "inflates past the limit of %d GiB",
				MAX_SAMPLE_BINARY_GIB);

	size_t room = PGO_MIN(size, packed_size * MAX_DEFLATE_RATIO);
	uint8_t *data = memory_array(room, 1);
	uLongf length = room;
	bool ok = uncompress(data, &length, packed.data, packed.size) == Z_OK && length == size;

	r->c = pgo_cursor_over((struct pgo_bytes){ data, room }, false, r->c.err);
	if (ok)
		ok = read_contents(r, type);
	else
		pgo_error_set(r->c.err, PGO_E_MALFORMED, "the compressed data is damaged");
	free(data);
	return ok;
}

/* A flag can change a section's layout, so one that we do not know rules out reading it. */
static bool check_flags(uint64_t type, uint64_t flags, struct pgo_error *err)
{
	static const struct {
		const char *name;
		enum section_type type;
		uint32_t flags;
	} known[] = {
		{ "summary", SECTION_SUMMARY,
		  SUMMARY_PARTIAL | SUMMARY_CONTEXT_SENSITIVE | SUMMARY_FLOW_SENSITIVE |
			  SUMMARY_PREINLINED | SUMMARY_VTABLES },
		{ "name table", SECTION_NAMES,
		  NAMES_MD5 | NAMES_FIXED_MD5 | NAMES_UNIQUE_SUFFIXES },
		{ "symbol list", SECTION_SYMBOL_LIST, 0 },
		{ "function metadata", SECTION_METADATA, METADATA_CHECKSUMS | METADATA_ATTRIBUTES },
		{ "context table", SECTION_CONTEXTS, 0 },
		{ "profile section", SECTION_RECORDS, 0 },
	};

	for (size_t i = 0; i < PGO_LENGTH(known); i++) {
		uint64_t unknown = flags & ~((uint64_t)known[i].flags << 32 | COMMON_COMPRESSED |
					     COMMON_WITHOUT_INLINEES);

		if (type == known[i].type && unknown)
			return pgo_fail(err, PGO_E_VERSION,
					"the %s has the unsupported flags 0x%" PRIx64
					", probably from a newer LLVM; convert the profile with "
					"'llvm-profdata merge --sample --text'",
					known[i].name, unknown);
	}
	return true;
}

/* `unclaimed` is the size of the file less that of the sections so far. */
static bool read_section(struct reader *r, struct pgo_cursor *table, uint64_t *unclaimed)
{
	struct pgo_cursor file = *table;
	uint64_t type, flags, offset, size;
	struct pgo_bytes contents;

	if (!pgo_read_uint(table, "type", 8, &type) || !pgo_read_uint(table, "flags", 8, &flags) ||
	    !pgo_read_uint(table, "offset", 8, &offset) || !pgo_read_uint(table, "size", 8, &size))
		return false;
	if (!size)
		return true;
	if (!check_flags(type, flags, table->err) || !pgo_seek(&file, "contents", offset) ||
	    !pgo_read_bytes(&file, "contents", size, &contents))
		return false;
	if (size > *unclaimed)
		return pgo_fail(table->err, PGO_E_MALFORMED, "it overlaps another");
	*unclaimed -= size;
	r->c = pgo_cursor_over(contents, false, table->err);
	r->flags = (uint32_t)(flags >> 32);
	return flags & COMMON_COMPRESSED ? read_compressed(r, type) : read_contents(r, type);
}

static bool read_extensible(struct reader *r)
{
	struct pgo_cursor table = r->c;
	uint64_t count, unclaimed = table.size;

	if (!pgo_read_uint(&table, "number of sections", 8, &count))
		return false;
	for (uint64_t i = 0; i < count; i++)
		if (!read_section(r, &table, &unclaimed))
			return pgo_fail_within(table.err, "section %" PRIu64, i + 1);
	return true;
}

static bool read_file(struct reader *r)
{
	uint64_t magic, version;

	if (!pgo_read_uleb(&r->c, "magic number", &magic) ||
	    !pgo_read_uleb(&r->c, "version", &version))
		return false;
	if (version != VERSION)
		return pgo_fail(r->c.err, PGO_E_VERSION, "version %" PRIu64 "; only %d is read",
				version, VERSION);
	if ((uint8_t)magic == FORMAT_EXTENSIBLE)
		return read_extensible(r);
	if ((uint8_t)magic == FORMAT_RAW)
		return read_summary(r) && read_names(r) && step_to_end(r, step_in_records);
	return pgo_fail(r->c.err, PGO_E_FORMAT,
			"binary format %u; only the raw and the extensible one are read",
			(uint8_t)magic);
}

bool sample_binary_read(struct sample_profile *profile, struct pgo_bytes file,
			struct sample_traits *traits, struct pgo_error *err)
{
	struct reader r = { profile, traits, pgo_cursor_over(file, false, err) };
	bool ok = read_file(&r);

	pgo_vec_deinit(&r.names);
	pgo_vec_deinit(&r.contexts);
	pgo_vec_deinit(&r.open);
	pgo_vec_deinit(&r.path);
	sample_body_deinit(&r.body);
	return ok;
}
