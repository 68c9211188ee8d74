/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_origin.h"

#include "support/intern.h"
#include "support/memory.h"

/* Annotated passes are named PHASE-INLINER-inline. Either part can be missing. */
static void read_annotation(struct remark_log *log, struct remark *remark)
{
	const char *pass = remark_log_text(log, remark->pass);

	remark->phase = PHASE_UNKNOWN;
	for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
		size_t length = strlen(remark_phase_name(phase));

		if (pgo_starts_with(pass, remark_phase_name(phase)) && pass[length] == '-') {
			remark->phase = phase;
			pass += length + 1;
			break;
		}
	}
	if (strcmp(pass, "inline-ml") == 0)
		remark->inliner = remark_log_intern(log, "ml");
	else if (pgo_ends_with(pass, "-inline"))
		remark->inliner = intern_part(&log->texts, pass, strlen(pass) - strlen("-inline"));
}

/* The nearest annotations of one kind around a remark; `none` where there is none. */
struct neighbours {
	uint32_t before, after;
};

static uint32_t agreement(struct neighbours around, uint32_t none)
{
	if (around.before == none)
		return around.after;
	return around.after == none || around.after == around.before ? around.before : none;
}

static void infer_phase(struct remark *remark, struct neighbours around, enum phase of_file)
{
	if (remark->phase != PHASE_UNKNOWN)
		return;
	remark->phase = agreement(around, PHASE_UNKNOWN);
	if (around.before == PHASE_UNKNOWN && around.after == PHASE_UNKNOWN)
		remark->phase = of_file;
	remark->phase_inferred = remark->phase != PHASE_UNKNOWN;
}

/* Other inliners write AlwaysInline too, when the benefit outweighs any cost. */
static bool is_forced(const struct remark_log *log, const struct remark *remark)
{
	return remark_text_is(log, remark->name, "AlwaysInline") &&
	       (!remark->reason || remark_text_is(log, remark->reason, "always inline attribute"));
}

static remark_text likely_inliner(struct remark_log *log, const struct remark *remark,
				  struct neighbours around)
{
	if (is_forced(log, remark))
		return remark_log_intern(log, "always");
	/* Another inliner always follows the early one, even if it finds nothing to inline. */
	if (!around.after && remark_text_is(log, around.before, "early"))
		return 0;
	/* After the link there is no early inliner, and the others annotate some remarks. */
	if (!around.before && !around.after && remark->phase == PHASE_POSTLINK)
		return remark_log_intern(log, "cgscc");
	return agreement(around, 0);
}

/* These two annotate all that they write, so a bare remark beside theirs is another's. */
static remark_text inliner_as_evidence(const struct remark_log *log, const struct remark *remark)
{
	bool annotates_all =
		remark->inliner &&
		(pgo_ends_with(remark_log_text(log, remark->inliner), "sample-profile") ||
		 remark_text_is(log, remark->inliner, "always"));

	return annotates_all ? 0 : remark->inliner;
}

struct annotations {
	uint32_t phase;
	remark_text inliner;
};

/* What is known once `remark`, with no more than its own annotation, has been passed. */
static struct annotations observe(const struct remark_log *log, const struct remark *remark,
				  struct annotations known)
{
	remark_text inliner = inliner_as_evidence(log, remark);

	return (struct annotations){ remark->phase == PHASE_UNKNOWN ? known.phase : remark->phase,
				     inliner ? inliner : known.inliner };
}

static void infer_in_file(struct remark_log *log, struct remark *remarks, size_t count,
			  enum phase of_file)
{
	struct annotations *after = memory_array(count + 1, sizeof(*after));
	struct annotations before = after[count] = (struct annotations){ PHASE_UNKNOWN };

	for (size_t i = count; i--;) {
		read_annotation(log, &remarks[i]);
		after[i] = observe(log, &remarks[i], after[i + 1]);
	}
	for (size_t i = 0; i < count; i++) {
		struct remark *remark = &remarks[i];

		before = observe(log, remark, before);
		infer_phase(remark, (struct neighbours){ before.phase, after[i].phase }, of_file);
		if (remark->inliner)
			continue;
		remark->inliner = likely_inliner(
			log, remark, (struct neighbours){ before.inliner, after[i].inliner });
		remark->inliner_inferred = remark->inliner != 0;
	}
	free(after);
}

void remark_origin_find(struct remark_log *log)
{
	size_t start = 0;

	for (size_t i = 0; i < log->files.count; i++) {
		struct remark_file file = log->files.items[i];

		if (file.end > start)
			infer_in_file(log, log->remarks.items + start, file.end - start,
				      file.phase);
		start = file.end;
	}
}
