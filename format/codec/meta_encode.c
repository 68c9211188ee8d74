/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/hash.h"
#include "base/task.h"
#include "codec/chunks.h"
#include "codec/meta.h"
#include "codec/name_order.h"

/* For fewer, sorting the names takes less time than starting a thread. */
enum {
	LEAST_THREADED_FUNCTIONS = 4096
};

struct encoder {
	const struct pgo_inventory *inventory;
	const struct pgo_identity *identity;
	size_t lost_count; /* how many to list */
	struct pgo_chunk_writer chunks;
	uint64_t *names; /* of each function, as a string */
	struct pgo_task ordering;
	uint64_t *order; /* the index of names */
	size_t order_count;
};

static uint64_t string(struct encoder *e, const char *text)
{
	return pgo_chunk_string(&e->chunks, text);
}

static uint64_t reference(uint32_t index)
{
	return index == PGO_NO_INDEX ? 0 : (uint64_t)index + 1;
}

static void put_coverage(uint64_t *row, const struct pgo_coverage *coverage)
{
	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++) {
		row[2 * i] = coverage->functions[i];
		row[2 * i + 1] = coverage->bytes[i];
	}
}

static void put_totals(uint64_t *row, const struct pgo_totals *totals)
{
	row[PGO_TOTL_VERDICT] = totals->verdict;
	row[PGO_TOTL_STATUS] = totals->status;
	row[PGO_TOTL_ERRORS] = totals->errors;
	row[PGO_TOTL_WARNINGS] = totals->warnings;
	row[PGO_TOTL_INPUTS] = totals->inputs;
	row[PGO_TOTL_LACKING_INPUTS] = totals->lacking_inputs;
	row[PGO_TOTL_BLOCKS] = totals->blocks;
	row[PGO_TOTL_UNMAPPED_BYTES] = totals->unmapped_bytes;
	put_coverage(row + PGO_TOTL_COVERAGE, &totals->coverage);
	row[PGO_TOTL_PROFILE_KIND] = totals->profile_kind;
	row[PGO_TOTL_FLAGS] = (totals->weighed ? PGO_TOTALS_WEIGHED : 0) |
			      (totals->lacks_weights ? PGO_TOTALS_LACKS_WEIGHTS : 0) |
			      (totals->lacks_outcomes ? PGO_TOTALS_LACKS_OUTCOMES : 0) |
			      (totals->executions.known ? PGO_TOTALS_HAS_EXECUTIONS : 0);
	row[PGO_TOTL_ACCEPTED_WEIGHT] = totals->accepted_weight;
	row[PGO_TOTL_DISCARDED_WEIGHT] = totals->discarded_weight;
	row[PGO_TOTL_UNVERIFIED_WEIGHT] = totals->unverified_weight;
	row[PGO_TOTL_LOST_FUNCTIONS] = totals->lost_functions;
	row[PGO_TOTL_EXECUTIONS] = totals->executions.value;
}

/* Each of these fills a table's rows and returns how many it wrote. */
typedef size_t fill_table(struct encoder *e, uint64_t *row);

static size_t fill_identity(struct encoder *e, uint64_t *row)
{
	const struct pgo_identity *identity = e->identity;

	row[PGO_IDNT_MACHINE] = identity->target.machine;
	row[PGO_IDNT_ADDRESS_SIZE] = identity->target.address_size;
	row[PGO_IDNT_BIG_ENDIAN] = identity->target.big_endian;
	row[PGO_IDNT_BUILD_ID] = string(e, identity->build_id);
	row[PGO_IDNT_MAP_SIZE] = identity->map_size;
	row[PGO_IDNT_MAP_HASH] = identity->map_hash;
	row[PGO_IDNT_CODE_SIZE] = identity->code_size;
	row[PGO_IDNT_CODE_HASH] = identity->code_hash;
	return 1;
}

static size_t fill_totals(struct encoder *e, uint64_t *row)
{
	put_totals(row, &e->inventory->totals);
	return 1;
}

