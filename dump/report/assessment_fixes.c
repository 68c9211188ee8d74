/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns what the analyses found into things to fix, one for each cause. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "accuracy/accuracy.h"
#include "report/assessment.h"
#include "rules/findings.h"
#include "support/intern.h"
#include "support/memory.h"

/* A fix's urgency is one of these, plus the share of the code or of the run that it concerns. */
enum {
	URGENCY_TUNING = 0,
	URGENCY_ACCURACY = 2,
	URGENCY_WARNING = 4,
	URGENCY_NO_PROFILE = 6,
	URGENCY_ERROR = 8
};

enum {
	EXAMINED_MISSES = 20
};

#define SAY(assessment, ...) must_have(pgo_arena_printf(&(assessment)->arena, __VA_ARGS__))

/* The findings of one tag. */
struct group {
	const struct pgo_finding *foremost;
	size_t count;
	uint64_t foremost_bytes, bytes; /* of the inputs that they name */
};

struct input_sizes {
	struct pgo_names names;
	uint64_t *bytes; /* by name */
	uint64_t total;
};

static struct input_sizes measure_inputs(const struct pgo_inventory *inventory)
{
	struct input_sizes sizes = { .bytes = memory_array(inventory->inputs.count,
							   sizeof(uint64_t)) };

	for (size_t i = 0; i < inventory->inputs.count; i++) {
		const struct pgo_input *input = &inventory->inputs.items[i];

		sizes.total = pgo_add_sat(sizes.total, input->code_bytes);
		sizes.bytes[intern(&sizes.names, input->name)] = input->code_bytes;
	}
	return sizes;
}

static uint64_t size_of_input(const struct input_sizes *sizes, const char *name)
{
	uint32_t index = name ? pgo_names_find(&sizes->names, name, strlen(name)) : PGO_NO_INDEX;

	return index == PGO_NO_INDEX ? 0 : sizes->bytes[index];
}

static bool means_no_profile(const struct pgo_finding *finding)
{
	return pgo_finding_is(finding, PGO_TAG_NO_METADATA) ||
	       pgo_finding_is(finding, PGO_TAG_PROFILE_NOT_APPLIED);
}

static int urgency_of(const struct pgo_finding *finding)
{
	if (finding->severity == PGO_SEVERITY_ERROR)
		return URGENCY_ERROR;
	if (means_no_profile(finding))
		return URGENCY_NO_PROFILE;
	return finding->severity == PGO_SEVERITY_WARNING ? URGENCY_WARNING : URGENCY_TUNING;
}

static void add_group(struct assessment *a, const struct group *group, uint64_t all_bytes)
{
	const struct pgo_finding *finding = group->foremost;
	const struct pgo_tag_info *info = pgo_tag_find(finding->tag);
	const char *problem = finding->message;

	/* These messages end in a shorter form of the cure. */
	if (means_no_profile(finding) || pgo_finding_is(finding, PGO_TAG_UNPROFILED_INPUT) ||
	    pgo_finding_is(finding, PGO_TAG_STALE_PROFILE))
		problem = SAY(a, "%.*s", (int)strcspn(problem, ";"), problem);
	if (finding->input)
		problem = SAY(a, "%s: %s", finding->input, problem);
	if (group->count > 1)
		problem = SAY(a, "%s (and %zu more like it)", problem, group->count - 1);
	vec_push(&a->fixes,
		 (struct fix){ finding->tag, problem, info ? info->cure : "Upgrade pgometa.",
			       finding->input, finding->function,
			       urgency_of(finding) + fmin(1, (double)group->bytes /
								     fmax(1, (double)all_bytes)) });
}

static void collect_findings(const struct report_data *report, struct assessment *a)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	struct group groups[PGO_TAG_COUNT + 1] = { 0 }; /* the last is for newer tags than ours */
	struct input_sizes sizes = measure_inputs(inventory);

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];
		struct group *group = &groups[pgo_tag_named(finding->tag)];
		uint64_t bytes = size_of_input(&sizes, finding->input);

		/* A note is a suspicion, which a trace confirms or clears. */
		if (report->accuracy && urgency_of(finding) == URGENCY_TUNING)
			continue;
		if (!group->count++ || finding->severity > group->foremost->severity ||
		    (finding->severity == group->foremost->severity &&
		     bytes > group->foremost_bytes)) {
			group->foremost = finding;
			group->foremost_bytes = bytes;
		}
		group->bytes = pgo_add_sat(group->bytes, bytes);
	}
	for (size_t i = 0; i < PGO_LENGTH(groups); i++)
		if (groups[i].count)
			add_group(a, &groups[i], sizes.total);
	pgo_names_deinit(&sizes.names);
	free(sizes.bytes);
}

/* The first of that kind on the function, or NULL. */
static const struct explanation *find_explanation(const struct accuracy *accuracy,
						  enum explanation_kind kind, uint32_t function)
{
	for (size_t i = 0; i < accuracy->explanations.count; i++)
		if (accuracy->explanations.items[i].kind == kind &&
		    accuracy->explanations.items[i].function == function)
			return &accuracy->explanations.items[i];
	return NULL;
}

