/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "discriminators/discriminator_print.h"

#include <inttypes.h>

#include "output/table.h"
#include "support/memory.h"
#include "support/text.h"
#include "toolchain/map_flags.h"

enum {
	ADDRESSES_IN_TEXT = 3
};

static bool has_blocks(const struct discriminator_report *report)
{
	return report->sharing.blocks != 0;
}

static struct cell cell_of_blocks(const struct discriminator_report *report, uint64_t number)
{
	return has_blocks(report) ? cell_number(number) : cell_unknown();
}

static double share(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : 0;
}

static void print_overview(struct doc *doc, const char *path,
			   const struct discriminator_report *report)
{
	static const char *const names[][2] = { { "plain", "plain" },
						{ "fs", "flow-sensitive" },
						{ "probe", "pseudo-probe" } };
	const struct discriminator_sharing *sharing = &report->sharing;
	const struct pass_sharing *last = &sharing->passes[passes_of(report->verdict.encoding) - 1];
	const char *const *name = names[report->verdict.encoding];

	doc_field(doc, "encoding", NULL, cell_text(name[0]));
	doc_field(doc, "evidence", NULL, cell_text(report->verdict.reason));
	doc_heading(doc, "%s: %s discriminators, as %s", path, name[1], report->verdict.reason);
	if (has_blocks(report))
		doc_line(doc,
			 "In the end %s of %s keys (%s) are shared, and %s of %s blocks (%s) have "
			 "none of their own.",
			 SHOW_NUMBER(last->shared_keys), SHOW_NUMBER(last->keys),
			 SHOW_SHARE(share(last->shared_keys, last->keys)),
			 SHOW_NUMBER(last->keyless_blocks), SHOW_NUMBER(sharing->blocks),
			 SHOW_SHARE(share(last->keyless_blocks, sharing->blocks)));
	doc_field(doc, "instructions", "Instructions", cell_count(report->usage.instructions));
	doc_field(doc, "instructions_without_line", "  with no line",
		  cell_count(report->usage.instructions_without_line));
	doc_field(doc, "blocks", "Blocks", cell_of_blocks(report, sharing->blocks));
	doc_field(doc, "blocks_without_line", "  with no line",
		  cell_of_blocks(report, sharing->blocks_without_line));
}

#define USE_COLUMNS                                                                         \
	{ "instructions", "INSTRUCTIONS" }, { "distinct_values", "VALUES" },                \
		{ "max_value", "LARGEST" }, { "bits_used", "BITS USED" }, { "bits", "OF" }, \
		{ "hashed" }, { "full_fields", "RAN FULL" }

#define USE_CELLS(use)                                                               \
	cell_text((use)->name), cell_count((use)->instructions),                     \
		cell_number((use)->distinct_values), cell_number((use)->max_value),  \
		bits_used(use), cell_number((use)->width), cell_bool((use)->hashed), \
		cell_number((use)->full_keys)

static struct cell bits_used(const struct field_use *use)
{
	if (use->hashed)
		return cell_none();
	return cell_number(use->max_value ? 32 - __builtin_clz(use->max_value) : 0);
}

static void print_passes(struct doc *doc, const struct discriminator_report *report)
{
	static const struct column columns[] = {
		{ "name", "PASS", ALIGN_LEFT },
		USE_COLUMNS,
		{ "keys", "KEYS" },
		{ "shared_keys", "SHARED" },
		{ "most_blocks", "MOST BLOCKS" },
		{ "keyless_blocks", "KEYLESS BLOCKS" },
	};
	struct table table;

	doc_blank_line(doc);
	TABLE_BEGIN(&table, doc, "passes", columns);
	for (size_t i = 0; i < passes_of(report->verdict.encoding); i++) {
		const struct pass_sharing *sharing = &report->sharing.passes[i];

		TABLE_ROW(&table, USE_CELLS(&report->usage.fields[i]),
			  cell_of_blocks(report, sharing->keys),
			  cell_of_blocks(report, sharing->shared_keys),
			  cell_of_blocks(report, sharing->most_blocks),
			  cell_of_blocks(report, sharing->keyless_blocks));
	}
	table_end(&table);
}

