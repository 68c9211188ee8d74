/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/bisect_search.h"

#include <inttypes.h>

#include "cli/console.h"
#include "support/memory.h"

struct search {
	struct bisect_step *step;
	struct bisection *bisection;
	struct pass_log after_log; /* of the build for bisection->after */
};

static unsigned builds_left(const struct bisection *bisection)
{
	uint32_t span = bisection->after.limit - bisection->before.limit;

	return span > 1 ? (unsigned)ceil(log2(span)) : 0;
}

/* Builds at point->limit, and keeps that build's log in *log. */
static bool try_point(struct search *s, struct bisection_point *point, struct pass_log *log)
{
	if (!bisect_step_build(s->step, point->limit))
		return false;
	pass_log_deinit(log);
	*log = s->step->log;
	s->step->log = (struct pass_log){ 0 };
	point->limit = PGO_MIN(point->limit, log->last);
	if (!bisect_step_score(s->step, &point->score))
		return false;
	vec_push(&s->bisection->points, *point);
	return true;
}

/* Whole lines, not console_progress: builds are slow, and a build bot's log should show them. */
static void show_progress(const struct bisection *bisection, struct bisection_point point)
{
	console_error("build %zu: %s is %.3f after pass %u; at most %u more to go",
		      bisection->points.count, metric_infos[bisection->metric].name, point.score,
		      point.limit, builds_left(bisection) + (bisection->points.count == 1));
}

static bool try_ends(struct search *s, struct pgo_count first, struct pgo_count last)
{
	struct bisection *bisection = s->bisection;
	struct pass_log start_log = { 0 };

	bisection->end.limit = last.known ? PGO_MIN(last.value, BISECT_NO_LIMIT) : BISECT_NO_LIMIT;
	if (!try_point(s, &bisection->end, &s->after_log))
		return false;
	uint64_t start = first.known ? first.value : s->after_log.profile_read;

	if (start >= bisection->end.limit) {
		console_error("there is no pass to search: the range starts after pass %" PRIu64
			      " and ends with pass %u",
			      start, bisection->end.limit);
		return false;
	}
	bisection->start.limit = (uint32_t)start;
	bisection->before = bisection->start;
	bisection->after = bisection->end;
	show_progress(bisection, bisection->end);

	bool ok = try_point(s, &bisection->start, &start_log);

	pass_log_deinit(&start_log);
	bisection->before = bisection->start;
	if (ok)
		show_progress(bisection, bisection->start);
	return ok;
}

/* The score does not fall steadily, so follow the half in which it falls more. */
static bool narrow_range(struct search *s)
{
	struct bisection *bisection = s->bisection;
	struct pass_log log = { 0 };

	while (builds_left(bisection)) {
		uint32_t limit = bisection->before.limit +
				 (bisection->after.limit - bisection->before.limit) / 2;
		struct bisection_point middle = { limit };

		if (!try_point(s, &middle, &log))
			break;
		middle.limit = limit;
		if (bisection_drop(bisection, bisection->before, middle) >=
		    bisection_drop(bisection, middle, bisection->after)) {
			bisection->after = middle;
			pass_log_deinit(&s->after_log);
			s->after_log = log;
			log = (struct pass_log){ 0 };
		} else {
			bisection->before = middle;
		}
		show_progress(bisection, middle);
	}
	pass_log_deinit(&log);
	return !builds_left(bisection);
}

static bool take_culprit(struct bisection *bisection, struct pass_log *log)
{
	for (size_t i = 0; i < log->runs.count; i++) {
		if (log->runs.items[i].number != bisection->after.limit)
			continue;
		bisection->culprit = log->runs.items[i];
		bisection->names = log->names;
		log->names = (struct pgo_names){ 0 };
		return true;
	}
	console_error("pass %u lowers the score, but the build's output does not list it",
		      bisection->after.limit);
	return false;
}

bool bisect_search(struct bisect_step *step, struct pgo_count first, struct pgo_count last,
		   struct bisection *bisection)
{
	struct search s = { step, bisection };
	bool ok = try_ends(&s, first, last);

	if (ok && bisection_loses(bisection, bisection->start, bisection->end))
		ok = narrow_range(&s) && take_culprit(bisection, &s.after_log);
	pass_log_deinit(&s.after_log);
	return ok;
}
