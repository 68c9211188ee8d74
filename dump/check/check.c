/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check.h"

#include <inttypes.h>

#include "base/map.h"
#include "check/debug_pairs.h"
#include "rules/lost_functions.h"
#include "support/memory.h"
#include "support/text.h"

#define add(inventory, tag, ...) must(pgo_finding_add(inventory, tag, NULL, NULL, __VA_ARGS__))
#define advise(inventory, ...) must(pgo_finding_advise(inventory, __VA_ARGS__))

static void copy_findings(struct check_report *report, const struct checked_file *file)
{
	for (size_t i = 0; i < file->finding_count; i++)
		vec_push(&report->scratch.findings,
			 report->inputs->findings.items[file->first_finding + i]);
}

/* Damage in the shipped file is not to be hidden by a sound debug file. */
static bool is_intact(const struct check_inputs *inputs, const struct checked_file *file)
{
	for (size_t i = 0; i < file->finding_count; i++) {
		const struct pgo_finding *finding =
			&inputs->findings.items[file->first_finding + i];

		if (pgo_finding_is_damage(finding) ||
		    (pgo_finding_is(finding, PGO_TAG_OUTDATED_METADATA) &&
		     finding->severity != PGO_SEVERITY_NOTE))
			return false;
	}
	return true;
}

/* Beside the same map, a debug file has the functions' names. */
static bool tells_more(const struct checked_file *debug, const struct checked_file *file)
{
	return debug->metadata > file->metadata ||
	       (debug->metadata == file->metadata && file->metadata != METADATA_STORED &&
		file->debug_link && !file->instrumentation);
}

/* BOLT's work leaves the link's verdict standing, and has a note of its own. */
static bool was_rewritten(const struct check_case *item)
{
	return item->debug && !item->file->record->bolt_section && item->debug->code_hash.known &&
	       item->file->code_hash.known &&
	       item->debug->code_hash.value != item->file->code_hash.value;
}

static struct check_case open_case(struct check_inputs *inputs, const struct checked_file *file,
				   const struct checked_file *debug)
{
	struct check_case item = { file->name.shown, file, .disk_path = file->disk_path,
				   .totals = file->totals, .weights = file->weights };
	static const struct weights no_weights;

	build_evidence_init(&item.evidence, file->record, debug ? debug->record : NULL,
			    &inputs->recorded_strings);
	if (file->has_bitcode && item.evidence.intent == INTENT_ABSENT)
		item.evidence.intent = INTENT_UNKNOWN;
	if (debug && is_intact(inputs, file) &&
	    (tells_more(debug, file) || !is_intact(inputs, debug))) {
		item.debug = debug;
		/* Otherwise the file's own totals are as good, and may have the link's verdict. */
		if (debug->metadata == METADATA_STORED || file->metadata == METADATA_NONE ||
		    (debug->totals.weighed && !file->totals.weighed)) {
			item.totals = debug->totals;
			item.weights = debug->weights;
		}
	}
	if (was_rewritten(&item)) {
		item.totals = (struct pgo_totals){ 0 };
		item.weights = &no_weights;
	}
	if (file->is_archive)
		pgo_vec_sort(&file->weights->lost, pgo_lost_function_compare);
	if (file->instrumentation)
		item.totals.status = PGO_STATUS_INSTRUMENTED;
	return item;
}

static void explain_missing_counts(struct pgo_inventory *inventory, const struct check_case *item)
{
	const struct checked_file *file = item->file;
	const char *advice = build_evidence_advice(&item->evidence);

	if (file->has_bitcode) {
		add(inventory, PGO_TAG_NO_METADATA, "it holds LLVM bitcode, which is not read");
		advise(inventory, "check the linked program instead");
		return;
	}
	add(inventory, PGO_TAG_NO_METADATA, "%s", build_evidence_problem(&item->evidence));
	if (file->debug_link && !item->debug && item->evidence.intent == INTENT_UNKNOWN)
		advise(inventory, "give its debug file with --debug-package or --debug-dir, or %s",
		       advice);
	else
		advise(inventory, "%s", advice);
}

/* Says what the totals show, if no finding does: a note has none, and a link may ignore some. */
static void explain_status(struct pgo_inventory *inventory, const struct check_case *item)
{
	const struct checked_file *file = item->file;
	enum pgo_status status = item->totals.status;

	if (status == PGO_STATUS_INSTRUMENTED &&
	    !pgo_inventory_has(inventory, PGO_TAG_INSTRUMENTED_CODE))
		add(inventory, PGO_TAG_INSTRUMENTED_CODE, "%s",
		    file->instrumentation ? file->instrumentation : "its link recorded that it is");
	if (status == PGO_STATUS_UNPROFILED &&
	    !pgo_inventory_has(inventory, PGO_TAG_PROFILE_NOT_APPLIED))
		add(inventory, PGO_TAG_PROFILE_NOT_APPLIED,
		    "its link recorded that every entry count is 0");
	if (status == PGO_STATUS_COLD && (file->is_linked || file->is_archive))
		add(inventory, PGO_TAG_NEVER_RAN, "none of its code ran in training");
	if (status == PGO_STATUS_NO_METADATA && !pgo_inventory_has(inventory, PGO_TAG_NO_METADATA))
		explain_missing_counts(inventory, item);
}

