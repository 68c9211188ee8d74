/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/overview.h"

#include "binary/build_evidence_print.h"
#include "elf/bolt.h"
#include "output/cutoffs.h"
#include "output/findings.h"
#include "output/table.h"
#include "output/weights.h"
#include "rules/findings.h"
#include "rules/profile_fit.h"
#include "support/memory.h"
#include "support/text.h"

static const char *map_problem(const struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (pgo_finding_is(&inventory->findings.items[i], PGO_TAG_NO_BLOCK_MAP))
			return inventory->findings.items[i].problem;
	return NULL;
}

static void print_lack_of_counts(struct doc *doc, struct binary *binary, const char *lack)
{
	const struct build_evidence *evidence = binary_evidence(binary);
	const char *advice = build_evidence_advice(evidence);

	if (evidence->intent == INTENT_ABSENT)
		doc_line(doc, "%s, and no PGO: %s; %s.", lack, build_evidence_problem(evidence),
			 advice);
	else if (evidence->intent == INTENT_UNKNOWN && pgo_object_is_stripped(binary->obj) &&
		 !binary->debug_file)
		doc_line(doc, "%s: if it was stripped, dump the debug file; otherwise %s.", lack,
			 advice);
	else
		doc_line(doc, "%s: %s.", lack, advice);
}

void overview_print_missing(struct doc *doc, struct binary *binary)
{
	const struct pgo_inventory *inventory = binary->inventory;
	bool mapped = pgo_coverage_sum(inventory->totals.coverage.functions);
	const char *problem = map_problem(inventory);

	if (inventory->damaged || !doc_is_for_people(doc))
		return;
	if (!mapped && problem)
		doc_line(doc, "No block map: %s", problem);
	else if (!mapped && pgo_section_named(binary->obj, ".gnu.lto_.opts"))
		doc_line(doc, "No block map: link-time optimisation will generate the code.");
	else if (!mapped)
		print_lack_of_counts(doc, binary, "No block map");
	else if (inventory->totals.status == PGO_STATUS_NO_METADATA)
		print_lack_of_counts(doc, binary, "No counts in the block map");
	else if (!binary->obj->maps.count)
		doc_line(doc, "The block map was stripped: for %s, dump the debug file.",
			 inventory->source == PGO_SOURCE_NOTE ? "functions and inputs" : "blocks");
	else
		return;
	doc_blank_line(doc);
	doc->started = false;
}

/* Without weights, the size of the code is the only measure. */
static char *describe_extent(const struct pgo_totals *totals)
{
	struct pgo_share share = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);
	const char *stale = totals->status == PGO_STATUS_STALE ? "STALE: " : "";
	char *weighed = weights_describe_share(totals);
	text_buffer text = { 0 };

	if (weighed)
		text_append(&text, "%s%s", stale, weighed);
	else if (isnan(share.least))
		text_append(&text, "%sapplied", stale);
	else
		text_append(&text, "%sapplied to %s%s of the code", stale,
			    share.most > share.least ? "at least " : "", SHOW_SHARE(share.least));
	free(weighed);
	return text.items;
}

static char *describe_profile(const struct pgo_totals *totals)
{
	switch (totals->status) {
	case PGO_STATUS_NO_METADATA:
		return memory_printf(totals->profile_kind == PGO_KIND_NONE
					     ? "none was given to the compiler"
					     : "unknown: the file has no counts");
	case PGO_STATUS_UNPROFILED:
		return memory_printf("NOT applied: %s", totals->profile_kind == PGO_KIND_UNKNOWN
								? "every entry count is 0"
								: "no function has counts from it");
	case PGO_STATUS_UNTRAINED:
		return memory_printf("given, but it has no record of this code");
	case PGO_STATUS_INSTRUMENTED:
		return memory_printf("INSTRUMENTED: this build writes a profile or coverage data");
	case PGO_STATUS_COLD:
		return memory_printf("applied, but none of this code ran in training");
	default:
		return describe_extent(totals);
	}
}

