/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/fixes.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "accuracy/accuracy.h"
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

#define SAY(fixes, ...) must_have(pgo_arena_printf(&(fixes)->arena, __VA_ARGS__))

/* The findings of one tag. */
struct group {
	const struct pgo_finding *foremost;
	uint64_t count;
	double foremost_share, share; /* of the inputs that they name */
};

/* Of all the code, and of the profile's weight if the input lost any. */
struct input_shares {
	double code, lost;
};

struct input_table {
	struct pgo_names names;
	struct input_shares *shares; /* by name */
};

static struct input_shares *shares_of(const struct input_table *table, const char *name)
{
	uint32_t index = name ? pgo_names_find(&table->names, name, strlen(name)) : PGO_NO_INDEX;

	return index == PGO_NO_INDEX ? NULL : &table->shares[index];
}

static struct input_table measure_inputs(const struct pgo_inventory *inventory)
{
	const struct pgo_input *inputs = inventory->inputs.items;
	struct input_table table = { .shares = memory_array(inventory->inputs.count,
							    sizeof(*table.shares)) };
	double bytes = 1;

	for (size_t i = 0; i < inventory->inputs.count; i++)
		bytes += (double)inputs[i].code_bytes;
	for (size_t i = 0; i < inventory->inputs.count; i++)
		table.shares[intern(&table.names, inputs[i].name)].code =
			(double)inputs[i].code_bytes / bytes;
	for (size_t i = 0; i < inventory->lost.count; i++) {
		const struct pgo_lost_function *lost = &inventory->lost.items[i];
		struct input_shares *shares = shares_of(&table, lost->input);

		if (shares)
			shares->lost += fmax(0, pgo_weight_share(&inventory->totals, lost->weight));
	}
	return table;
}

static double share_concerned(const struct input_table *table, const struct pgo_finding *finding)
{
	const struct input_shares *shares = shares_of(table, finding->input);

	if (!shares)
		return 0;
	return shares->lost > 0 && pgo_finding_is(finding, PGO_TAG_STALE_PROFILE) ? shares->lost
										  : shares->code;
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

/* The usual advice is for clang's instrumented PGO. */
const char *fixes_fit_advice(const struct report_data *report, const char *advice)
{
	static const struct {
		enum pgo_profile_kind kind;
		const char *mention, *replacement;
	} replacements[] = {
		{ PGO_KIND_SAMPLE, "-fprofile-use",
		  "compile every object with -fprofile-sample-use, and a profile of this code" },
		{ PGO_KIND_SAMPLE, "context-sensitive PGO",
		  "sample a build with -fpseudo-probe-for-profiling, and record call stacks, so "
		  "that the profile is context-sensitive" },
		{ PGO_KIND_GCOV, "-fcs-profile-generate",
		  "mark the function always_inline, so that GCC counts each copy separately" },
		{ PGO_KIND_GCOV, "-fsplit-machine-functions",
		  "compile with -freorder-blocks-and-partition, which moves cold blocks out of hot "
		  "functions" },
		{ PGO_KIND_GCOV, "pgodump bisect",
		  "check that training uses the function as this run does" },
	};
	enum pgo_profile_kind kind = report_data_is_sampled(report)
					     ? PGO_KIND_SAMPLE
					     : report->binary->inventory->totals.profile_kind;

	for (size_t i = 0; i < PGO_LENGTH(replacements); i++)
		if (replacements[i].kind == kind && strstr(advice, replacements[i].mention))
			return replacements[i].replacement;
	return advice;
}

/* Advice for the case at hand goes before the tag's general cure. */
static const char *cure_of(const struct report_data *report, const struct pgo_finding *finding,
			   struct fixes *fixes)
{
	const struct pgo_tag_info *info = pgo_tag_find(finding->tag);
	const char *general = info ? info->cure : "Upgrade pgometa.";
	const char *cure = fixes_fit_advice(report, finding->advice ? finding->advice : general);

	return cure == general
		       ? cure
		       : SAY(fixes, "%c%s.", toupper((unsigned char)*cure), cure + (*cure != 0));
}

static void add_fix(const struct report_data *report, struct pgo_finding finding, double urgency,
		    struct fixes *fixes)
{
	vec_push(&fixes->list, (struct fix){ finding, cure_of(report, &finding, fixes), urgency });
}

static void add_group(const struct report_data *report, const struct group *group,
		      struct fixes *fixes)
{
	struct pgo_finding finding = *group->foremost;

	if (group->count > 1)
		finding.problem = SAY(fixes, "%s (and %" PRIu64 " more like it)", finding.problem,
				      group->count - 1);
	add_fix(report, finding, urgency_of(&finding) + fmin(1, group->share), fixes);
}

static bool is_worth_fixing(const struct report_data *report, const struct pgo_finding *finding)
{
	if (urgency_of(finding) != URGENCY_TUNING)
		return true;
	/* A note is a suspicion, which a trace confirms or clears. Sound builds have mismatches. */
	return !report->accuracy && !pgo_finding_is(finding, PGO_TAG_COUNT_MISMATCH);
}

static void add_to_group(struct group *group, const struct pgo_finding *finding, double share)
{
	const struct pgo_finding *foremost = group->foremost;
	uint64_t unlisted = pgo_finding_excess(finding);

	group->count = pgo_add_sat(group->count, unlisted ? unlisted : 1);
	group->share += share;
	if (unlisted)
		return;
	if (!foremost || finding->severity > foremost->severity ||
	    (finding->severity == foremost->severity && share > group->foremost_share)) {
		group->foremost = finding;
		group->foremost_share = share;
	}
}

static void collect_findings(const struct report_data *report, struct fixes *fixes)
{
	const struct pgo_inventory *inventory = report->binary->inventory;
	struct group groups[PGO_TAG_COUNT + 1] = { 0 }; /* the last is for newer tags than ours */
	struct input_table inputs = measure_inputs(inventory);

	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (is_worth_fixing(report, finding))
			add_to_group(&groups[pgo_tag_named(finding->tag)], finding,
				     share_concerned(&inputs, finding));
	}
	for (size_t i = 0; i < PGO_LENGTH(groups); i++)
		if (groups[i].foremost)
			add_group(report, &groups[i], fixes);
	pgo_names_deinit(&inputs.names);
	free(inputs.shares);
}