static size_t fill_inputs(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->inputs.count; i++, row += PGO_INPT_COLUMNS) {
		const struct pgo_input *input = &e->inventory->inputs.items[i];

		row[PGO_INPT_NAME] = string(e, input->name);
		row[PGO_INPT_PRODUCER] = string(e, input->producer);
		row[PGO_INPT_STATUS] = input->status;
		row[PGO_INPT_CODE_BYTES] = input->code_bytes;
		put_coverage(row + PGO_INPT_COVERAGE, &input->coverage);
		row[PGO_INPT_PROFILE_KIND] = input->profile_kind;
		row[PGO_INPT_PROFILE_ID] = input->profile_id;
	}
	return e->inventory->inputs.count;
}

static size_t fill_functions(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->functions.count; i++, row += PGO_FUNC_COLUMNS) {
		const struct pgo_function *function = &e->inventory->functions.items[i];

		row[PGO_FUNC_NAME] = e->names[i] = pgo_chunk_new_string(&e->chunks, function->name);
		row[PGO_FUNC_ADDRESS] = function->address;
		row[PGO_FUNC_SIZE] = function->size;
		row[PGO_FUNC_BLOCKS] = function->block_count;
		row[PGO_FUNC_FLAGS] =
			function->flags |
			(function->entry_count.known ? PGO_FUNCTION_HAS_ENTRY_COUNT : 0) |
			(function->max_count.known ? PGO_FUNCTION_HAS_BLOCK_COUNTS : 0);
		row[PGO_FUNC_PROFILE] = function->profile;
		row[PGO_FUNC_ENTRY_COUNT] = function->entry_count.value;
		row[PGO_FUNC_MAX_COUNT] = function->max_count.value;
		row[PGO_FUNC_TOTAL_COUNT] = function->total_count.value;
		row[PGO_FUNC_INPUT] = reference(function->input);
		row[PGO_FUNC_ATTRIBUTION] = function->attribution;
		row[PGO_FUNC_MAP] = function->map;
		row[PGO_FUNC_OFFSET] = function->offset;
		row[PGO_FUNC_OUTCOME] = function->outcome;
		row[PGO_FUNC_COUNT_QUALITY] = function->count_quality;
	}
	return e->inventory->functions.count;
}

static size_t fill_addresses(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->extents.count; i++, row += PGO_ADDR_COLUMNS) {
		const struct pgo_extent *extent = &e->inventory->extents.items[i];

		row[PGO_ADDR_ADDRESS] = extent->address;
		row[PGO_ADDR_SIZE] = extent->size;
		row[PGO_ADDR_FUNCTION] = reference(extent->function);
	}
	return e->inventory->extents.count;
}

static bool order_names(void *encoder)
{
	struct encoder *e = encoder;

	return pgo_order_by_name(e->inventory, e->order, &e->order_count);
}

static size_t fill_names(struct encoder *e, uint64_t *row)
{
	memcpy(row, e->order, e->order_count * sizeof(*row));
	return e->order_count;
}

/* An end of a call mostly has the name of its function, whose string is known. */
static uint64_t call_name(struct encoder *e, const char *name, uint32_t function)
{
	const char *own =
		function == PGO_NO_INDEX ? NULL : e->inventory->functions.items[function].name;

	return name && own && strcmp(name, own) == 0 ? e->names[function] : string(e, name);
}

static size_t fill_calls(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->calls.count; i++, row += PGO_CALL_COLUMNS) {
		const struct pgo_call *call = &e->inventory->calls.items[i];

		row[PGO_CALL_CALLER] = call_name(e, call->caller, call->caller_function);
		row[PGO_CALL_CALLEE] = call_name(e, call->callee, call->callee_function);
		row[PGO_CALL_WEIGHT] = call->weight;
		row[PGO_CALL_CALLER_FUNCTION] = reference(call->caller_function);
		row[PGO_CALL_CALLEE_FUNCTION] = reference(call->callee_function);
	}
	return e->inventory->calls.count;
}

static size_t fill_summary(struct encoder *e, uint64_t *row)
{
	const struct pgo_summary *summary = &e->inventory->summary;

	row[PGO_SUMM_TOTAL] = summary->total;
	row[PGO_SUMM_MAX_COUNT] = summary->max_count;
	row[PGO_SUMM_COUNTS] = summary->counts;
	row[PGO_SUMM_HOT_THRESHOLD] = summary->hot_threshold.value;
	row[PGO_SUMM_COLD_THRESHOLD] = summary->cold_threshold.value;
	row[PGO_SUMM_SETTLED] = e->inventory->counts_settled;
	return 1;
}