static char *describe_link(const struct binary *binary)
{
	const struct pgo_totals *totals = &binary->inventory->totals;

	if (binary->inventory->source == PGO_SOURCE_MAP)
		return memory_printf("none; link through pgometa to judge each input");
	return memory_printf(
		"%s: %s input%s, %s error%s, %s warning%s", pgo_verdict_name(totals->verdict),
		SHOW_NUMBER(totals->inputs), plural(totals->inputs), SHOW_NUMBER(totals->errors),
		plural(totals->errors), SHOW_NUMBER(totals->warnings), plural(totals->warnings));
}

/* "5: 3 ran, 2 cold" or "500 bytes: 60% ran, 40% cold"; the sum alone unless `counted`. */
static char *describe_parts(const uint64_t parts[PGO_PROFILE_COUNT], bool counted, bool of_bytes)
{
	static const struct {
		enum pgo_profile profile;
		const char *words;
	} kinds[] = { { PGO_PROFILE_RAN, "ran" },
		      { PGO_PROFILE_COLD, "cold" },
		      { PGO_PROFILE_NONE, "without a profile" },
		      { PGO_PROFILE_UNKNOWN, "cold or without a profile" } };
	const char *separator = ":";
	text_buffer text = { 0 };

	text_append(&text, "%s%s", SHOW_NUMBER(pgo_coverage_sum(parts)), of_bytes ? " bytes" : "");
	for (size_t i = 0; counted && i < PGO_LENGTH(kinds); i++) {
		uint64_t part = parts[kinds[i].profile];

		if (!part)
			continue;

		double share = (double)part / (double)pgo_coverage_sum(parts);

		text_append(&text, "%s %s %s", separator,
			    SHOW_CELL(of_bytes ? cell_share(share) : cell_number(part)),
			    kinds[i].words);
		separator = ",";
	}
	return text.items;
}

/* Takes over `text`. NULL prints nothing. */
static void print_statement(struct doc *doc, const char *label, char *text)
{
	if (text)
		doc_field(doc, NULL, label, cell_text(text));
	free(text);
}

static void print_prose(struct doc *doc, const struct binary *binary, const struct weights *weights)
{
	const struct pgo_finding *fit = pgo_profile_fit_finding(binary->inventory);
	const struct pgo_totals *totals = &binary->inventory->totals;
	const struct pgo_summary *summary = &binary->inventory->summary;
	bool counted = totals->status != PGO_STATUS_NO_METADATA;
	uint64_t bytes[PGO_PROFILE_COUNT];

	memcpy(bytes, totals->coverage.bytes, sizeof(bytes));
	bytes[PGO_PROFILE_NONE] = pgo_add_sat(bytes[PGO_PROFILE_NONE], totals->unmapped_bytes);
	doc_heading(doc, "Summary:");
	print_statement(doc, "Profile", describe_profile(totals));
	print_statement(doc, "Kind of profile", weights_describe_profiles(totals, weights));
	if (fit)
		doc_field(doc, NULL, "Given profile", cell_text(fit->problem));
	if (!pgo_object_is_relocatable(binary->obj))
		print_statement(doc, "Link-time check", describe_link(binary));
	if (!pgo_coverage_sum(totals->coverage.functions) &&
	    totals->profile_kind != PGO_KIND_UNKNOWN)
		return;
	print_statement(doc, "Functions",
			describe_parts(totals->coverage.functions, counted, false));
	print_statement(doc, "Code", describe_parts(bytes, counted, true));
	if (summary->total)
		print_statement(doc, "Block executions",
				memory_printf("%s in %s blocks; hot from %s, cold up to %s",
					      SHOW_NUMBER(summary->total),
					      SHOW_NUMBER(totals->blocks),
					      SHOW_NUMBER(summary->hot_threshold.value),
					      SHOW_NUMBER(summary->cold_threshold.value)));
}

static const struct column summary_columns[] = {
	{ "source" },
	{ "status" },
	{ "link_verdict" },
	{ "build_id" },
	{ "inputs" },
	{ "lacking_inputs" },
	{ "errors" },
	{ "warnings" },
	{ "functions" },
	{ "functions_ran" },
	{ "functions_cold" },
	{ "functions_unprofiled" },
	{ "functions_unknown" },
	{ "blocks" },
	{ "code_bytes" },
	{ "profiled_share" },
	{ "profiled_share_max" },
	{ "total_count" },
	{ "max_count" },
	{ "hot_threshold" },
	{ "cold_threshold" },
	{ "profile_kind" },
	{ "matched_share" },
	{ "unverified_share" },
};

