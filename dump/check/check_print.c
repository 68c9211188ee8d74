/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check_print.h"

#include "binary/build_evidence_print.h"
#include "check/check_junit.h"
#include "check/check_sarif.h"
#include "output/findings.h"
#include "support/memory.h"
#include "support/text.h"

static bool is_shown(const struct placed_finding *placed, enum check_notes notes)
{
	bool is_notable =
		placed->is_notable || pgo_finding_is(&placed->finding, PGO_TAG_GIVEN_PROFILE);

	return placed->finding.severity != PGO_SEVERITY_NOTE ||
	       notes >= (is_notable ? NOTES_NOTABLE : NOTES_ALL);
}

/* The share leads whatever else is said of the file. */
static void print_share(struct doc *doc, const struct check_report *report,
			const struct check_case *item, enum check_notes notes)
{
	char *share = weights_describe_share(&item->totals);
	bool wanted = notes == NOTES_ALL;

	for (size_t i = 0; i < item->finding_count; i++)
		wanted |= is_shown(&report->findings.items[item->first_finding + i], notes);
	if (share && wanted)
		doc_line(doc, "%s: %s", item->path, share);
	free(share);
}

/* The build's evidence is shown where a verdict rests on it. */
static void print_case(struct doc *doc, const struct check_report *report,
		       const struct check_case *item, enum check_notes notes)
{
	bool shows_evidence = notes == NOTES_ALL;

	print_share(doc, report, item, notes);
	for (size_t i = 0; i < item->finding_count; i++) {
		const struct placed_finding *placed =
			&report->findings.items[item->first_finding + i];
		bool is_note = placed->finding.severity == PGO_SEVERITY_NOTE;

		if (is_shown(placed, notes))
			finding_print(doc, placed->path, &placed->finding);
		shows_evidence |= !is_note && pgo_finding_is(&placed->finding, PGO_TAG_NO_METADATA);
	}
	for (size_t i = 0; shows_evidence && i < item->evidence.facts.count; i++)
		doc_line(doc, "evidence: %s: %s [%s]", item->path,
			 item->evidence.facts.items[i].fact, item->evidence.facts.items[i].source);
}

static void print_text(struct doc *doc, const struct check_report *report, enum check_notes notes)
{
	size_t errors = report->counts[PGO_SEVERITY_ERROR],
	       warnings = report->counts[PGO_SEVERITY_WARNING],
	       unreadable = report->inputs->unreadable.count;

	for (size_t i = 0; i < report->cases.count; i++)
		print_case(doc, report, &report->cases.items[i], notes);
	if (notes != NOTES_ALL && !errors && !warnings)
		return;
	pgo_out_printf(doc->out, "%s: %zu error%s and %zu warning%s in %zu file%s",
		       pgo_verdict_name(report->verdict), errors, plural(errors), warnings,
		       plural(warnings), report->file_count, plural(report->file_count));
	if (unreadable)
		pgo_out_printf(doc->out, "; %zu could not be read", unreadable);
	pgo_out_char(doc->out, '\n');
}

static void print_file(struct doc *doc, const struct check_case *item)
{
	struct pgo_json *json = &doc->json;
	const struct pgo_totals *totals = &item->totals;
	struct pgo_share share = pgo_profiled_share(&totals->coverage, totals->unmapped_bytes);

	if (totals->status == PGO_STATUS_NO_METADATA)
		share = (struct pgo_share){ NAN, NAN };
	pgo_json_begin_object(json, NULL);
	pgo_json_string(json, "path", item->path);
	pgo_json_string(json, "verdict", pgo_verdict_name(item->verdict));
	pgo_json_string(json, "status", pgo_status_name(totals->status));
	pgo_json_string(json, "link_verdict", pgo_verdict_name(totals->verdict));
	pgo_json_real(json, "profiled_share", share.least);
	pgo_json_real(json, "profiled_share_max", share.most);
	pgo_json_string(json, "debug_file", item->debug ? item->debug->name.shown : NULL);
	weights_print_json(doc, totals, item->weights);
	build_evidence_print_facts(doc, &item->evidence);
	build_evidence_print_files(doc, &item->evidence);
	pgo_json_end_object(json);
}

static void print_json(struct doc *doc, const struct check_report *report)
{
	struct pgo_json *json = &doc->json;

	pgo_json_string(json, "verdict", pgo_verdict_name(report->verdict));
	pgo_json_begin_array(json, "findings");
	for (size_t i = 0; i < report->findings.count; i++)
		finding_print(doc, report->findings.items[i].path,
			      &report->findings.items[i].finding);
	pgo_json_end_array(json);
	pgo_json_begin_array(json, "files");
	for (size_t i = 0; i < report->file_count; i++)
		print_file(doc, &report->cases.items[i]);
	pgo_json_end_array(json);
	pgo_json_begin_array(json, "unreadable");
	for (size_t i = 0; i < report->inputs->unreadable.count; i++) {
		pgo_json_begin_object(json, NULL);
		pgo_json_string(json, "path", report->inputs->unreadable.items[i].shown);
		pgo_json_string(json, "message", report->inputs->unreadable.items[i].message);
		pgo_json_end_object(json);
	}
	pgo_json_end_array(json);
}

void check_print(struct doc *doc, const struct check_report *report, enum check_notes notes)
{
	if (doc->format == FORMAT_JUNIT)
		check_junit_print(doc->out, report);
	else if (doc->format == FORMAT_SARIF)
		check_sarif_print(doc->out, report);
	else if (doc->format == FORMAT_JSON)
		print_json(doc, report);
	else
		print_text(doc, report, notes);
}

static void print_paragraph(struct pgo_out *out, const char *label, const char *text)
{
	enum {
		INDENT = 9,
		WIDTH = 70
	};

	for (; *text; label = "") {
		const char *end = strlen(text) > WIDTH ? memrchr(text, ' ', WIDTH) : NULL;
		int length = (int)(end ? (size_t)(end - text) : strlen(text));

		pgo_out_printf(out, "%-*s%.*s\n", INDENT, label, length, text);
		text += length + (end != NULL);
	}
}

void check_print_tag(struct doc *doc, const struct pgo_tag_info *tag, bool brief)
{
	const char *severity = pgo_severity_name(tag->severity);

	if (doc->format == FORMAT_JSON) {
		pgo_json_begin_object(&doc->json, NULL);
		pgo_json_string(&doc->json, "tag", tag->tag);
		pgo_json_string(&doc->json, "severity", severity);
		pgo_json_string(&doc->json, "cause", tag->cause);
		pgo_json_string(&doc->json, "cure", tag->cure);
		pgo_json_end_object(&doc->json);
		return;
	}
	pgo_out_printf(doc->out, "%s (%s)\n", tag->tag, severity);
	if (!brief) {
		print_paragraph(doc->out, "  Cause:", tag->cause);
		print_paragraph(doc->out, "  Cure:", tag->cure);
	}
}