static size_t fill_cutoffs(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < PGO_CUTOFF_COUNT; i++, row += PGO_CUTS_COLUMNS) {
		const struct pgo_cutoff *cutoff = &e->inventory->summary.cutoffs[i];

		row[PGO_CUTS_CUTOFF] = cutoff->cutoff;
		row[PGO_CUTS_MIN_COUNT] = cutoff->min_count;
		row[PGO_CUTS_COUNTS] = cutoff->counts;
	}
	return PGO_CUTOFF_COUNT;
}

static size_t fill_findings(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->findings.count; i++, row += PGO_FIND_COLUMNS) {
		const struct pgo_finding *finding = &e->inventory->findings.items[i];

		row[PGO_FIND_TAG] = string(e, finding->tag);
		row[PGO_FIND_SEVERITY] = finding->severity;
		row[PGO_FIND_INPUT] = string(e, finding->input);
		row[PGO_FIND_FUNCTION] = string(e, finding->function);
		row[PGO_FIND_MESSAGE] = string(e, finding->message);
		row[PGO_FIND_PROBLEM] = finding->advice ? string(e, finding->problem) : 0;
		row[PGO_FIND_ADVICE] = string(e, finding->advice);
	}
	return e->inventory->findings.count;
}

static size_t fill_profiles(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->profile_ids.count; i++, row += PGO_PIDS_COLUMNS)
		row[PGO_PIDS_ID] = e->inventory->profile_ids.items[i];
	return e->inventory->profile_ids.count;
}

static size_t fill_lost(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->lost_count; i++, row += PGO_LOST_COLUMNS) {
		const struct pgo_lost_function *lost = &e->inventory->lost.items[i];

		row[PGO_LOST_NAME] = string(e, lost->name);
		row[PGO_LOST_HAS_WEIGHT] = lost->weight.known;
		row[PGO_LOST_WEIGHT] = lost->weight.value;
		row[PGO_LOST_INPUT] = string(e, lost->input);
	}
	return e->lost_count;
}

static size_t fill_inlined(struct encoder *e, uint64_t *row)
{
	for (size_t i = 0; i < e->inventory->inlined.count; i++, row += PGO_INLD_COLUMNS)
		row[PGO_INLD_NAME] = string(e, e->inventory->inlined.items[i]);
	return e->inventory->inlined.count;
}

static void write_table(struct encoder *e, enum pgo_table_id id, fill_table *fill, size_t max_rows,
			size_t columns)
{
	uint64_t *rows = pgo_chunk_rows(&e->chunks, max_rows, columns);

	if (rows)
		pgo_chunk_write_table(&e->chunks, pgo_table_tags[id], fill(e, rows), columns);
}

/* The tables that the note has too. */
static void write_profile_tables(struct encoder *e)
{
	write_table(e, PGO_TABLE_PROFILES, fill_profiles, e->inventory->profile_ids.count,
		    PGO_PIDS_COLUMNS);
	write_table(e, PGO_TABLE_LOST, fill_lost, e->lost_count, PGO_LOST_COLUMNS);
}