/* A row in CSV, and the members of the open object in JSON. */
static void print_data(struct doc *doc, const struct binary *binary)
{
	static const char *const sources[] = { [PGO_SOURCE_MAP] = "map",
					       [PGO_SOURCE_STORED] = "pgometa",
					       [PGO_SOURCE_NOTE] = "note" };
	const struct pgo_inventory *inventory = binary->inventory;
	const struct pgo_totals *totals = &inventory->totals;
	const struct pgo_summary *summary = &inventory->summary;
	const uint64_t *functions = totals->coverage.functions;
	struct pgo_share share = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);
	bool linked = inventory->source != PGO_SOURCE_MAP, counted = summary->total != 0;
	bool judged = totals->status != PGO_STATUS_NO_METADATA;
	const struct cell cells[PGO_LENGTH(summary_columns)] = {
		cell_text(sources[inventory->source]),
		cell_text(pgo_status_name(totals->status)),
		cell_text(pgo_verdict_name(totals->verdict)),
		cell_text(*binary->obj->build_id ? binary->obj->build_id : NULL),
		cell_count((struct pgo_count){ totals->inputs, linked }),
		cell_count((struct pgo_count){ totals->lacking_inputs, linked }),
		cell_count((struct pgo_count){ totals->errors, linked }),
		cell_count((struct pgo_count){ totals->warnings, linked }),
		cell_number(pgo_coverage_sum(functions)),
		cell_number(functions[PGO_PROFILE_RAN]),
		cell_number(functions[PGO_PROFILE_COLD]),
		cell_number(functions[PGO_PROFILE_NONE]),
		cell_number(functions[PGO_PROFILE_UNKNOWN]),
		cell_number(totals->blocks),
		cell_number(pgo_add_sat(pgo_coverage_sum(totals->coverage.bytes),
					totals->unmapped_bytes)),
		cell_share(judged ? share.least : NAN),
		cell_share(judged ? share.most : NAN),
		cell_count((struct pgo_count){ summary->total, counted }),
		cell_count((struct pgo_count){ summary->max_count, counted }),
		cell_count(summary->hot_threshold),
		cell_count(summary->cold_threshold),
		weights_kind(totals),
		cell_share(pgo_matched_share(totals)),
		cell_share(weights_unverified_share(totals)),
	};
	struct table table;

	if (doc->format == FORMAT_CSV) {
		TABLE_BEGIN(&table, doc, NULL, summary_columns);
		table_row(&table, cells, PGO_LENGTH(cells));
		table_end(&table);
	}
	for (size_t i = 0; i < PGO_LENGTH(cells); i++)
		doc_field(doc, summary_columns[i].key, NULL, cells[i]);
}

/* Where counts tell what became of the profile, the evidence needs only one line. */
static bool has_brief_evidence(const struct binary *binary)
{
	return binary->inventory->totals.status != PGO_STATUS_NO_METADATA &&
	       !pgo_bolt_section(binary->file);
}

static void print_brief_evidence(struct doc *doc, struct binary *binary)
{
	const struct build_evidence *evidence = binary_evidence(binary);
	char *summary = build_evidence_summary(evidence);

	print_statement(doc, "Build evidence",
			memory_printf("%s%s", summary, evidence->facts.count ? " (see -x)" : ""));
	free(summary);
}

