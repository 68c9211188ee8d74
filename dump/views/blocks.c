/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/blocks.h"

#include "base/writer.h"
#include "codec/record.h"
#include "support/memory.h"
#include "views/functions.h"

struct repaired_block {
	struct pgo_count count;
	double per_entry;
};

struct printer {
	struct doc *doc;
	struct binary *binary;
	const struct pgo_function *function;
	const struct pgo_record *record;	 /* as it is stored */
	PGO_VEC(struct repaired_block) repaired; /* empty unless the function is */
	struct pgo_writer exits;		 /* the text of one block's last column */
};

static const struct {
	enum pgo_block_flag flag;
	const char *key;
} flag_keys[] = {
	{ PGO_BLOCK_RETURN, "return" },
	{ PGO_BLOCK_TAIL_CALL, "tail_call" },
	{ PGO_BLOCK_EH_PAD, "eh_pad" },
	{ PGO_BLOCK_FALLS_THROUGH, "falls_through" },
	{ PGO_BLOCK_INDIRECT_BRANCH, "indirect_branch" },
};

static double probability_of(const struct pgo_edge *edge)
{
	return (double)edge->probability / PGO_PROBABILITY_ONE;
}

static struct pgo_count if_present(const struct printer *p, unsigned features, uint64_t value)
{
	return (struct pgo_count){ value, pgo_record_has(p->record, features) };
}

static struct pgo_count post_link_count(const struct printer *p, const struct pgo_block *block)
{
	return if_present(p, PGO_FEATURE_POST_LINK | PGO_FEATURE_FREQUENCIES,
			  block->post_link_count);
}

static double per_entry(const struct pgo_record *record, const struct pgo_block *block)
{
	uint64_t entry = record->blocks[0].frequency;

	return entry ? (double)block->frequency / (double)entry : NAN;
}

static struct pgo_count repaired_count(const struct printer *p, const struct pgo_block *block)
{
	return p->repaired.count ? p->repaired.items[block - p->record->blocks].count
				 : (struct pgo_count){ 0 };
}

static void read_record(struct printer *p)
{
	const struct pgo_record *repaired = p->function->count_quality == PGO_QUALITY_REPAIRED
						    ? binary_record(p->binary, p->function)
						    : NULL;

	p->repaired.count = 0;
	for (uint32_t i = 0; repaired && i < repaired->block_count; i++) {
		const struct pgo_block *block = &repaired->blocks[i];

		vec_push(&p->repaired, (struct repaired_block){ pgo_block_count(repaired, block),
								per_entry(repaired, block) });
	}
	p->record = binary_stored_record(p->binary, p->function);
}

static bool is_shown(const struct printer *p, const struct pgo_block *block)
{
	struct pgo_count address = p->binary->selection->address;

	return !address.known || block_holds(p->record, block, address.value);
}

static void write_json_successors(const struct printer *p, const struct pgo_block *block)
{
	struct pgo_json *json = &p->doc->json;

	if (!pgo_record_has(p->record, PGO_FEATURE_PROBABILITIES)) {
		pgo_json_null(json, "successors");
		return;
	}
	pgo_json_begin_array(json, "successors");
	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct pgo_edge *edge = &p->record->edges[block->first_edge + i];

		pgo_json_begin_object(json, NULL);
		pgo_json_uint(json, "id", edge->id);
		pgo_json_real(json, "probability", probability_of(edge));
		if (pgo_record_has(p->record, PGO_FEATURE_POST_LINK))
			pgo_json_uint(json, "post_link_count", edge->post_link_count);
		pgo_json_end_object(json);
	}
	pgo_json_end_array(json);
}

