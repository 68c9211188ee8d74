/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_views.h"

#include "cli/console.h"
#include "cli/dump_code.h"
#include "codec/probes.h"
#include "rules/findings.h"
#include "views/blocks.h"
#include "views/dot.h"
#include "views/functions.h"
#include "views/inputs.h"
#include "views/llvm.h"
#include "views/overview.h"
#include "views/probes.h"
#include "views/sections.h"

/* What keeps the overview on one screen. */
enum {
	OVERVIEW_INPUTS = 5,
	OVERVIEW_FINDINGS = 3
};

void dump_error(const char *path, const char *member, const char *message)
{
	if (member)
		console_error("%s(%s): %s", path, member, message);
	else
		console_error("%s: %s", path, message);
}

void dump_warning(const struct subject *subject, const char *message)
{
	if (subject->member)
		console_warning("%s(%s): %s", subject->path, subject->member, message);
	else
		console_warning("%s: %s", subject->path, message);
}

static bool needs_whole_inventory(const struct dump_settings *settings)
{
	return settings->overview || settings->summary || settings->call_graph;
}

static bool needs_inventory(const struct dump_settings *settings)
{
	return needs_whole_inventory(settings) || settings->functions || settings->blocks ||
	       settings->inputs || settings->code;
}

static bool needs_names(const struct dump_settings *settings)
{
	return settings->overview || settings->call_graph || settings->functions ||
	       settings->blocks || settings->code || settings->selection.pattern_count;
}

static bool load(const struct dump_settings *settings, struct subject *subject)
{
	unsigned flags = needs_whole_inventory(settings) ? 0 : SUBJECT_SELECTION_ONLY;
	struct pgo_error err;

	if (settings->overview || settings->all)
		flags |= SUBJECT_CHECK;
	if (!needs_names(settings))
		flags |= SUBJECT_NO_NAMES;
	if (subject_load(subject, flags, &err))
		return true;
	dump_error(subject->path, subject->member, err.message);
	return false;
}

static void print_overview(struct doc *doc, const struct dump_settings *settings,
			   const struct subject *subject)
{
	/* CSV is for one table, and JSON has no screen to fit. */
	if (doc->format != FORMAT_CSV) {
		print_summary(doc, subject, false);
		print_lacking_inputs(doc, subject,
				     doc_is_for_people(doc) ? OVERVIEW_INPUTS : SIZE_MAX);
		print_findings(doc, subject, OVERVIEW_FINDINGS);
	}
	print_hottest_functions(doc, subject,
				PGO_MIN(rows_to_show(settings->top), subject->selected.count));
}

static void print_inventory(struct doc *doc, const struct dump_settings *settings,
			    struct subject *subject)
{
	print_missing_metadata(doc, subject);
	if (settings->overview) {
		print_overview(doc, settings, subject);
		return;
	}
	if (settings->summary)
		print_summary(doc, subject, settings->all);
	if (settings->summary || doc->format == FORMAT_JSON)
		print_findings(doc, subject, settings->all ? SIZE_MAX : OVERVIEW_FINDINGS);
	if (settings->inputs)
		print_inputs(doc, subject);
	/* In JSON, the blocks are part of the table of functions. */
	if (settings->functions && !(settings->blocks && doc->format == FORMAT_JSON))
		print_functions(doc, subject);
	if (settings->call_graph)
		print_call_graph(doc, subject);
	if (settings->blocks)
		print_blocks(doc, subject);
}

static bool print_sections(struct doc *doc, const struct dump_settings *settings,
			   const struct subject *subject)
{
	struct pgo_error err;

	if (settings->sections)
		print_section_headers(doc, subject, settings->section_names);
	if (!settings->contents ||
	    print_section_contents(doc, subject, settings->section_names, &err))
		return true;
	dump_error(subject->path, subject->member, err.message);
	return false;
}

/* False if anything could not be read. */
static bool report_damage(const struct subject *subject)
{
	const struct pgo_inventory *inventory = subject->inventory;
	bool whole = !subject->failed;

	for (size_t i = 0; inventory && i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (pgo_finding_is_damage(finding)) {
			dump_error(subject->path, subject->member, finding->message);
			whole = false;
		} else if (pgo_finding_is(finding, PGO_TAG_OUTDATED_METADATA)) {
			dump_warning(subject, finding->message);
		}
	}
	if (subject->failed)
		dump_error(subject->path, subject->member, subject->failure.message);
	return whole;
}

static bool print_llvm_views(struct doc *doc, const struct dump_settings *settings,
			     struct subject *subject)
{
	bool needs_calls =
		settings->call_graph && pgo_section_named(subject->obj, PGO_META_SECTION);
	bool ok = !needs_calls || load(settings, subject);

	print_llvm_header(doc, subject);
	if (settings->call_graph) {
		print_llvm_call_graph(doc, subject);
		subject->matched = true;
	}
	if (settings->blocks)
		print_llvm_blocks(doc, subject);
	return ok;
}

static bool print_graphs(struct doc *doc, const struct dump_settings *settings,
			 struct subject *subject)
{
	if (!load(settings, subject))
		return false;
	if (settings->call_graph)
		print_call_graph_dot(doc, subject, settings->top);
	if (settings->code)
		dump_code(doc, settings, subject);
	else if (settings->blocks)
		print_flow_graph(doc, subject, settings->top, NULL);
	return true;
}

static bool print_views(struct doc *doc, const struct dump_settings *settings,
			struct subject *subject)
{
	bool ok = !needs_inventory(settings) || load(settings, subject);

	if (subject->inventory)
		print_inventory(doc, settings, subject);
	if (settings->probes ||
	    (settings->all && pgo_section_named(subject->obj, PGO_PROBE_SECTION)))
		print_probes(doc, subject);
	ok &= print_sections(doc, settings, subject);
	if (settings->code && subject->inventory)
		dump_code(doc, settings, subject);
	subject->matched |= !subject->inventory || settings->probes;
	return ok;
}

bool dump_views(struct doc *doc, const struct dump_settings *settings, struct subject *subject)
{
	bool ok;

	if (doc->format == FORMAT_LLVM)
		ok = print_llvm_views(doc, settings, subject);
	else if (doc->format == FORMAT_DOT)
		ok = print_graphs(doc, settings, subject);
	else
		ok = print_views(doc, settings, subject);
	return report_damage(subject) && ok;
}
