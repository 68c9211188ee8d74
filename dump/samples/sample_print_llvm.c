/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_print_llvm.h"

#include "samples/sample_formatter.h"
#include "support/memory.h"

/* The most that comes between a line's indent and its first name. */
enum {
	LINE_ROOM = MAX_LOCATION_BYTES + sizeof(": 18446744073709551615")
};

struct pair {
	uint64_t count;
	const struct pgo_name *name;
};

struct writer {
	const struct sample_profile *profile;
	const struct sample_tree *tree;
	struct pgo_out *out;
	struct sample_formatter formatter;
	PGO_VEC(struct pair) pairs;
};

struct ranked_record {
	uint64_t total;
	uint32_t place, node;
};

static int compare_pairs(const void *left, const void *right)
{
	const struct pair *a = left, *b = right;

	return a->count != b->count ? PGO_COMPARE(b->count, a->count)
				    : strcmp(a->name->text, b->name->text);
}

static void write_pair(struct writer *w, struct pair pair)
{
	pgo_out_char(w->out, ' ');
	pgo_out_bytes(w->out, pair.name->text, pair.name->length);
	pgo_out_char(w->out, ':');
	pgo_out_decimal(w->out, pair.count);
}

/* Writes the entries that share the location and kind of `first`, and returns their number. */
static size_t write_pairs(struct writer *w, const struct sample_body *body,
			  const struct sample_entry *first)
{
	size_t count = sample_body_run(body, first);

	w->pairs.count = 0;
	for (size_t i = 0; i < count; i++)
		vec_push(&w->pairs,
			 (struct pair){ first[i].count,
					sample_formatter_name(&w->formatter, first[i].name) });
	pgo_vec_sort(&w->pairs, compare_pairs);
	for (size_t i = 0; i < count; i++)
		write_pair(w, w->pairs.items[i]);
	return count;
}

static void begin_line(struct writer *w, size_t indent, struct sample_location location)
{
	pgo_out_spaces(w->out, indent);
	w->out->at = sample_formatter_location(pgo_out_room(w->out, LINE_ROOM), location);
	*w->out->at++ = ':';
}

static void write_body(struct writer *w, const struct sample_body *body, size_t indent)
{
	for (size_t i = 0; i < body->count;) {
		const struct sample_entry *entry = &body->entries[i];

		begin_line(w, indent, entry->location);
		if (entry->kind == ENTRY_VTABLE) {
			pgo_out_text(w->out, " vtables");
			i += write_pairs(w, body, entry);
		} else {
			pgo_out_char(w->out, ' ');
			pgo_out_decimal(w->out, entry->count);
			if (++i < body->count && entry[1].kind == ENTRY_TARGET)
				i += write_pairs(w, body, entry + 1);
		}
		pgo_out_char(w->out, '\n');
	}
}

static void write_field(struct writer *w, size_t indent, const char *label, uint64_t value)
{
	pgo_out_spaces(w->out, indent);
	pgo_out_text(w->out, label);
	pgo_out_decimal(w->out, value);
	pgo_out_char(w->out, '\n');
}

static void write_metadata(struct writer *w, const struct sample_record *record, size_t indent)
{
	if (w->profile->traits.probe_based)
		write_field(w, indent, "!CFGChecksum: ", record->checksum);
	if (record->attributes)
		write_field(w, indent, "!Attributes: ", record->attributes);
	if (record->marked_flat && indent == 1)
		pgo_out_text(w->out, " !Flat\n");
}

static void write_header(struct writer *w, uint32_t node)
{
	const struct sample_record *record = sample_tree_record(w->tree, node);
	bool bracketed = w->profile->traits.context_sensitive;

	pgo_out_text(w->out, bracketed ? "[" : "");
	pgo_out_text(w->out, sample_formatter_context(&w->formatter, node));
	pgo_out_text(w->out, bracketed ? "]:" : ":");
	pgo_out_decimal(w->out, record->total);
	write_field(w, 0, ":", record->head);
}

static void write_inlinee(struct writer *w, uint32_t node, size_t indent)
{
	struct context_frame frame = sample_tree_node(w->tree, node)->frame;

	begin_line(w, indent, frame.call);
	write_pair(w, (struct pair){ sample_tree_record(w->tree, node)->total,
				     sample_formatter_name(&w->formatter, frame.name) });
	pgo_out_char(w->out, '\n');
}

/* A record's metadata follows its inlinees. This ends `node` and its callers, down to `indent`. */
static void close_records(struct writer *w, uint32_t node, size_t from, size_t indent)
{
	for (; from > indent; from--, node = sample_tree_node(w->tree, node)->parent)
		write_metadata(w, sample_tree_record(w->tree, node), from);
}

static void write_record(struct writer *w, uint32_t top)
{
	uint32_t last = top, top_depth = sample_tree_node(w->tree, top)->depth;
	size_t open = 0;

	FOR_EACH_CONTEXT (walk, &w->tree->order, top, WALK_DOWN) {
		const struct context_node *node = sample_tree_node(w->tree, walk.node);
		size_t indent = node->depth - top_depth;

		if (indent && !node->frame.inlined) {
			context_walk_skip(&walk);
			continue;
		}
		close_records(w, last, open, indent);
		if (indent)
			write_inlinee(w, walk.node, indent);
		else
			write_header(w, walk.node);
		last = walk.node;
		open = indent + 1;
		write_body(w, &sample_tree_record(w->tree, last)->body, open);
	}
	close_records(w, last, open, 0);
}

static int compare_records(const void *left, const void *right)
{
	const struct ranked_record *a = left, *b = right;

	return a->total != b->total ? PGO_COMPARE(b->total, a->total)
				    : PGO_COMPARE(a->place, b->place);
}

void sample_print_llvm(struct doc *doc, const struct sample_profile *profile, const bool *selected)
{
	struct writer w = { profile, &profile->tree, doc->out };
	PGO_VEC(struct ranked_record) records = { 0 };

	sample_formatter_init(&w.formatter, profile, doc);
	FOR_EACH_CONTEXT (walk, &w.tree->order, CONTEXT_ROOT, WALK_DOWN) {
		const struct sample_record *record = sample_tree_record(w.tree, walk.node);
		struct context_frame frame = sample_tree_node(w.tree, walk.node)->frame;

		if (record && !frame.inlined && selected[frame.name])
			vec_push(&records,
				 (struct ranked_record){ record->total, (uint32_t)records.count,
							 walk.node });
	}
	pgo_vec_sort(&records, compare_records);
	for (size_t i = 0; i < records.count; i++)
		write_record(&w, records.items[i].node);
	pgo_vec_deinit(&records);
	pgo_vec_deinit(&w.pairs);
	sample_formatter_deinit(&w.formatter);
}
