/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_history.h"

#include "support/memory.h"

struct topic {
	char *glob;
	uint64_t line, column; /* `line` is 0 if the glob is for a callee */
};

/* Cuts a final ":NUMBER" off `text`. 0 if there is none. */
static uint64_t cut_number(char *text)
{
	char *colon = strrchr(text, ':');

	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
		return 0;
	*colon = '\0';
	return strtoull(colon + 1, NULL, 10);
}

static struct topic parse_topic(const char *text)
{
	char *glob = memory_printf("%s", text);
	uint64_t last = cut_number(glob), first = cut_number(glob);

	return first ? (struct topic){ glob, first, last } : (struct topic){ glob, last };
}

static bool is_about(struct remark_index *index, const struct remark *remark, struct topic topic)
{
	if (!topic.line)
		return remark_function_matches(index, remark->callee, topic.glob);
	return remark->callee && remark->line == topic.line &&
	       (!topic.column || remark->column == topic.column) &&
	       remark_file_matches(index, remark->file, topic.glob);
}

static int compare_events(const void *left, const void *right)
{
	const struct remark_event *a = left, *b = right;

	if (a->site != b->site)
		return PGO_COMPARE(a->site, b->site);
	if (a->remark->phase != b->remark->phase)
		return PGO_COMPARE(a->remark->phase, b->remark->phase);
	return PGO_COMPARE(a->remark, b->remark);
}

static bool repeats(const struct remark *a, const struct remark *b)
{
	return a->phase == b->phase && a->inliner == b->inliner && a->name == b->name &&
	       a->reason == b->reason && a->caller == b->caller &&
	       a->hotness.value == b->hotness.value && a->cost.value == b->cost.value &&
	       a->threshold.value == b->threshold.value;
}

static void merge_repeats(remark_history *history)
{
	size_t kept = 0;

	for (size_t i = 0; i < history->count; i++) {
		struct remark_event event = history->items[i];
		struct remark_event *last = kept ? &history->items[kept - 1] : NULL;

		if (last && last->site == event.site && repeats(last->remark, event.remark))
			last->times++;
		else
			history->items[kept++] = event;
	}
	history->count = kept;
}

remark_history remark_history_find(struct remark_index *index, const char *call)
{
	struct topic wanted = parse_topic(call);
	remark_history history = { 0 };

	for (size_t i = 0; i < index->log->remarks.count; i++) {
		const struct remark *remark = &index->log->remarks.items[i];

		if (is_about(index, remark, wanted) && remark_is_selected(index, remark))
			vec_push(&history,
				 (struct remark_event){ remark, remark_site(index, remark), 1 });
	}
	free(wanted.glob);
	pgo_vec_sort(&history, compare_events);
	merge_repeats(&history);
	return history;
}