/* Members that few records have are left out of the others. */
static void write_json_block(const struct printer *p, const struct pgo_block *block)
{
	struct pgo_json *json = &p->doc->json;

	pgo_json_begin_object(json, NULL);
	pgo_json_uint(json, "id", block->id);
	pgo_json_hex(json, "address", pgo_block_address(p->record, block));
	pgo_json_uint(json, "size", block->size);
	pgo_json_count(json, "frequency", if_present(p, PGO_FEATURE_FREQUENCIES, block->frequency));
	pgo_json_count(json, "count", pgo_function_block_count(p->function, p->record, block));
	if (p->repaired.count)
		pgo_json_count(json, "repaired_count", repaired_count(p, block));
	if (post_link_count(p, block).known)
		pgo_json_uint(json, "post_link_count", block->post_link_count);
	if (pgo_record_has(p->record, PGO_FEATURE_BLOCK_HASH))
		pgo_json_hex(json, "hash", block->hash);
	pgo_json_begin_array(json, "flags");
	for (size_t i = 0; i < PGO_LENGTH(flag_keys); i++)
		if (block->flags & flag_keys[i].flag)
			pgo_json_string(json, NULL, flag_keys[i].key);
	pgo_json_end_array(json);
	if (block->call_count) {
		pgo_json_begin_array(json, "call_ends");
		for (uint32_t i = 0; i < block->call_count; i++)
			pgo_json_uint(json, NULL, p->record->call_ends[block->first_call + i]);
		pgo_json_end_array(json);
	}
	write_json_successors(p, block);
	pgo_json_end_object(json);
}

static void write_json_record(const struct printer *p)
{
	const struct pgo_record *record = p->record;
	struct pgo_json *json = &p->doc->json;

	pgo_json_count(json, "version", (struct pgo_count){ record->version, record->versioned });
	pgo_json_uint(json, "features", record->features);
	if (pgo_record_has(record, PGO_FEATURE_GUID))
		pgo_json_hex(json, "guid", record->guid);
	pgo_json_begin_array(json, "ranges");
	for (uint32_t i = 0; i < record->range_count; i++) {
		const struct pgo_range *range = &record->ranges[i];

		pgo_json_begin_object(json, NULL);
		pgo_json_string(json, "section",
				range->section ? p->binary->obj->sections[range->section].name
					       : NULL);
		pgo_json_hex(json, "address", range->address);
		pgo_json_uint(json, "size", range->size);
		pgo_json_uint(json, "block_count", range->stated_block_count);
		pgo_json_end_object(json);
	}
	pgo_json_end_array(json);
	pgo_json_begin_array(json, "blocks");
	for (uint32_t i = 0; i < record->block_count; i++)
		if (is_shown(p, &record->blocks[i]))
			write_json_block(p, &record->blocks[i]);
	pgo_json_end_array(json);
}

static void add_words(struct pgo_writer *w, const char *separator, const char *words)
{
	if (w->bytes.count)
		pgo_write_bytes(w, separator, strlen(separator));
	pgo_write_bytes(w, words, strlen(words));
}

static void add_exits_for_people(struct printer *p, const struct pgo_block *block)
{
	struct pgo_writer *w = &p->exits;

	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct pgo_edge *edge = &p->record->edges[block->first_edge + i];

		add_words(w, ", ", "BB");
		add_words(w, "", SHOW_CELL(cell_id(edge->id)));
		add_words(w, " ", SHOW_SHARE(probability_of(edge)));
	}
	if (block->flags & (PGO_BLOCK_RETURN | PGO_BLOCK_TAIL_CALL))
		add_words(w, ", ", block->flags & PGO_BLOCK_TAIL_CALL ? "tail call" : "return");
	if (block->flags & PGO_BLOCK_INDIRECT_BRANCH)
		add_words(w, " ", "(indirect)");
	if (block->flags & PGO_BLOCK_EH_PAD)
		add_words(w, " ", "(landing pad)");
	if (post_link_count(p, block).known) {
		add_words(w, " ", "(post-link count");
		add_words(w, " ", SHOW_NUMBER(block->post_link_count));
		add_words(w, "", ")");
	}
}

static void add_exits_as_data(struct printer *p, const struct pgo_block *block)
{
	for (uint32_t i = 0; i < block->edge_count; i++) {
		const struct pgo_edge *edge = &p->record->edges[block->first_edge + i];
		char *pair = memory_printf("%u=" PGO_REAL_FORMAT, edge->id, probability_of(edge));

		add_words(&p->exits, " ", pair);
		free(pair);
	}
}

static const char *describe_exits(struct printer *p, const struct pgo_block *block)
{
	p->exits.bytes.count = 0;
	if (doc_is_for_people(p->doc))
		add_exits_for_people(p, block);
	else
		add_exits_as_data(p, block);
	pgo_write_uint(&p->exits, 0, 1);
	must(!p->exits.failed);
	return (const char *)p->exits.bytes.items;
}

