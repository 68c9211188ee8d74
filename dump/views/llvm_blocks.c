/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The whole block map. Records can only be decoded in turn, but they are formatted side by side. */
#include "base/fail.h"
#include "elf/reader.h"
#include "elf/stored.h"
#include "output/batches.h"
#include "support/memory.h"
#include "views/llvm.h"
#include "views/llvm_record.h"

enum {
	/* Of the map; its text is some 25 times as long. With less, threads wait for each other. */
	BATCH_BYTES = 48 << 10,
	RELEASE_BYTES = 4 << 20
};

struct map_walk {
	const struct doc *doc;
	struct binary *binary;
	struct pgo_reader *reader;
	const struct pgo_meta *meta; /* or NULL */
	uint32_t row;
	size_t lists;		 /* that have been opened */
	const uint8_t *released; /* the map before this is no longer in memory */
};

/* Copies of consecutive records, whose arrays lie end to end. */
struct batch {
	struct doc doc;
	size_t lists; /* that were opened before it */
	PGO_VEC(struct pgo_record) records;
	PGO_VEC(struct pgo_range) ranges;
	PGO_VEC(struct pgo_block) blocks;
	PGO_VEC(struct pgo_edge) edges;
	PGO_VEC(uint32_t) call_ends;
};

/* .pgometa lists the functions in the map's order. */
static const char *stored_name(const struct pgo_meta *meta, uint32_t row,
			       const struct pgo_record *record)
{
	struct pgo_function function;
	struct pgo_error unused;

	if (!meta || !pgo_meta_function(meta, row, &function, &unused))
		return NULL;
	return function.map == record->map && function.offset == record->offset ? function.name
										: NULL;
}

/* Each section has a list of its own, even one that is empty. */
static void open_lists(struct pgo_out *out, size_t *opened, size_t count)
{
	for (; *opened < count; ++*opened)
		pgo_out_text(out, *opened ? "]\nBBAddrMap [\n" : "BBAddrMap [\n");
}

static void add_record(struct batch *batch, const struct pgo_record *record, const char *name)
{
	vec_push(&batch->records, *record);
	batch->records.items[batch->records.count - 1].name = name;
	vec_append(&batch->ranges, record->ranges, record->range_count);
	vec_append(&batch->blocks, record->blocks, record->block_count);
	vec_append(&batch->edges, record->edges, record->edge_count);
	vec_append(&batch->call_ends, record->call_ends, record->call_count);
}

static void release_before(struct map_walk *walk, const uint8_t *position)
{
	uintptr_t distance = (uintptr_t)position - (uintptr_t)walk->released;

	if (distance < RELEASE_BYTES)
		return;
	binary_drop_pages(walk->binary, (struct pgo_bytes){ walk->released, distance });
	walk->released = position;
}

static void note_damage(struct map_walk *walk, struct pgo_error *err)
{
	const char *function = pgo_reader_damaged_function(walk->reader);

	if (function)
		pgo_error_prefix(err, "%s", function);
	binary_fail(walk->binary, err);
}

static bool fill_batch(void *user, void *data)
{
	struct map_walk *walk = user;
	struct batch *batch = data;
	const struct selection *selection = walk->binary->selection;

	batch->doc.demangle = walk->doc->demangle;
	batch->lists = walk->lists;
	batch->records.count = batch->ranges.count = batch->blocks.count = 0;
	batch->edges.count = batch->call_ends.count = 0;
	for (size_t bytes = 0; bytes < BATCH_BYTES; walk->row++) {
		const struct pgo_record *record;
		struct pgo_error err;
		enum pgo_step step = pgo_reader_next(walk->reader, &record, &err);

		if (step == PGO_STEP_END)
			return false;
		if (step == PGO_STEP_ERROR) {
			note_damage(walk, &err);
			continue;
		}
		release_before(walk, record->bytes.data);

		const char *name =
			record->name ? record->name : stored_name(walk->meta, walk->row, record);

		if (selection_fits_name(selection, name) &&
		    selection_fits_record(selection, record)) {
			add_record(batch, record, name);
			bytes += record->bytes.size;
			walk->lists = record->map + 1;
			walk->binary->matched = true;
		}
	}
	return true;
}

static void print_batch(void *data, struct pgo_out *out)
{
	struct batch *batch = data;
	size_t range = 0, block = 0, edge = 0, call = 0;

	batch->doc.out = out;
	for (size_t i = 0; i < batch->records.count; i++) {
		struct pgo_record *record = &batch->records.items[i];

		record->ranges = batch->ranges.items + range;
		record->blocks = batch->blocks.items + block;
		record->edges = batch->edges.items + edge;
		record->call_ends = batch->call_ends.items + call;
		open_lists(out, &batch->lists, record->map + 1);
		llvm_record_print(&batch->doc, record, record->name);
		range += record->range_count;
		block += record->block_count;
		edge += record->edge_count;
		call += record->call_count;
	}
}

static void deinit_batch(void *data)
{
	struct batch *batch = data;

	free(batch->doc.demangled);
	pgo_vec_deinit(&batch->records);
	pgo_vec_deinit(&batch->ranges);
	pgo_vec_deinit(&batch->blocks);
	pgo_vec_deinit(&batch->edges);
	pgo_vec_deinit(&batch->call_ends);
}

void llvm_print_blocks(struct doc *doc, struct binary *binary)
{
	struct pgo_error err;
	struct map_walk walk = { doc, binary, pgo_reader_create(binary->obj, &err) };
	struct batch_printer printer = { sizeof(struct batch), fill_batch, print_batch,
					 deinit_batch, &walk };
	struct pgo_meta meta;

	if (!walk.reader) {
		binary_fail(binary, &err);
		return;
	}
	if (pgo_stored_open(binary->obj, false, &meta, &err) == PGO_STORED_CURRENT)
		walk.meta = &meta;
	llvm_record_prepare();
	batches_print(&printer, doc->out);
	if (selection_is_all(binary->selection))
		open_lists(doc->out, &walk.lists, binary->obj->maps.count);
	if (walk.lists)
		pgo_out_text(doc->out, "]\n");
	pgo_reader_destroy(walk.reader);
}