/* NULL if the function has none with that tag. */
static const struct pgo_finding *find_explanation(const struct accuracy *accuracy, enum pgo_tag tag,
						  uint32_t function)
{
	for (size_t i = 0; i < accuracy->explanations.count; i++) {
		const struct explanation *why = &accuracy->explanations.items[i];

		if (why->function == function && pgo_finding_is(&why->finding, tag))
			return &why->finding;
	}
	return NULL;
}

/* A function has one fix: for its scale if that is wrong, or else for its shape. */
static bool speaks_for_function(const struct accuracy *accuracy, const struct explanation *why)
{
	return pgo_finding_is(&why->finding, PGO_TAG_WRONG_SCALE) ||
	       (pgo_finding_is(&why->finding, PGO_TAG_WRONG_SHAPE) &&
		!find_explanation(accuracy, PGO_TAG_WRONG_SCALE, why->function));
}

static void collect_explanation(const struct report_data *report, const struct explanation *why,
				struct fixes *fixes)
{
	const struct accuracy *accuracy = report->accuracy;
	const struct pgo_finding *leak = NULL;
	struct pgo_finding finding = why->finding;
	double share;

	if (pgo_finding_is(&finding, PGO_TAG_COLD_CODE_RAN)) {
		/* It explains the loss of every function in which that code lies. */
		share = fmax(accuracy->metrics[METRIC_RUN_IN_COLD_BLOCKS], accuracy->loss / 2);
	} else if (pgo_finding_is(&finding, PGO_TAG_INLINED_AVERAGE)) {
		share = accuracy->metrics[METRIC_PROBABILITY_ERROR];
	} else if (speaks_for_function(accuracy, why)) {
		leak = find_explanation(accuracy, PGO_TAG_NORETURN_LEAK, why->function);
		share = accuracy->functions[why->function].loss;
	} else {
		return;
	}
	if (leak)
		finding.problem = SAY(fixes, "%s. In the profile, flow leaks in %s",
				      finding.problem, leak->problem);
	vec_push(&fixes->list,
		 (struct fix){ finding, cure_of(report, leak ? leak : &finding, fixes),
			       URGENCY_ACCURACY + fmin(share, 1) });
}

