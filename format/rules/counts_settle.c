/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The part of counts.h that needs the whole file: which counts are suspect, and the notes on them.
 */
#include <inttypes.h>

#include "base/task.h"
#include "codec/record.h"
#include "elf/reader.h"
#include "rules/call_counts.h"
#include "rules/checker.h"
#include "rules/counts.h"
#include "rules/noreturn.h"
#include "rules/repair.h"
#include "rules/runaway.h"

enum {
	/* A repair is reported if it divides the hottest count by this. */
	NOTABLE_REPAIR = 100,
	/* A call speaks for its function if it has at least this part of the hottest count. */
	TELLING_PART = 4
};

/* The heaviest call that contradicts its callee, and how many callers have such a call. */
struct mismatches {
	struct pgo_call_count heaviest;
	uint32_t caller;
	uint64_t count;
};

/* What the record of a function with large counts shows. */
struct examination {
	uint32_t function;
	const char *reason; /* why it is suspect, or NULL */
	struct pgo_call_count mismatched;
	bool leaks;
};

typedef PGO_VEC(struct examination) examination_list;

struct review {
	struct pgo_inventory *inventory;
	struct pgo_histogram *histogram;
	const struct pgo_count_limits *limits;
	bool report;

	struct pgo_reader *reader;
	struct pgo_checker checker;
	const struct pgo_call_counts *calls;
	examination_list *examinations;
	size_t first, step;	  /* which of those are this thread's */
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
static const char *why_suspect(struct review *r, const struct pgo_function *function,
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

/* Changes only the examinations and the review's own scratch space. */
static bool examine_functions(void *review)
{
	struct review *r = review;

	for (size_t i = r->first; i < r->examinations->count; i += r->step) {
		struct examination *e = &r->examinations->items[i];
		const struct pgo_function *function = &r->inventory->functions.items[e->function];

		if (!take_record(r, function, false))
			continue;

		struct pgo_caller caller = pgo_call_counts_of(r->calls, e->function, &r->record);

		e->reason = why_suspect(r, function, &caller);
		e->mismatched = caller.mismatched;
		e->leaks = pgo_noreturn_leak(&r->record, function).share > 0;
	}
	return !r->checker.failed;
}

static bool examine_on_two_threads(struct review *r, struct pgo_object *obj)
{
	struct pgo_error unused;
	struct review second = *r;
	struct pgo_task task = { examine_functions, &second };

	second.reader = pgo_reader_create_unindexed(obj, &unused);
	if (!second.reader)
		return false;
	second.first = 1;
	second.step = r->step = 2;
	pgo_task_start(&task, true);

	bool ok = examine_functions(r);

	ok = pgo_task_finish(&task) && ok;
	pgo_reader_destroy(second.reader);
	return pgo_checker_finish(&second.checker) && ok;
}

static bool is_examined(const struct pgo_function *function)
{
	return has_run(function) && function->max_count.value > PGO_LEAST_TELLING_CALLS;
}

static bool list_examinations(struct review *r)
{
	for (uint32_t i = 0; i < r->inventory->functions.count; i++) {
		const struct pgo_function *function = &r->inventory->functions.items[i];

		r->most_entries = PGO_MAX(r->most_entries, function->entry_count.value);
		if (is_examined(function) &&
		    !pgo_vec_push(r->examinations, (struct examination){ i }))
			return false;
	}
	return true;
}

/* For a walk over the functions in their order: the function's examination, or NULL. */
static const struct examination *next_examination(const struct review *r, size_t function,
						  size_t *next)
{
	if (*next == r->examinations->count || r->examinations->items[*next].function != function)
		return NULL;
	return &r->examinations->items[(*next)++];
}

static void apply_examination(struct review *r, const struct examination *e)
{
	struct pgo_function *function = &r->inventory->functions.items[e->function];

	if (e->reason && take_record(r, function, false)) {
		function->count_quality = PGO_QUALITY_SUSPECT;
		for (uint32_t i = 0; i < r->record.block_count; i++)
			pgo_histogram_remove(r->histogram, pgo_record_count_of(&r->record, i));
		raise_runaway(r, e->reason);
	} else if (e->mismatched.calls) {
		add_mismatch(r, e->function, e->mismatched);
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

static void check_leak(struct review *r, const struct pgo_function *function)
{
	if (!take_record(r, function, false))
		return;

	struct pgo_leak leak = pgo_noreturn_leak(&r->record, function);

	if (leak.share > 0)
		pgo_checker_raise(
			&r->checker, PGO_TAG_NORETURN_LEAK,
			"%.0f%% of its entries end in blocks that cannot return, chiefly block %u",
			100 * leak.share, leak.block);
}

static void check_hot_functions(struct review *r)
{
	struct pgo_count threshold = r->inventory->summary.hot_threshold;
	size_t next = 0;

	for (size_t i = 0; threshold.known && i < r->inventory->functions.count; i++) {
		const struct pgo_function *function = &r->inventory->functions.items[i];
		const struct examination *e = next_examination(r, i, &next);
		bool may_leak = e ? e->leaks : has_run(function);

		if (!may_leak || function->count_quality == PGO_QUALITY_SUSPECT ||
		    function->max_count.value < threshold.value)
			continue;
		/* Past the limit a finding is only counted, which needs no second look. */
		if (e && r->checker.raised[PGO_TAG_NORETURN_LEAK] >= PGO_MAX_FINDINGS_PER_TAG)
			r->checker.raised[PGO_TAG_NORETURN_LEAK]++;
		else
			check_leak(r, function);
	}
}

static bool review_file(struct review *r, struct pgo_object *obj, bool threaded)
{
	struct pgo_inventory *inventory = r->inventory;
	size_t next = 0;

	if (!list_examinations(r) ||
	    !(threaded ? examine_on_two_threads(r, obj) : examine_functions(r)))
		return false;
	for (uint32_t i = 0; i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (r->report && has_run(function) &&
		    function->count_quality == PGO_QUALITY_REPAIRED)
			report_repair(r, function);

		const struct examination *e = next_examination(r, i, &next);

		if (e)
			apply_examination(r, e);
	}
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
		       unsigned flags)
{
	struct pgo_error unused;
	struct pgo_call_counts calls = { obj, inventory };
	examination_list examinations = { 0 };
	struct review r = { inventory,
			    histogram,
			    limits,
			    flags & PGO_SETTLE_REPORT,
			    .reader = pgo_reader_create_unindexed(obj, &unused),
			    .checker = { obj, inventory },
			    .calls = &calls,
			    .examinations = &examinations,
			    .step = 1 };
	bool ok = r.reader && pgo_call_counts_init(&calls) &&
		  review_file(&r, obj, flags & PGO_SETTLE_THREADED);

	pgo_vec_deinit(&examinations);
	pgo_call_counts_deinit(&calls);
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
			  struct pgo_histogram *histogram)
{
	struct pgo_error err;
	struct pgo_reader *reader = pgo_reader_create_unindexed(obj, &err);
	pgo_block_counts counts = { 0 };
	bool ok = reader;

	for (size_t i = 0; ok && i < inventory->functions.count; i++) {
		struct pgo_function *function = &inventory->functions.items[i];

		if (!function->entry_count.value || !function->max_count.known)
			continue;

		const struct pgo_record *record =
			pgo_reader_at(reader, function->map, function->offset, &err);

		if (!record)
			ok = err.fault != PGO_E_NOMEM;
		else
			ok = pgo_counts_measure(record, obj->target.machine, function, &counts) &&
			     (!pgo_function_is_live(function) ||
			      pgo_counts_add_to_histogram(function, counts.items, counts.count,
							  histogram));
	}
	pgo_vec_deinit(&counts);
	pgo_reader_destroy(reader);
	return ok;
}

bool pgo_counts_redo(struct pgo_object *obj, struct pgo_inventory *inventory,
		     const struct pgo_count_limits *limits)
{
	struct pgo_histogram histogram = { 0 };

	if (!obj->maps.count)
		return true;
	pgo_findings_remove(inventory, is_note_on_counts);

	bool ok = measure_again(obj, inventory, &histogram) &&
		  pgo_counts_settle(obj, inventory, &histogram, limits, PGO_SETTLE_REPORT);

	if (inventory->totals.executions.known)
		inventory->totals.executions.value = inventory->summary.total;
	pgo_histogram_deinit(&histogram);
	return ok;
}