/* A link that found the file without a profile is not reported a second time. */
static void count_unlisted(struct pgo_inventory *inventory, const struct pgo_totals *totals)
{
	uint64_t listed = totals->status == PGO_STATUS_UNPROFILED;

	if (pgo_add_sat(totals->errors, totals->warnings) <= listed)
		return;
	add(inventory, PGO_TAG_UNLISTED_FINDINGS,
	    "its link found %" PRIu64 " error%s and %" PRIu64 " warning%s", totals->errors,
	    plural(totals->errors), totals->warnings, plural(totals->warnings));
	advise(inventory, "give --debug-package or --debug-dir to see them");
	if (totals->errors)
		pgo_newest_finding(inventory)->severity = PGO_SEVERITY_ERROR;
}

static void gather_findings(struct check_report *report, const struct check_case *item)
{
	const struct checked_file *findings_from = item->debug ? item->debug : item->file;
	struct pgo_inventory *inventory = &report->scratch;

	inventory->totals = item->totals;
	if (was_rewritten(item))
		add(inventory, PGO_TAG_OUTDATED_METADATA,
		    "the code has changed since the link, so the note and %s no longer describe it",
		    findings_from->name.shown);
	else
		copy_findings(report, findings_from);
	/* So that a policy's glob can name the archive, the member or both. */
	for (size_t i = 0; findings_from->is_archive && i < inventory->findings.count; i++)
		inventory->findings.items[i].input = must_have(pgo_arena_printf(
			&inventory->arena, "%s(%s)", basename(item->file->name.path),
			inventory->findings.items[i].input));
	if (findings_from->metadata != METADATA_STORED)
		count_unlisted(inventory, &item->totals);
	explain_status(inventory, item);
}

/* A helper without a profile is common; a whole package without one is a failed PGO step. */
static void weigh_missing_profiles(struct pgo_inventory *inventory, const struct check_case *item,
				   bool package_has_profile)
{
	const struct pgo_tag_info *partial = pgo_tag_at(PGO_TAG_UNPROFILED_INPUT);

	for (size_t i = 0; i < inventory->findings.count; i++) {
		struct pgo_finding *finding = &inventory->findings.items[i];

		if (!pgo_finding_is(finding, PGO_TAG_PROFILE_NOT_APPLIED))
			continue;
		if (item->file->is_archive && status_has_profile(item->totals.status))
			finding->tag = partial->tag;
		else if (!package_has_profile)
			finding->severity = PGO_SEVERITY_ERROR;
	}
}

/* "app.deb(usr/lib/libz.a)" and the input "libz.a(inflate.o)" become one name. */
static const char *member_path(struct pgo_arena *arena, const struct file_name *archive,
			       const char *input)
{
	size_t length = strlen(archive->shown), end = length;

	while (end && archive->shown[end - 1] == ')' && strcmp(archive->shown, archive->path) != 0)
		end--;
	return must_have(pgo_arena_printf(arena, "%.*s%s%s", (int)end, archive->shown,
					  input + strlen(basename(archive->path)),
					  archive->shown + end));
}

/* Counts cannot show that a profile is missing, but the options that the file records can. */
static enum pgo_verdict weigh_finding(const struct pgo_policy *policy,
				      const struct check_case *item,
				      const struct pgo_finding *finding)
{
	enum pgo_verdict verdict = pgo_policy_weigh(policy->fail_on, finding);

	if (verdict == PGO_VERDICT_UNKNOWN && item->evidence.intent == INTENT_ABSENT &&
	    pgo_finding_is(finding, PGO_TAG_NO_METADATA))
		return PGO_VERDICT_FAIL;
	return verdict;
}

static bool is_notable(const struct check_case *item, const struct pgo_finding *finding)
{
	if (pgo_finding_is(finding, PGO_TAG_OUTDATED_METADATA))
		return item->file && item->file->record->bolt_section;
	return pgo_finding_is(finding, PGO_TAG_NO_ELF_FILE);
}

