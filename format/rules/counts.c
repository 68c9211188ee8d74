/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/counts.h"

#include <inttypes.h>

#include "codec/record.h"
#include "elf/reader.h"
#include "producers/recorded.h"
#include "rules/call_counts.h"
#include "rules/noreturn.h"
#include "rules/repair.h"
#include "rules/runaway.h"

enum {
	/* A repair that moves no count by more than 1 and this part of it is none. */
	REPAIR_SLACK = 256,
	/* A repair is reported if it divides the hottest count by this. */
	NOTABLE_REPAIR = 100,
	/* A call speaks for its function if it has at least this part of the hottest count. */
	TELLING_PART = 4
};

void pgo_count_limits_add(struct pgo_count_limits *limits, const struct pgo_unit *unit)
{
	const struct pgo_unit_profile *profile = &unit->profile;
	uint64_t weight = 0;

	if (!pgo_unit_has_profile(unit))
		return;
	/* The kind that is most prone to wrong counts stands for a mixture. */
	if (limits->kind != PGO_KIND_FRONT_END)
		limits->kind = profile->kind;
	limits->unbounded |= profile->state == PGO_STATE_NOT_READ ||
			     profile->state > PGO_STATE_EMPTY ||
			     (unit->flags & PGO_UNIT_COVERAGE_ONLY);
	/* Before LLVM 22, the summary of a front-end profile leaves out many functions. */
	for (size_t i = 0; i < unit->functions.count; i++) {
		const struct pgo_unit_function *function = &unit->functions.items[i];

		weight = pgo_add_sat(weight, function->weight.value);
		limits->max_count = PGO_MAX(limits->max_count, function->max_count);
	}
	limits->max_count = PGO_MAX(limits->max_count, profile->max_count);
	limits->total = PGO_MAX(limits->total, PGO_MAX(profile->total, weight));
}

static uint64_t count_of(const struct pgo_record *record, uint32_t block)
{
	return pgo_frequency_to_count(record, record->blocks[block].frequency);
}

static bool sum_counts(const struct pgo_record *record, struct pgo_function *function,
		       struct pgo_histogram *histogram)
{
	uint64_t max = 0, total = 0;

	for (uint32_t i = 0; record->entry_count.value && i < record->block_count; i++) {
		uint64_t count = count_of(record, i);

		max = PGO_MAX(max, count);
		total = pgo_add_sat(total, count);
		if (histogram && !pgo_histogram_add(histogram, count, 1))
			return false;
	}
	function->max_count = pgo_known(max);
	function->total_count = pgo_known(total);
	return true;
}

static bool counts_differ(const struct pgo_record *stored, const struct pgo_record *repaired)
{
	for (uint32_t i = 0; i < stored->block_count; i++) {
		uint64_t a = count_of(stored, i), b = count_of(repaired, i);

		if (PGO_MAX(a, b) - PGO_MIN(a, b) > 1 + a / REPAIR_SLACK)
			return true;
	}
	return false;
}

bool pgo_counts_measure(const struct pgo_record *record, uint16_t machine,
			struct pgo_function *function, struct pgo_histogram *histogram)
{
	function->count_quality = PGO_QUALITY_STORED;
	if (!pgo_record_has_counts(record))
		return true;
	if (!pgo_repair_is_needed(record, machine))
		return sum_counts(record, function, histogram);

	struct pgo_block *blocks = calloc(record->block_count, sizeof(*blocks));
	struct pgo_record repaired = *record;

	if (!blocks)
		return false;
	repaired.blocks = memcpy(blocks, record->blocks, record->block_count * sizeof(*blocks));

	bool ok = pgo_repair_solve(record, blocks);

	if (ok && counts_differ(record, &repaired)) {
		function->count_quality = PGO_QUALITY_REPAIRED;
		record = &repaired;
	}
	ok = ok && sum_counts(record, function, histogram);
	free(blocks);
	return ok;
}

/* The heaviest call that contradicts its callee, and how many callers have such a call. */
struct mismatches {
	struct pgo_call_count heaviest;
	uint32_t caller;
	uint64_t count;
};

struct review {
	struct pgo_inventory *inventory;
	struct pgo_histogram *histogram;
	const struct pgo_count_limits *limits;
	bool report;

	struct pgo_reader *reader;
	struct pgo_checker checker;
	struct pgo_call_counts calls;
	struct pgo_record record; /* the one in hand, under its function's name */
	uint64_t most_entries;

	/* Of callees that have a profile, and of those that may have lost theirs. */
	struct mismatches profiled, unknown;
};

static bool has_run(const struct pgo_function *function)
{
	return pgo_function_is_live(function) && function->entry_count.value &&
	       function->max_count.value;
}

