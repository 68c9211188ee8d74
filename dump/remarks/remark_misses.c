/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_misses.h"

#include "support/memory.h"

enum {
	/* A call is hot if it is made at least this fraction as often as the hottest miss. */
	HOT_FRACTION = 100
};

static bool has_prefix(const char *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; text && i < count; i++)
		if (pgo_starts_with(text, prefixes[i]))
			return true;
	return false;
}

static bool is_system_header(const char *path)
{
	static const char *const roots[] = { "/usr/local/include/", "/usr/lib/", "/usr/lib64/",
					     "/rustc/" };
	/* These are found under toolchains and system roots anywhere. */
	static const char *const parts[] = { "/usr/include/", "/include/c++/", "/lib/clang/" };

	for (size_t i = 0; path && i < PGO_LENGTH(parts); i++)
		if (strstr(path, parts[i]))
			return true;
	return has_prefix(path, roots, PGO_LENGTH(roots));
}

/* Remarks seldom say where C++'s own functions are declared: std::, new, delete and the ABI's. */
static bool is_runtime_function(const char *symbol)
{
	static const char *const prefixes[] = { "_ZSt", "_ZNS", "_ZNKS", "_Znw",
						"_Zna", "_Zdl", "_Zda",	 "__cxa_" };

	return has_prefix(symbol, prefixes, PGO_LENGTH(prefixes));
}

bool remark_misses_calls_system_library(const struct remark_log *log, const struct remark *remark)
{
	if (remark_text_is(log, remark->callee, "__clang_call_terminate"))
		return true;
	return remark_text_is(log, remark->name, "NoDefinition") &&
	       (is_system_header(remark_log_text(log, remark->callee_file)) ||
		is_runtime_function(remark_log_text(log, remark->callee)));
}

bool remark_misses_in_system_header(const struct remark_log *log, const struct remark *remark)
{
	return is_system_header(remark_log_text(log, remark->file));
}

/*
 * The pairs of site and function in which the call was inlined. By then the call can have moved
 * from the function in which it was missed into that one's callers, so its whole stack counts.
 */
static struct pgo_map find_inlined(struct remark_index *index)
{
	const struct remark_log *log = index->log;
	struct pgo_map inlined = { 0 };

	for (size_t i = 0; i < log->remarks.count; i++) {
		const struct remark *remark = &log->remarks.items[i];

		if (remark->outcome != OUTCOME_INLINED)
			continue;

		uint32_t site = remark_site(index, remark);

		must(pgo_map_insert(&inlined, site, remark_function(index, remark->caller), 0));
		for (uint32_t j = 0; j < remark->frame_count; j++) {
			remark_text frame = log->stacks.items[remark->first_frame + j];

			must(pgo_map_insert(&inlined, site, remark_function(index, frame), 0));
		}
	}
	return inlined;
}

/* Unknown is below every count. */
static int compare_counts(struct pgo_count a, struct pgo_count b)
{
	return a.known != b.known ? PGO_COMPARE(a.known, b.known) : PGO_COMPARE(a.value, b.value);
}

static void consider(struct remark_miss *miss, const struct remark *remark)
{
	const struct remark *best = miss->remark;

	if (best &&
	    (remark->phase != best->phase ? remark->phase < best->phase
					  : compare_counts(remark->hotness, best->hotness) < 0)) {
		if (!miss->hotness.known)
			miss->hotness = remark->hotness;
		return;
	}
	miss->remark = remark;
	if (remark->hotness.known)
		miss->hotness = remark->hotness;
}

static int compare_misses(const void *left, const void *right)
{
	const struct remark_miss *a = left, *b = right;
	int order = compare_counts(b->count, a->count);

	if (!order)
		order = compare_counts(b->hotness, a->hotness);
	/* A verdict with a cost is one that a flag or a profile can change. */
	if (!order)
		order = PGO_COMPARE(b->remark->cost.known, a->remark->cost.known);
	return order ? order : PGO_COMPARE(a->remark, b->remark);
}

void remark_misses_rank(struct remark_misses *misses)
{
	pgo_vec_sort(&misses->list, compare_misses);
}

/* A hot call in a template of the standard library is the program's own concern. */
static bool is_the_systems(const struct remark_log *log, const struct remark_miss *miss,
			   uint64_t hottest)
{
	bool hot = miss->hotness.value && miss->hotness.value >= hottest / HOT_FRACTION;

	return remark_misses_calls_system_library(log, miss->remark) ||
	       (!hot && remark_misses_in_system_header(log, miss->remark));
}

/* The list must be ranked. */
static void leave_out_system_calls(struct remark_misses *misses, const struct remark_log *log)
{
	uint64_t hottest = misses->list.count ? misses->list.items[0].hotness.value : 0;
	size_t kept = 0;

	for (size_t i = 0; i < misses->list.count; i++) {
		struct remark_miss miss = misses->list.items[i];

		if (!is_the_systems(log, &miss, hottest))
			misses->list.items[kept++] = miss;
		else if (!misses->hottest_system_call.remark)
			misses->hottest_system_call = miss;
	}
	misses->in_system_headers = misses->list.count - kept;
	misses->list.count = kept;
}

struct remark_misses remark_misses_find(struct remark_index *index, bool with_system_headers)
{
	const struct remark_log *log = index->log;
	struct pgo_map inlined = find_inlined(index), rows = { 0 };
	struct remark_misses misses = { 0 };

	vec_reserve(&misses.list, 1);
	for (size_t i = 0; i < log->remarks.count; i++) {
		const struct remark *remark = &log->remarks.items[i];

		if (remark->outcome != OUTCOME_MISSED || !remark_is_selected(index, remark))
			continue;

		uint32_t site = remark_site(index, remark);

		if (pgo_map_find(&inlined, site, remark_function(index, remark->caller)))
			continue;

		const uint64_t *row = must_have(pgo_map_insert(&rows, site, 0, misses.list.count));

		if (*row == misses.list.count)
			vec_push(&misses.list, (struct remark_miss){ 0 });
		consider(&misses.list.items[*row], remark);
	}
	pgo_map_deinit(&inlined);
	pgo_map_deinit(&rows);
	remark_misses_rank(&misses);
	if (!with_system_headers)
		leave_out_system_calls(&misses, log);
	return misses;
}