static const struct column block_columns[] = {
	{ "function" },
	{ "id" },
	{ NULL, "BLOCK", ALIGN_LEFT },
	{ "address", "ADDRESS" },
	{ "size", "BYTES" },
	{ "frequency" },
	{ "count" },
	{ NULL, "COUNT" },
	{ NULL, "PER ENTRY" },
	{ "post_link_count" },
	{ "successors", "SUCCESSORS", ALIGN_LEFT },
	{ "count_quality" },
	{ "repaired_count" },
};

static void add_block_rows(struct printer *p, struct table *table)
{
	const struct pgo_record *record = p->record;

	for (uint32_t i = 0; i < record->block_count; i++) {
		const struct pgo_block *block = &record->blocks[i];
		char label[32] = "BB";

		if (!is_shown(p, block))
			continue;

		struct pgo_count stored = pgo_function_block_count(p->function, record, block);
		struct repaired_block shown = { stored, per_entry(record, block) };

		if (p->repaired.count)
			shown = p->repaired.items[i];
		pgo_put_decimal(label + strlen(label), block->id);
		TABLE_ROW(table, cell_symbol(p->function->name), cell_id(block->id),
			  cell_text(label), cell_hex(pgo_block_address(record, block)),
			  cell_number(block->size),
			  cell_count(if_present(p, PGO_FEATURE_FREQUENCIES, block->frequency)),
			  cell_count(stored),
			  cell_doubted(shown.count, pgo_function_is_suspect(p->function)),
			  cell_real(shown.per_entry), cell_count(post_link_count(p, block)),
			  cell_text(describe_exits(p, block)),
			  cell_text(pgo_count_quality_name(p->function->count_quality)),
			  cell_count(repaired_count(p, block)));
	}
}

static void print_heading(const struct printer *p)
{
	const struct pgo_function *function = p->function;
	const char *input = binary_input_of(p->binary, function), *remark = "";

	if (!pgo_function_is_live(function))
		remark = function->flags & PGO_FUNCTION_DEAD ? ", dropped by the linker"
							     : ", folded into another function";
	else if (function->profile == PGO_PROFILE_NONE)
		remark = ", no profile";
	else if (function->count_quality != PGO_QUALITY_STORED)
		remark = pgo_function_is_suspect(function) ? ", suspect counts"
							   : ", repaired counts";
	doc_heading(p->doc, "%s <%s>%s%s: entry count %s%s", SHOW_CELL(cell_hex(function->address)),
		    SHOW_CELL(doc_resolve(p->doc, cell_symbol(function->name))),
		    input ? " from " : "", input ? input : "",
		    SHOW_CELL(cell_count(function->entry_count)), remark);
	if (pgo_record_has(p->record, PGO_FEATURE_NO_BLOCKS))
		doc_line(p->doc, "  the compiler left out its %s blocks",
			 SHOW_NUMBER(function->block_count));
}

/* JSON nests blocks in the table of functions; the others have a table of blocks. */
void blocks_print(struct doc *doc, struct binary *binary)
{
	struct printer p = { doc, binary };
	struct table all, one;

	if (doc->format == FORMAT_JSON)
		functions_table_begin(&all, doc, "functions");
	else
		TABLE_BEGIN(&all, doc, NULL, block_columns);
	for (size_t i = 0; i < binary->selected.count; i++) {
		p.function = binary_function(binary, i);
		read_record(&p);
		if (doc->format == FORMAT_JSON) {
			functions_table_open_row(&all, binary, p.function);
			if (p.record)
				write_json_record(&p);
			else
				pgo_json_null(&doc->json, "blocks");
			doc_end_object(doc);
		} else if (p.record) {
			print_heading(&p);
			TABLE_BEGIN(&one, doc, NULL, block_columns);
			add_block_rows(&p, &one);
			table_end(&one);
			if (!one.rows && binary->selection->address.known)
				doc_line(doc, "  the address is in the padding between its blocks");
		}
	}
	table_end(&all);
	pgo_writer_deinit(&p.exits);
	pgo_vec_deinit(&p.repaired);
}