/* False if the record cannot be had. Damage has been reported, or will be where it is shown. */
static bool take_record(struct review *r, const struct pgo_function *function, bool stored)
{
	struct pgo_error err;
	const struct pgo_record *record =
		stored ? pgo_reader_at(r->reader, function->map, function->offset, &err)
		       : pgo_function_record(r->reader, function, &err);

	r->checker.failed |= !record && err.fault == PGO_E_NOMEM;
	if (!record || !pgo_record_has_counts(record))
		return false;
	r->record = *record;
	r->record.name = function->name;
	r->checker.graph.record = &r->record;
	return true;
}

static void raise_runaway(struct review *r, const char *reason)
{
	uint32_t hottest = pgo_record_hottest_block(&r->record);

	if (r->report)
		pgo_checker_raise(&r->checker, PGO_TAG_RUNAWAY_COUNT,
				  "block %u has count %" PRIu64
				  " against an entry count of %" PRIu64 ", but %s",
				  r->record.blocks[hottest].id, count_of(&r->record, hottest),
				  r->record.entry_count.value, reason);
}

static void report_repair(struct review *r, const struct pgo_function *function)
{
	if (take_record(r, function, true) &&
	    count_of(&r->record, pgo_record_hottest_block(&r->record)) / NOTABLE_REPAIR >
		    function->max_count.value)
		raise_runaway(r, "the compiler overlooked a way out of its loop, so pgodump shows "
				 "repaired counts");
}

/*
 * A block's count can be the sum of many counters, as where a switch has become a table, but not
 * more than all. The factor allows for the looseness of estimates.
 */
static bool exceeds_profile(const struct pgo_count_limits *limits, uint64_t count)
{
	return pgo_count_limits_hold(limits) &&
	       count / 2 > PGO_MAX(limits->total, limits->max_count);
}

/* A loop's call cannot be as frequent as it seems, and no other call bears the loop out. */
static bool is_contradicted(const struct pgo_caller *caller, const struct pgo_function *function)
{
	uint64_t calls = caller->impossible.calls;

	return calls > function->max_count.value / TELLING_PART &&
	       calls / 2 > function->entry_count.value &&
	       caller->agreed.calls < calls / TELLING_PART;
}

/* A clause that says why the function is suspect, or NULL. */
static const char *find_objection(struct review *r, const struct pgo_function *function,
				  const struct pgo_caller *caller)
{
	const char *reason = NULL;

	/* GCC's counts are the counters themselves, and samples bound nothing. */
	if (r->record.from_gcc || r->limits->kind == PGO_KIND_SAMPLE)
		return NULL;
	if (exceeds_profile(r->limits, function->max_count.value))
		return "that is more than all of the profile's counters together";
	if (is_contradicted(caller, function))
		return "a function that it calls there has far fewer entries";
	if (function->max_count.value / PGO_RUNAWAY_ROUNDS >= function->entry_count.value &&
	    (!pgo_graph_build(&r->checker.graph, &r->record) ||
	     !pgo_runaway_find(&r->checker.graph, r->limits, r->most_entries, &reason)))
		r->checker.failed = true;
	return reason;
}

static void add_mismatch(struct review *r, uint32_t caller, struct pgo_call_count call)
{
	bool unknown = r->inventory->functions.items[call.callee].profile == PGO_PROFILE_UNKNOWN;
	struct mismatches *mismatches = unknown ? &r->unknown : &r->profiled;

	mismatches->count++;
	if (call.calls > mismatches->heaviest.calls) {
		mismatches->heaviest = call;
		mismatches->caller = caller;
	}
}

static void review_function(struct review *r, uint32_t index)
{
	struct pgo_function *function = &r->inventory->functions.items[index];

	if (r->report && function->count_quality == PGO_QUALITY_REPAIRED)
		report_repair(r, function);
	if (function->max_count.value <= PGO_LEAST_TELLING_CALLS ||
	    !take_record(r, function, false))
		return;

	struct pgo_caller caller = pgo_call_counts_of(&r->calls, index, &r->record);
	const char *objection = find_objection(r, function, &caller);

	if (objection) {
		function->count_quality = PGO_QUALITY_SUSPECT;
		for (uint32_t i = 0; i < r->record.block_count; i++)
			pgo_histogram_remove(r->histogram, count_of(&r->record, i));
		raise_runaway(r, objection);
	} else if (caller.mismatched.calls) {
		add_mismatch(r, index, caller.mismatched);
	}
}

static const char *name_of(const struct review *r, uint32_t index)
{
	const struct pgo_function *function = &r->inventory->functions.items[index];

	if (function->name)
		return function->name;
	return pgo_arena_printf(&r->inventory->arena, "the function at 0x%" PRIx64,
				function->address);
}