static void write_all_tables(struct encoder *e)
{
	const struct pgo_inventory *in = e->inventory;

	write_table(e, PGO_TABLE_IDENTITY, fill_identity, 1, PGO_IDNT_COLUMNS);
	write_table(e, PGO_TABLE_TOTALS, fill_totals, 1, PGO_TOTL_COLUMNS);
	write_table(e, PGO_TABLE_INPUTS, fill_inputs, in->inputs.count, PGO_INPT_COLUMNS);
	write_table(e, PGO_TABLE_FUNCTIONS, fill_functions, in->functions.count, PGO_FUNC_COLUMNS);
	write_table(e, PGO_TABLE_ADDRESSES, fill_addresses, in->extents.count, PGO_ADDR_COLUMNS);
	write_table(e, PGO_TABLE_CALLS, fill_calls, in->calls.count, PGO_CALL_COLUMNS);
	write_table(e, PGO_TABLE_SUMMARY, fill_summary, 1, PGO_SUMM_COLUMNS);
	write_table(e, PGO_TABLE_CUTOFFS, fill_cutoffs, PGO_CUTOFF_COUNT, PGO_CUTS_COLUMNS);
	write_table(e, PGO_TABLE_FINDINGS, fill_findings, in->findings.count, PGO_FIND_COLUMNS);
	write_profile_tables(e);
	write_table(e, PGO_TABLE_INLINED, fill_inlined, in->inlined.count, PGO_INLD_COLUMNS);
	e->chunks.failed |= !pgo_task_finish(&e->ordering);
	write_table(e, PGO_TABLE_NAMES, fill_names, e->order_count, PGO_NAME_COLUMNS);
}

static bool encode(struct encoder *e, void (*write_tables)(struct encoder *e), struct pgo_writer *w,
		   struct pgo_error *err)
{
	pgo_chunk_writer_init(&e->chunks, w, PGO_META_MAGIC);
	write_tables(e);

	bool ok = pgo_chunk_writer_finish(&e->chunks, err);

	pgo_chunk_writer_deinit(&e->chunks);
	return ok;
}

bool pgo_meta_encode(const struct pgo_inventory *inventory, const struct pgo_identity *identity,
		     struct pgo_writer *w, struct pgo_error *err)
{
	struct encoder e = { inventory, identity, inventory->lost.count };

	e.names = calloc(2 * inventory->functions.count + 1, sizeof(*e.names));
	if (!e.names)
		return pgo_fail_nomem(err);
	e.order = e.names + inventory->functions.count;
	e.ordering = (struct pgo_task){ order_names, &e };
	pgo_task_start(&e.ordering, inventory->functions.count >= LEAST_THREADED_FUNCTIONS);

	bool ok = encode(&e, write_all_tables, w, err);

	free(e.names);
	return ok;
}

/* All that the descriptor's checksum covers. */
static bool encode_note_body(const struct pgo_inventory *inventory, struct pgo_writer *body,
			     struct pgo_error *err)
{
	struct encoder e = { inventory, NULL, PGO_MIN(inventory->lost.count, PGO_NOTE_MAX_LOST) };
	struct pgo_writer chunks = { 0 };
	uint64_t row[PGO_TOTL_COLUMNS];

	put_totals(row, &inventory->totals);
	pgo_write_uint(body, PGO_META_VERSION, 4);
	pgo_table_write(body, row, 1, PGO_TOTL_COLUMNS);
	if (!inventory->profile_ids.count && !e.lost_count)
		return true;

	bool ok = encode(&e, write_profile_tables, &chunks, err);

	if (ok)
		pgo_write_bytes(body, chunks.bytes.items, chunks.bytes.count);
	pgo_writer_deinit(&chunks);
	return ok;
}

bool pgo_note_encode(const struct pgo_inventory *inventory, bool big_endian, struct pgo_writer *w,
		     struct pgo_error *err)
{
	struct pgo_writer body = { 0 }, descriptor = { 0 };
	bool ok = encode_note_body(inventory, &body, err);

	pgo_write_uint(&descriptor, pgo_hash(body.bytes.items, body.bytes.count, 0), 8);
	pgo_write_bytes(&descriptor, body.bytes.items, body.bytes.count);

	w->big_endian = big_endian;
	pgo_write_uint(w, sizeof(PGO_NOTE_OWNER), 4);
	pgo_write_uint(w, descriptor.bytes.count, 4);
	pgo_write_uint(w, PGO_NOTE_TYPE, 4);
	pgo_write_bytes(w, PGO_NOTE_OWNER, sizeof(PGO_NOTE_OWNER));
	pgo_write_bytes(w, descriptor.bytes.items, descriptor.bytes.count);
	pgo_write_padding(w, PGO_NOTE_ALIGNMENT);
	if (body.failed || descriptor.failed || w->failed)
		ok = pgo_fail_nomem(err);
	pgo_writer_deinit(&body);
	pgo_writer_deinit(&descriptor);
	return ok;
}