static void collect_layout(const struct report_data *report, struct fixes *fixes)
{
	const struct hot_pages *hot = &report->map.hot;
	enum locality locality = locality_of(hot);
	bool diluted = locality == LOCALITY_DILUTED;
	uint64_t least = diluted ? hot->packed_blocks : hot->packed_functions;

	if ((!diluted && locality != LOCALITY_SCATTERED) || !locality_matters(hot))
		return;

	struct pgo_finding finding = pgo_finding_of(
		PGO_TAG_SCATTERED_HOT_CODE, SAY(fixes,
						"hot code is spread over %" PRIu64
						" pages, though its %s would fit in %" PRIu64,
						hot->run, diluted ? "blocks" : "functions", least));

	if (diluted)
		finding.advice = "compile with -fsplit-machine-functions, which moves cold blocks "
				 "out of hot functions";
	add_fix(report, finding, URGENCY_TUNING + 1 - (double)least / (double)hot->run, fixes);
}

/* Whether the binary defines the function, and no trace shows that it is hardly called. */
static bool is_hot_callee(const struct report_data *report, const char *name)
{
	const struct pgo_inventory *inventory = report->binary->inventory;

	for (size_t i = 0; name && i < inventory->functions.count; i++) {
		const struct pgo_function *function = &inventory->functions.items[i];

		if (!function->name || strcmp(function->name, name) != 0)
			continue;

		const struct pgo_count *observed =
			observed_heat_blocks(report->heat.traced, function);

		return !observed || heat_of(&report->heat.summary, observed[0]) >= HEAT_WARM;
	}
	return false;
}

/* An inliner that saw the callee had its reasons. One that could not see it had no choice. */
static void collect_miss(const struct report_data *report, struct fixes *fixes)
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
		    !is_hot_callee(report, callee))
			continue;

		struct pgo_finding finding = pgo_finding_of(
			PGO_TAG_HOT_CALL_ACROSS_FILES,
			SAY(fixes,
			    "%s calls %s %" PRIu64
			    " times in the profile, and cannot inline it from another file",
			    caller, callee, miss->hotness.value));

		finding.function = caller;
		add_fix(report, finding,
			URGENCY_TUNING + fmin(1, (double)miss->hotness.value /
							 (double)inventory->summary.total),
			fixes);
		return;
	}
}

static void collect_match(const struct report_data *report, struct fixes *fixes)
{
	const struct sample_match *match = report->sampling.match;

	if (!sample_match_is_poor(match))
		return;

	double lost = 1 - (double)match->samples.matched / (double)match->samples.total;
	struct pgo_finding finding = pgo_finding_of(
		PGO_TAG_STALE_SAMPLES, SAY(fixes,
					   "%.1f%% of the samples are in functions that the binary "
					   "lacks or that have changed, chiefly %s",
					   100 * lost, match->stale.items[0].name));

	finding.function = match->stale.items[0].name;
	add_fix(report, finding, URGENCY_WARNING + lost, fixes);
}

static void collect_all(const struct report_data *report, struct fixes *fixes)
{
	const struct accuracy *accuracy = report->accuracy;

	collect_findings(report, fixes);
	collect_match(report, fixes);
	/* The rest would only repeat that there is no profile. */
	if (!report->binary->inventory->summary.total)
		return;
	for (size_t i = 0; accuracy && i < accuracy->explanations.count; i++)
		collect_explanation(report, &accuracy->explanations.items[i], fixes);
	collect_miss(report, fixes);
	if (!pgo_object_is_relocatable(report->binary->obj))
		collect_layout(report, fixes);
}

static int most_urgent_first(const void *left, const void *right)
{
	const struct fix *a = left, *b = right;

	if (a->urgency != b->urgency)
		return PGO_COMPARE(b->urgency, a->urgency);
	return strcmp(a->finding.problem, b->finding.problem);
}

struct fixes fixes_find(const struct report_data *report)
{
	struct fixes fixes = { 0 };

	collect_all(report, &fixes);
	pgo_vec_sort(&fixes.list, most_urgent_first);
	fixes.list.count = PGO_MIN(fixes.list.count, (size_t)MAX_FIXES);
	return fixes;
}

void fixes_deinit(struct fixes *fixes)
{
	pgo_vec_deinit(&fixes->list);
	pgo_arena_deinit(&fixes->arena);
}