static bool raise_mismatch(const struct review *r, const struct mismatches *mismatches)
{
	const struct pgo_call_count *call = &mismatches->heaviest;

	if (!mismatches->count)
		return true;

	const char *caller = name_of(r, mismatches->caller), *callee = name_of(r, call->callee);
	const char *others = "";

	if (mismatches->count > 1)
		others = pgo_arena_printf(&r->inventory->arena,
					  ", the heaviest such call among %" PRIu64 " callers",
					  mismatches->count);
	if (!caller || !callee || !others ||
	    !pgo_finding_add(r->inventory, PGO_TAG_COUNT_MISMATCH, NULL, callee,
			     "its entry count is %" PRIu64 ", but %s calls it %" PRIu64 " times%s",
			     call->entries, caller, call->calls, others))
		return false;
	return mismatches != &r->unknown || call->calls < r->most_entries / TELLING_PART ||
	       pgo_finding_advise(
		       r->inventory,
		       "it may have lost its profile, which a build with pgometa-cc would show");
}

static void check_hot_functions(struct review *r)
{
	struct pgo_count threshold = r->inventory->summary.hot_threshold;

	for (size_t i = 0; threshold.known && i < r->inventory->functions.count; i++) {
		const struct pgo_function *function = &r->inventory->functions.items[i];

		if (has_run(function) && function->count_quality != PGO_QUALITY_SUSPECT &&
		    function->max_count.value >= threshold.value &&
		    take_record(r, function, false) && !r->record.from_gcc &&
		    pgo_record_has(&r->record, PGO_FEATURE_PROBABILITIES))
			pgo_checker_check_noreturn(&r->checker, function);
	}
}

static bool review_file(struct review *r)
{
	struct pgo_inventory *inventory = r->inventory;

	for (size_t i = 0; i < inventory->functions.count; i++)
		r->most_entries =
			PGO_MAX(r->most_entries, inventory->functions.items[i].entry_count.value);
	for (uint32_t i = 0; i < inventory->functions.count; i++)
		if (has_run(&inventory->functions.items[i]))
			review_function(r, i);
	if (!pgo_histogram_summarize(r->histogram, &inventory->summary))
		return false;
	inventory->counts_settled = true;
	if (!r->report)
		return true;
	check_hot_functions(r);
	return r->limits->kind == PGO_KIND_SAMPLE ||
	       (raise_mismatch(r, &r->unknown) && raise_mismatch(r, &r->profiled));
}

bool pgo_counts_settle(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_histogram *histogram, const struct pgo_count_limits *limits,
		       bool report)
{
	struct pgo_error unused;
	struct review r = { inventory,
			    histogram,
			    limits,
			    report,
			    .reader = pgo_reader_create_unindexed(obj, &unused),
			    .checker = { obj, inventory },
			    .calls = { obj, inventory } };
	bool ok = r.reader &&

		  pgo_call_counts_init(&r.calls) && review_file(&r);

	pgo_call_counts_deinit(&r.calls);
	pgo_reader_destroy(r.reader);
	return pgo_checker_finish(&r.checker) && ok;
}

static bool is_on_counts(const struct pgo_finding *finding)
{
	return pgo_finding_is(finding, PGO_TAG_RUNAWAY_COUNT) ||
	       pgo_finding_is(finding, PGO_TAG_NORETURN_LEAK) ||
	       pgo_finding_is(finding, PGO_TAG_COUNT_MISMATCH);
}

/* One that a policy made more than a note is part of the link's verdict, and stays. */
static void drop_notes(struct pgo_inventory *inventory)
{
	size_t kept = 0;

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (finding->severity != PGO_SEVERITY_NOTE || !is_on_counts(finding))
			inventory->findings.items[kept++] = *finding;
	}
	inventory->findings.count = kept;
}

static bool measure_again(struct pgo_object *obj, struct pgo_inventory *inventory,
			  struct pgo_histogram *histogram)
{
	struct pgo_error err;
	struct pgo_reader *reader = pgo_reader_create_unindexed(obj, &err);
	bool ok = reader;

	for (size_t i = 0; ok && i < inventory->functions.count; i++) {
		struct pgo_function *function = &inventory->functions.items[i];

		if (!function->entry_count.value || !function->max_count.known)
			continue;

		const struct pgo_record *record =
			pgo_reader_at(reader, function->map, function->offset, &err);

		ok = record ? pgo_counts_measure(record, obj->target.machine, function,
						 pgo_function_is_live(function) ? histogram : NULL)
			    : err.fault != PGO_E_NOMEM;
	}
	pgo_reader_destroy(reader);
	return ok;
}

bool pgo_counts_redo(struct pgo_object *obj, struct pgo_inventory *inventory,
		     const struct pgo_count_limits *limits)
{
	struct pgo_histogram histogram = { 0 };

	if (!obj->maps.count)
		return true;
	drop_notes(inventory);

	bool ok = measure_again(obj, inventory, &histogram) &&
		  pgo_counts_settle(obj, inventory, &histogram, limits, true);

	if (inventory->totals.executions.known)
		inventory->totals.executions.value = inventory->summary.total;
	pgo_histogram_deinit(&histogram);
	return ok;
}