void overview_print_summary(struct doc *doc, struct binary *binary, bool detailed)
{
	const struct pgo_inventory *inventory = binary->inventory;
	const struct pgo_totals *totals = &inventory->totals;
	struct weights weights = { 0 };

	weights_add(&weights, inventory);
	if (pgo_coverage_sum(totals->coverage.functions) ||
	    totals->profile_kind != PGO_KIND_UNKNOWN || pgo_profile_fit_finding(inventory) ||
	    inventory->source != PGO_SOURCE_MAP || totals->status == PGO_STATUS_INSTRUMENTED)
		print_prose(doc, binary, &weights);
	if (!detailed && doc_is_for_people(doc) && has_brief_evidence(binary))
		print_brief_evidence(doc, binary);
	doc_begin_object(doc, "summary");
	print_data(doc, binary);
	if (doc->format == FORMAT_JSON)
		build_evidence_print_facts(doc, binary_evidence(binary));
	weights_print_profiles(doc, &weights);
	weights_deinit(&weights);
	if (doc->format == FORMAT_JSON || (detailed && doc_is_for_people(doc)))
		cutoffs_print(doc, &inventory->summary,
			      inventory->summary.total ? PGO_CUTOFF_COUNT : 0, CUTOFFS_OF_BLOCKS);
	doc_end_object(doc);
}

void overview_print_evidence(struct doc *doc, struct binary *binary, bool always)
{
	if (!doc_is_for_people(doc) || (has_brief_evidence(binary) && !always))
		return;

	const struct build_evidence *evidence = binary_evidence(binary);

	doc_heading(doc, "Build evidence:");
	build_evidence_print_facts(doc, evidence);
	if (!evidence->facts.count)
		doc_line(doc, "  none: the file names no compiler and records no options");
}

void overview_print_source_files(struct doc *doc, struct binary *binary)
{
	if (binary_evidence(binary)->files.count)
		doc_heading(doc, "Source files, and the options that they record:");
	build_evidence_print_files(doc, binary->evidence);
}

void overview_print_lost(struct doc *doc, const struct binary *binary, size_t limit)
{
	struct weights weights = { 0 };

	weights_add(&weights, binary->inventory);
	weights_print_lost(doc, &binary->inventory->totals, &weights, limit);
	weights_deinit(&weights);
}

/* Damage goes to standard error, and the summary has the given profile's finding. */
static bool is_shown_elsewhere(const struct pgo_finding *finding)
{
	return pgo_finding_is_damage(finding) ||
	       pgo_finding_is(finding, PGO_TAG_OUTDATED_METADATA) ||
	       pgo_finding_is(finding, PGO_TAG_GIVEN_PROFILE) ||
	       pgo_finding_is(finding, PGO_TAG_WRONG_PROFILE);
}

/* The tables of lacking inputs and lost functions stand for the findings on them. */
static bool is_worth_a_line(const struct pgo_inventory *inventory,
			    const struct pgo_finding *finding)
{
	if (pgo_finding_is(finding, PGO_TAG_UNTRAINED))
		return inventory->totals.status == PGO_STATUS_UNTRAINED;
	/* These notes say that the profile may be of less use than the summary suggests. */
	if (pgo_finding_is(finding, PGO_TAG_WEAK_TRAINING) ||
	    pgo_finding_is(finding, PGO_TAG_NEVER_RAN) ||
	    pgo_finding_is(finding, PGO_TAG_CANNOT_JUDGE) ||
	    (pgo_finding_is(finding, PGO_TAG_COUNT_MISMATCH) && finding->advice))
		return true;
	return finding->severity != PGO_SEVERITY_NOTE &&
	       !pgo_finding_is(finding, PGO_TAG_UNPROFILED_INPUT) &&
	       !(finding->input && pgo_finding_is(finding, PGO_TAG_STALE_PROFILE));
}

void overview_print_findings(struct doc *doc, const struct binary *binary, size_t limit)
{
	const struct pgo_inventory *inventory = binary->inventory;
	size_t seen = 0;

	doc_begin_array(doc, "findings");
	for (size_t i = 0; i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (doc->format == FORMAT_JSON) {
			finding_print(doc, binary->path, finding);
		} else if (doc->format == FORMAT_TEXT && !is_shown_elsewhere(finding) &&
			   (limit == SIZE_MAX || is_worth_a_line(inventory, finding)) &&
			   seen++ < limit) {
			if (seen == 1)
				doc_heading(doc, "Findings:");
			pgo_out_spaces(doc->out, 2);
			finding_print(doc, NULL, finding);
		}
	}
	doc_end_array(doc);
	if (seen > limit)
		doc_line(doc, "  and %s more; -x lists them all", SHOW_NUMBER(seen - limit));
}