static void print_other_fields(struct doc *doc, const struct discriminator_report *report)
{
	static const struct column columns[] = { { "name", "OTHER FIELD", ALIGN_LEFT },
						 USE_COLUMNS };
	size_t first = passes_of(report->verdict.encoding);
	struct table table;

	if (first < report->usage.field_count)
		doc_blank_line(doc);
	TABLE_BEGIN(&table, doc, "other_fields", columns);
	for (size_t i = first; i < report->usage.field_count; i++)
		TABLE_ROW(&table, USE_CELLS(&report->usage.fields[i]));
	table_end(&table);
}

static void advise(struct doc *doc, const struct discriminator_report *report)
{
	const struct discriminator_fields *usage = &report->usage;
	enum pgo_discriminator_encoding encoding = report->verdict.encoding;

	doc_blank_line(doc);
	for (size_t i = 0; i < usage->field_count; i++)
		if (usage->fields[i].full_keys)
			doc_line(doc,
				 "The %s field ran out of values for %s of its keys, so further "
				 "copies of that code reuse its values.",
				 usage->fields[i].name, SHOW_NUMBER(usage->fields[i].full_keys));
	if (usage->fields[PGO_FS_PASS1].hashed)
		doc_line(doc,
			 "The passes hashed their values, so bits used and the largest value mean "
			 "nothing. -mllvm -improved-fs-discriminator counts instead, and "
			 "separates more blocks.");
	if (encoding == PGO_ENCODING_PLAIN)
		doc_line(doc, "To separate the copies that optimisation makes, build with "
			      "-fdebug-info-for-profiling -mllvm -enable-fs-discriminator.");
	if (encoding == PGO_ENCODING_PROBE)
		doc_line(doc, "A profile made with probes is keyed by them, so shared lines cost "
			      "it nothing.");
}

void discriminator_print_passes(struct doc *doc, const char *path,
				const struct discriminator_report *report)
{
	print_overview(doc, path, report);
	print_passes(doc, report);
	if (doc->format != FORMAT_CSV)
		print_other_fields(doc, report);
	advise(doc, report);
}

/* People get the file, which is shorter than a C++ name and easier to find. */
static const char *frame_name(struct doc *doc, const struct source_frame *frame)
{
	if (doc_is_for_people(doc))
		return frame->position.file ? basename(frame->position.file) : NULL;
	return doc_name(doc, frame->function);
}

/*
 * Innermost first, as in "leaf:3 @ caller:12.2", where 2 is the call's discriminator. To be freed.
 */
static char *stack_text(struct doc *doc, const struct source_row *row)
{
	source_stack stack = { 0 };
	text_buffer text = { 0 };

	source_stack_of(row, &stack);
	for (size_t i = 0; i < stack.count; i++) {
		struct source_position at = stack.items[i].position;
		const char *name = frame_name(doc, &stack.items[i]);

		text_append(&text, "%s%s:%u", i ? " @ " : "", name ? name : "?", at.line);
		if (i && at.discriminator)
			text_append(&text, ".%u", at.discriminator);
	}
	pgo_vec_deinit(&stack);
	return text.items;
}

/* To be freed. */
static char *addresses_text(struct doc *doc, const struct discriminator_sharing *audit,
			    const struct shared_key *key)
{
	bool all = doc->wide || !doc_is_for_people(doc);
	size_t shown = all ? key->holder_count : PGO_MIN(key->holder_count, ADDRESSES_IN_TEXT);
	text_buffer text = { 0 };

	for (size_t i = 0; i < shown; i++)
		text_append(&text, "%s0x%" PRIx64, i ? " " : "",
			    audit->holders.items[key->first_holder + i].address);
	if (shown < key->holder_count)
		text_append(&text, " ...");
	return text.items;
}