static void advise_on_function(const struct accuracy *accuracy, uint32_t function, struct fix *fix,
			       struct assessment *a)
{
	const struct explanation *leak = find_explanation(accuracy, EXPLAINS_LEAK, function);

	if (leak)
		fix->problem = SAY(a, "%s. Flow leaks in %s", fix->problem, leak->problem);
	fix->cure = leak ? pgo_tag_at(PGO_TAG_NORETURN_LEAK)->cure
			 : "See that training uses it as this run does. If so, \"pgodump bisect\" "
			   "names the pass that bent its counts.";
}

static void collect_explanation(const struct accuracy *accuracy, const struct explanation *why,
				struct assessment *a)
{
	struct fix fix = { why->finding.tag, why->problem, .function = why->finding.function };
	double share;

	if (why->advice)
		fix.cure = SAY(a, "%c%s.", toupper(*why->advice), why->advice + 1);
	if (why->kind == EXPLAINS_COLD_CODE) {
		/* It explains the loss of every function in which that code lies. */
		share = fmax(accuracy->metrics[METRIC_RUN_IN_COLD_BLOCKS], accuracy->loss / 2);
	} else if (why->kind == EXPLAINS_AVERAGE) {
		share = accuracy->metrics[METRIC_PROBABILITY_ERROR];
	} else if (why == find_explanation(accuracy, EXPLAINS_FUNCTION, why->function)) {
		advise_on_function(accuracy, why->function, &fix, a);
		share = accuracy->functions[why->function].loss;
	} else {
		return;
	}
	fix.urgency = URGENCY_ACCURACY + fmin(share, 1);
	vec_push(&a->fixes, fix);
}

static void collect_layout(const struct code_map *map, struct assessment *a)
{
	uint64_t pages = map->hot.run;

	if (locality_of(&map->hot) != LOCALITY_SCATTERED)
		return;

	struct fix fix = {
		.tag = "scattered-hot-code",
		.problem = SAY(a,
			       "hot code is spread over %" PRIu64
			       " pages, though its functions would fit in %" PRIu64,
			       pages, map->hot.packed_functions),
		.cure = "Add -Wl,-z,keep-text-section-prefix, so that lld gathers hot functions.",
		.urgency = URGENCY_TUNING + 1 - (double)map->hot.packed_functions / (double)pages,
	};

	vec_push(&a->fixes, fix);
}

static bool defines(const struct pgo_inventory *inventory, const char *name)
{
	for (size_t i = 0; name && i < inventory->functions.count; i++)
		if (inventory->functions.items[i].name &&
		    strcmp(inventory->functions.items[i].name, name) == 0)
			return true;
	return false;
}

/* An inliner that saw the callee had its reasons. One that could not see it had no choice. */
static void collect_miss(const struct report_data *report, struct assessment *a)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	const struct inlining *inlining = &report->inlining;

	for (size_t i = 0; i < inlining->misses.list.count && i < EXAMINED_MISSES; i++) {
		const struct remark_miss *miss = &inlining->misses.list.items[i];
		const char *caller = remark_log_text(inlining->log, miss->remark->caller);
		const char *callee = remark_log_text(inlining->log, miss->remark->callee);

		if (miss->remark->phase != PHASE_MAIN || !caller ||
		    heat_of(&inventory->summary, miss->hotness) < HEAT_HOT ||
		    !remark_text_is(inlining->log, miss->remark->name, "NoDefinition") ||
		    !defines(inventory, callee))
			continue;

		struct fix fix = {
			.tag = "hot-call-across-files",
			.problem = SAY(a,
				       "%s calls %s %" PRIu64
				       " times, and cannot inline it from another file",
				       caller, callee, miss->hotness.value),
			.cure = "Build with -flto=thin, or define the callee in a header.",
			.function = caller,
			.urgency =
				URGENCY_TUNING + fmin(1, (double)miss->hotness.value /
								 (double)inventory->summary.total),
		};

		vec_push(&a->fixes, fix);
		return;
	}
}

static void collect_match(const struct sample_match *match, struct assessment *a)
{
	if (!sample_match_is_poor(match))
		return;

	double lost = 1 - (double)match->samples.matched / (double)match->samples.total;
	struct fix fix = {
		.tag = "stale-samples",
		.problem = SAY(a,
			       "%.1f%% of the samples are in functions that the binary lacks or "
			       "that have changed, chiefly %s",
			       100 * lost, match->stale.items[0].name),
		.cure = "Sample a build of the current source; \"pgodump callsites\" lists the "
			"functions.",
		.function = match->stale.items[0].name,
		.urgency = URGENCY_WARNING + lost,
	};

	vec_push(&a->fixes, fix);
}

void assessment_collect_fixes(const struct report_data *report, struct assessment *assessment)
{
	const struct accuracy *accuracy = report->accuracy;

	collect_findings(report, assessment);
	collect_match(report->sampling.match, assessment);
	/* The rest would only repeat that there is no profile. */
	if (!report->binary->inventory->summary.total)
		return;
	for (size_t i = 0; accuracy && i < accuracy->explanations.count; i++)
		collect_explanation(accuracy, &accuracy->explanations.items[i], assessment);
	collect_miss(report, assessment);
	if (!pgo_object_is_relocatable(report->binary->obj))
		collect_layout(&report->map, assessment);
}
