/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/suspect_counts.h"

#include <inttypes.h>

#include "codec/record.h"
#include "elf/reader.h"
#include "rules/checker.h"
#include "rules/noreturn.h"
#include "rules/repair.h"
#include "rules/runaway.h"

enum {
	/* A repair is reported if it divides the hottest count by this. */
	NOTABLE_REPAIR = 100,
	/* A call speaks for its function if it has at least this part of the hottest count. */
	TELLING_PART = 4,
	/* The code that was read is dropped from memory after this many functions. */
	CALLERS_IN_MEMORY = 64
};

/* The heaviest call that contradicts its callee, and how many callers have such a call. */
struct mismatches {
	struct pgo_call_count heaviest;
	uint32_t caller;
	uint64_t count;
};

struct review {
	struct pgo_inventory *inventory;
	struct pgo_file_counts *counts;
	const struct pgo_count_limits *limits;
	bool report;

	struct pgo_reader *reader;
	struct pgo_checker checker;
	struct pgo_call_counts calls;
	struct pgo_record record; /* the one in hand, under its function's name */
	uint64_t most_entries;
	size_t callers_read;

	/* Of callees that have a profile, and of those that may have lost theirs. */
	struct mismatches profiled, unknown;
};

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
				  r->record.blocks[hottest].id,
				  pgo_record_count_of(&r->record, hottest),
				  r->record.entry_count.value, reason);
}