static void print_holders(struct doc *doc, const struct discriminator_sharing *audit,
			  const struct shared_key *key)
{
	static const struct column columns[] = { { "id" }, { "address" }, { "count" } };
	struct table table;

	TABLE_BEGIN(&table, doc, "blocks", columns);
	for (size_t i = 0; i < key->holder_count; i++) {
		const struct key_holder *holder = &audit->holders.items[key->first_holder + i];

		TABLE_ROW(&table, cell_id(holder->block), cell_hex(holder->address),
			  cell_count(holder->count));
	}
	table_end(&table);
}

static void print_key(struct table *table, const struct discriminator_sharing *audit,
		      const struct shared_key *key)
{
	enum pgo_discriminator_encoding encoding = audit->keys->encoding;
	struct source_position position = key->row->position;
	struct pgo_discriminator_text decoded;
	struct doc *doc = table->doc;
	char *stack = stack_text(doc, key->row), *addresses = addresses_text(doc, audit, key);

	if (encoding == PGO_ENCODING_FS)
		position.discriminator &= pgo_fs_visible_bits(audit->listed_pass);
	table_open_row(table,
		       CELLS(cell_count(count_difference(key)), cell_count(key->min_count),
			     cell_count(key->max_count), cell_number(key->holder_count),
			     cell_text(position.file), cell_id(position.line),
			     cell_id(position.discriminator),
			     cell_text(pgo_discriminator_describe(position.discriminator, encoding,
								  &decoded)),
			     cell_text(addresses), cell_text(stack), cell_symbol(key->function)));
	if (doc->format == FORMAT_JSON)
		print_holders(doc, audit, key);
	doc_end_object(doc);
	free(stack);
	free(addresses);
}

void discriminator_print_shared_keys(struct doc *doc, const struct discriminator_report *report,
				     size_t limit)
{
	static const struct column columns[] = {
		{ "count_difference", "DIFFERENCE" },
		{ "min_count", "COLDEST" },
		{ "max_count", "HOTTEST" },
		{ "block_count", "BLOCKS" },
		{ "file" },
		{ "line" },
		{ "discriminator" },
		{ "decoded", "DISCRIMINATOR", ALIGN_LEFT },
		{ "addresses", "ADDRESSES", ALIGN_LEFT },
		{ "stack", "LINE @ INLINED AT", ALIGN_NAME },
		{ "function", "FUNCTION", ALIGN_NAME },
	};
	const struct discriminator_sharing *audit = &report->sharing;
	size_t shown = PGO_MIN(limit, audit->shared.count);
	bool counted = shown && audit->shared.items[0].max_count.known;
	struct table table;

	if (!has_blocks(report))
		doc_line(doc, "There is no block map. To see which blocks share a key, build with "
			      "-fbasic-block-address-map; 'pgodump flags' adds what LTO needs.");
	else if (!shown)
		doc_line(doc, "No key is shared after %s.", pgo_fs_pass_name(audit->listed_pass));
	else
		doc_heading(doc,
			    "Worst keys after %s, by %s:", pgo_fs_pass_name(audit->listed_pass),
			    counted ? "how much their blocks' counts differ"
				    : "their number of blocks");
	doc_field(doc, "listed_pass", NULL, cell_text(pgo_fs_pass_name(audit->listed_pass)));
	TABLE_BEGIN(&table, doc, "worst_keys", columns);
	for (size_t i = 0; i < shown; i++)
		print_key(&table, audit, &audit->shared.items[i]);
	table_end(&table);
	doc_rest(doc, audit->shared.count, shown);
	if (shown && !counted)
		doc_line(doc, "To rank them by the profile that is lost, build with a profile and "
			      "-mllvm " MAP_FLAGS_COUNTS ".");
}