/* Moves the scratch findings into the report. */
static void close_case(struct check_report *report, const struct pgo_policy *policy,
		       struct check_case *item)
{
	item->verdict = PGO_VERDICT_PASS;
	item->first_finding = report->findings.count;
	item->finding_count = report->scratch.findings.count;
	for (size_t i = 0; i < item->finding_count; i++) {
		struct placed_finding placed = { item->path, report->scratch.findings.items[i] };

		if (item->file && item->file->is_archive && placed.finding.input) {
			placed.path = member_path(&report->scratch.arena, &item->file->name,
						  placed.finding.input);
			placed.finding.input = NULL;
		}
		placed.verdict = weigh_finding(policy, item, &placed.finding);
		placed.is_notable = is_notable(item, &placed.finding);
		item->verdict = pgo_verdict_join(item->verdict, placed.verdict);
		report->has_unknown |= placed.verdict == PGO_VERDICT_UNKNOWN;
		report->counts[placed.finding.severity]++;
		vec_push(&report->findings, placed);
	}
	report->verdict = pgo_verdict_join(report->verdict, item->verdict);
	report->scratch.findings.count = 0;
}

/* A debug file is judged in its own right only if it has something to say and no file to say it
 * for. */
static bool is_judged(const struct checked_file *file, bool is_paired)
{
	if (file->debug_only || is_paired)
		return false;
	return file->has_code || file->metadata || file->finding_count || !file->package;
}

static void open_cases(struct check_report *report)
{
	struct check_inputs *inputs = report->inputs;
	const struct checked_file *files = inputs->files.items;
	size_t count = inputs->files.count;
	uint32_t *pairs = debug_pairs_find(inputs);
	bool *paired = memory_array(count, sizeof(*paired));

	for (size_t i = 0; i < count; i++)
		if (pairs[i] != PGO_NO_INDEX)
			paired[pairs[i]] = true;
	for (size_t i = 0; i < count; i++)
		if (is_judged(&files[i], paired[i]))
			vec_push(&report->cases,
				 open_case(inputs, &files[i],
					   pairs[i] == PGO_NO_INDEX ? NULL : &files[pairs[i]]));
	report->file_count = report->cases.count;
	free(paired);
	free(pairs);
}

static void judge_files(struct check_report *report, struct pgo_policy *policy)
{
	struct pgo_map profiled = { 0 }; /* the packages in which some file has a profile */

	for (size_t i = 0; i < report->cases.count; i++)
		if (status_has_profile(report->cases.items[i].totals.status))
			must_have(pgo_map_insert(&profiled, report->cases.items[i].file->package, 0,
						 0));
	for (size_t i = 0; i < report->cases.count; i++) {
		struct check_case *item = &report->cases.items[i];
		const struct checked_file *file = item->file;
		struct pgo_judged judged = { file->name.path, file->name.shown, file->is_linked,
					     item->debug ? item->debug->ran : file->ran };

		gather_findings(report, item);
		weigh_missing_profiles(&report->scratch, item,
				       pgo_map_find(&profiled, file->package, 0));
		must(pgo_policy_apply(policy, &judged, &report->scratch));
		close_case(report, policy, item);
	}
	pgo_map_deinit(&profiled);
}

/* A file that could not be read may be the one that a rule is for. */
static void judge_policy(struct check_report *report, struct pgo_policy *policy)
{
	for (size_t i = 0; !report->inputs->unreadable.count && i < policy->rules.count; i++) {
		const struct pgo_rule *rule = &policy->rules.items[i];
		struct check_case item = { rule->file ? rule->file : "command line",
					   .disk_path = rule->file, .line = rule->line };

		must(pgo_policy_audit(policy, rule, &report->scratch));
		close_case(report, policy, &item);
		if (item.finding_count)
			vec_push(&report->cases, item);
	}
}

/* A requirement that matches no file has its own finding, so this one decides nothing. */
static void note_if_empty(struct check_report *report, const struct pgo_policy *policy)
{
	struct check_case item = { "command line" };

	for (size_t i = 0; i < report->inputs->files.count; i++)
		if (!report->inputs->files.items[i].debug_only)
			return;
	if (report->inputs->unreadable.count)
		return;
	add(&report->scratch, PGO_TAG_NO_ELF_FILE, "no ELF file was found, so nothing was checked");
	if (policy->severities[PGO_TAG_NO_ELF_FILE].given)
		pgo_newest_finding(&report->scratch)->severity =
			policy->severities[PGO_TAG_NO_ELF_FILE].value;
	close_case(report, policy, &item);
	vec_push(&report->cases, item);
}

struct check_report check_apply_policy(struct check_inputs *inputs, struct pgo_policy *policy)
{
	struct check_report report = { inputs, inputs->unreadable.count ? PGO_VERDICT_UNKNOWN
									: PGO_VERDICT_PASS };

	open_cases(&report);
	judge_files(&report, policy);
	judge_policy(&report, policy);
	note_if_empty(&report, policy);
	return report;
}

void check_report_deinit(struct check_report *report)
{
	for (size_t i = 0; i < report->cases.count; i++)
		build_evidence_deinit(&report->cases.items[i].evidence);
	pgo_vec_deinit(&report->cases);
	pgo_vec_deinit(&report->findings);
	pgo_inventory_deinit(&report->scratch);
}