static void report_repair(struct review *r, const struct pgo_function *function)
{
	if (take_record(r, function, true) &&
	    pgo_record_count_of(&r->record, pgo_record_hottest_block(&r->record)) / NOTABLE_REPAIR >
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
static const char *why_suspect(struct review *r, const struct pgo_measured_function *measured,
			       const struct pgo_caller *caller)
{
	const struct pgo_function *function = &r->inventory->functions.items[measured->index];
	const char *reason = NULL;

	/* GCC's counts are the counters themselves, and samples bound nothing. */
	if (measured->from_gcc || r->limits->kind == PGO_KIND_SAMPLE)
		return NULL;
	if (exceeds_profile(r->limits, function->max_count.value))
		return "that is more than all of the profile's counters together";
	if (is_contradicted(caller, function))
		return "a function that it calls there has far fewer entries";
	if ((measured->flags & PGO_OUTLINE_MAY_RUN_AWAY) && take_record(r, function, false) &&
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

static void drop_code(struct review *r, uint32_t section)
{
	struct pgo_bytes code;
	struct pgo_error unused;

	if (++r->callers_read % CALLERS_IN_MEMORY == 0 &&
	    pgo_section_stored_data(r->calls.obj, section, &code, &unused))
		pgo_object_drop_pages(r->calls.obj, code);
}

static void examine(struct review *r, const struct pgo_measured_function *measured)
{
	struct pgo_function *function = &r->inventory->functions.items[measured->index];
	const struct pgo_call_site *sites =
		measured->call_count ? &r->counts->calls.items[measured->first_call] : NULL;
	struct pgo_caller caller =
		pgo_call_counts_of(&r->calls, measured->index, sites, measured->call_count);
	const char *reason = why_suspect(r, measured, &caller);

	if (sites)
		drop_code(r, sites->section);
	if (reason && take_record(r, function, false)) {
		function->count_quality = PGO_QUALITY_SUSPECT;
		for (uint32_t i = 0; i < r->record.block_count; i++)
			pgo_histogram_remove(&r->counts->histogram,
					     pgo_record_count_of(&r->record, i));
		raise_runaway(r, reason);
	} else if (caller.mismatched.calls) {
		add_mismatch(r, measured->index, caller.mismatched);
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

static void raise_leak(struct review *r, const struct pgo_function *function)
{
	/* Past the limit a finding is only counted, which needs no second look. */
	if (r->checker.raised[PGO_TAG_NORETURN_LEAK] >= PGO_MAX_FINDINGS_PER_TAG) {
		r->checker.raised[PGO_TAG_NORETURN_LEAK]++;
		return;
	}
	if (!take_record(r, function, false))
		return;

	struct pgo_leak leak = pgo_noreturn_leak(&r->record, function->max_count.value);

	if (leak.share > 0)
		pgo_checker_raise(
			&r->checker, PGO_TAG_NORETURN_LEAK,
			"%.0f%% of its entries end in blocks that cannot return, chiefly block %u",
			100 * leak.share, leak.block);
}

static void check_hot_functions(struct review *r)
{
	struct pgo_count threshold = r->inventory->summary.hot_threshold;

	for (size_t i = 0; threshold.known && i < r->counts->functions.count; i++) {
		const struct pgo_measured_function *measured = &r->counts->functions.items[i];
		const struct pgo_function *function =
			&r->inventory->functions.items[measured->index];

		if ((measured->flags & PGO_OUTLINE_LEAKS) &&
		    function->count_quality != PGO_QUALITY_SUSPECT &&
		    function->max_count.value >= threshold.value)
			raise_leak(r, function);
	}
}

static bool review_file(struct review *r)
{
	struct pgo_inventory *inventory = r->inventory;

	for (size_t i = 0; i < inventory->functions.count; i++)
		r->most_entries =
			PGO_MAX(r->most_entries, inventory->functions.items[i].entry_count.value);
	for (size_t i = 0; i < r->counts->functions.count; i++) {
		const struct pgo_measured_function *measured = &r->counts->functions.items[i];
		const struct pgo_function *function = &inventory->functions.items[measured->index];

		if (r->report && function->count_quality == PGO_QUALITY_REPAIRED)
			report_repair(r, function);
		if (function->max_count.value > PGO_LEAST_TELLING_CALLS)
			examine(r, measured);
	}
	if (!pgo_histogram_summarize(&r->counts->histogram, &inventory->summary))
		return false;
	inventory->counts_settled = true;
	if (!r->report)
		return true;
	check_hot_functions(r);
	return r->limits->kind == PGO_KIND_SAMPLE ||
	       (raise_mismatch(r, &r->unknown) && raise_mismatch(r, &r->profiled));
}

bool pgo_counts_settle(struct pgo_object *obj, struct pgo_inventory *inventory,
		       struct pgo_file_counts *counts, const struct pgo_count_limits *limits,
		       bool report)
{
	struct pgo_error unused;
	struct review r = { inventory,
			    counts,
			    limits,
			    report,
			    .reader = pgo_reader_create_unindexed(obj, &unused),
			    .checker = { obj, inventory },
			    .calls = { obj, inventory } };
	bool ok = r.reader && pgo_call_counts_init(&r.calls) && review_file(&r);

	pgo_call_counts_deinit(&r.calls);
	pgo_reader_destroy(r.reader);
	return pgo_checker_finish(&r.checker) && ok;
}

/* One that a policy made more than a note is part of the link's verdict, and stays. */
static bool is_note_on_counts(const struct pgo_finding *finding)
{
	return finding->severity == PGO_SEVERITY_NOTE &&
	       (pgo_finding_is(finding, PGO_TAG_RUNAWAY_COUNT) ||
		pgo_finding_is(finding, PGO_TAG_NORETURN_LEAK) ||
		pgo_finding_is(finding, PGO_TAG_COUNT_MISMATCH));
}

static bool measure_again(struct pgo_object *obj, struct pgo_inventory *inventory,
			  struct pgo_file_counts *counts)
{
	struct pgo_error err;
	struct pgo_reader *reader = pgo_reader_create_unindexed(obj, &err);
	struct pgo_count_buffer buffer = { 0 };
	bool ok = reader;

	for (uint32_t i = 0; ok && i < inventory->functions.count; i++) {
		struct pgo_function *function = &inventory->functions.items[i];
		struct pgo_outline_view outline;

		if (!function->entry_count.value || !function->max_count.known)
			continue;

		const struct pgo_record *record =
			pgo_reader_at(reader, function->map, function->offset, &err);

		if (!record) {
			ok = err.fault != PGO_E_NOMEM;
			continue;
		}
		ok = pgo_counts_measure(&buffer, record, obj->target.machine, &outline) &&
		     pgo_file_counts_add(counts, function, i, record, outline);
		pgo_counts_apply(outline, function);
	}
	pgo_count_buffer_deinit(&buffer);
	pgo_reader_destroy(reader);
	return ok;
}

bool pgo_counts_redo(struct pgo_object *obj, struct pgo_inventory *inventory,
		     const struct pgo_count_limits *limits)
{
	struct pgo_file_counts counts = { 0 };

	if (!obj->maps.count)
		return true;
	pgo_findings_remove(inventory, is_note_on_counts);

	bool ok = measure_again(obj, inventory, &counts) &&
		  pgo_counts_settle(obj, inventory, &counts, limits, true);

	if (inventory->totals.executions.known)
		inventory->totals.executions.value = inventory->summary.total;
	pgo_file_counts_deinit(&counts);
	return ok;
}
