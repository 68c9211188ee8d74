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
	OVERVIEW_SUSPECTS = 3,
	OVERVIEW_LOST_FUNCTIONS = 5,
	OVERVIEW_INPUTS = 5,
	OVERVIEW_FINDINGS = 3
};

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

/* Sections and LLVM's format show the file itself, and its note is enough for a summary. */
static bool needs_debug_file(const struct doc *doc, const struct dump_settings *s,
			     const struct pgo_object *file)
{
	if (doc->format == FORMAT_LLVM)
		return false;
	if (s->overview || s->functions || s->blocks || s->inputs || s->call_graph || s->probes ||
	    s->code || s->profile)
		return true;
	return s->summary && !file->maps.count && !pgo_section_named(file, PGO_NOTE_SECTION);
}

static void follow_debug_link(struct doc *doc, const struct dump_settings *settings,
			      struct binary *binary)
{
	if (!needs_debug_file(doc, settings, binary->file) || !binary_use_debug_file(binary))
		return;
	doc_field(doc, "debug_file", NULL, cell_text(binary->debug_path));
	doc_line(doc, "Using the debug file %s", binary->debug_path);
	doc_blank_line(doc);
	doc->started = false;
}

static bool load(const struct dump_settings *settings, struct binary *binary)
{
	/* follow_debug_link has decided that. */
	unsigned flags = BINARY_NO_DEBUG_FILE;
	struct pgo_error err;

	if (!needs_whole_inventory(settings))
		flags |= BINARY_SELECTION_ONLY;
	if (settings->overview || settings->all)
		flags |= BINARY_CHECK;
	if (!needs_names(settings))
		flags |= BINARY_NO_NAMES;
	if (binary_load_inventory(binary, flags, &err))
		return true;
	dump_error(binary->path, binary->member, err.message);
	return false;
}

static void print_overview(struct doc *doc, const struct dump_settings *settings,
			   struct binary *binary)
{
	/* CSV is for one table, and JSON has no screen to fit. */
	if (doc->format != FORMAT_CSV) {
		overview_print_summary(doc, binary, false);
		overview_print_lost(doc, binary, OVERVIEW_LOST_FUNCTIONS);
		inputs_print_lacking(doc, binary,
				     doc_is_for_people(doc) ? OVERVIEW_INPUTS : SIZE_MAX);
		overview_print_findings(doc, binary, OVERVIEW_FINDINGS);
	}
	functions_print_hottest(
		doc, binary,
		PGO_MIN(rows_to_show(settings->top, DEFAULT_TOP), binary->selected.count));
	if (doc->format != FORMAT_CSV)
		functions_print_suspects(doc, binary,
					 doc_is_for_people(doc) ? OVERVIEW_SUSPECTS : SIZE_MAX);
	overview_print_evidence(doc, binary, false);
	if (doc->format == FORMAT_JSON)
		overview_print_source_files(doc, binary);
}

static void print_inventory(struct doc *doc, const struct dump_settings *settings,
			    struct binary *binary)
{
	overview_print_missing(doc, binary);
	if (settings->overview) {
		print_overview(doc, settings, binary);
		return;
	}
	if (settings->summary)
		overview_print_summary(doc, binary, settings->all);
	if (settings->summary && doc->format != FORMAT_CSV)
		overview_print_lost(doc, binary,
				    settings->all ? SIZE_MAX : OVERVIEW_LOST_FUNCTIONS);
	if (settings->summary || doc->format == FORMAT_JSON)
		overview_print_findings(doc, binary, settings->all ? SIZE_MAX : OVERVIEW_FINDINGS);
	if (settings->all)
		overview_print_evidence(doc, binary, true);
	if (settings->inputs)
		inputs_print(doc, binary);
	/* The link's own list of inputs says more, and CSV is for one table. */
	if (settings->inputs && doc->format != FORMAT_CSV &&
	    (settings->all || !binary->inventory->inputs.count))
		overview_print_source_files(doc, binary);
	/* In JSON, the blocks are part of the table of functions. */
	if (settings->functions && !(settings->blocks && doc->format == FORMAT_JSON))
		functions_print(doc, binary);
	if (settings->call_graph)
		functions_print_calls(doc, binary);
	if (settings->blocks)
		blocks_print(doc, binary);
}

static bool print_sections(struct doc *doc, const struct dump_settings *settings,
			   const struct binary *binary)
{
	struct pgo_error err;

	if (settings->sections)
		sections_print_headers(doc, binary, settings->section_names);
	if (!settings->contents ||
	    sections_print_contents(doc, binary, settings->section_names, &err))
		return true;
	dump_error(binary->path, binary->member, err.message);
	return false;
}

/* False if anything could not be read. */
static bool report_damage(const struct binary *binary)
{
	const struct pgo_inventory *inventory = binary->inventory;
	const struct pgo_error *damage = binary_damage(binary);
	bool whole = !damage;

	for (size_t i = 0; inventory && i < inventory->findings.count; i++) {
		const struct pgo_finding *finding = &inventory->findings.items[i];

		if (pgo_finding_is_damage(finding)) {
			dump_error(binary->path, binary->member, finding->message);
			whole = false;
		} else if (pgo_finding_is(finding, PGO_TAG_UNSUPPORTED_VERSION) ||
			   pgo_finding_is(finding, PGO_TAG_OUTDATED_METADATA)) {
			dump_warning(binary, finding->message);
		}
	}
	if (damage)
		dump_error(binary->path, binary->member, damage->message);
	return whole;
}

static bool print_llvm_views(struct doc *doc, const struct dump_settings *settings,
			     struct binary *binary)
{
	bool needs_calls = settings->call_graph && pgo_section_named(binary->obj, PGO_META_SECTION);
	bool ok = !needs_calls || load(settings, binary);

	llvm_print_header(doc, binary);
	if (settings->call_graph)
		llvm_print_call_graph(doc, binary);
	if (settings->blocks)
		llvm_print_blocks(doc, binary);
	return ok;
}

static bool print_graphs(struct doc *doc, const struct dump_settings *settings,
			 struct binary *binary)
{
	if (!load(settings, binary))
		return false;
	if (settings->call_graph)
		dot_print_calls(doc, binary, settings->top);
	if (settings->code)
		dump_code(doc, settings, binary);
	else if (settings->blocks)
		dot_print_flow(doc, binary, settings->top, NULL);
	return true;
}

static bool print_views(struct doc *doc, const struct dump_settings *settings,
			struct binary *binary)
{
	bool ok = !needs_inventory(settings) || load(settings, binary);

	if (binary->inventory)
		print_inventory(doc, settings, binary);
	if (settings->probes ||
	    (settings->all && pgo_section_named(binary->obj, PGO_PROBE_SECTION)))
		probes_print(doc, binary);
	ok &= print_sections(doc, settings, binary);
	if (settings->code && binary->inventory)
		dump_code(doc, settings, binary);
	/* Sections are shown whatever the selection. */
	binary->matched |= !binary->inventory && !settings->probes;
	return ok;
}

/* A callee need not be among the file's functions. */
static bool selects_any_call(const struct binary *binary)
{
	for (size_t i = 0; binary->inventory && i < binary->inventory->calls.count; i++)
		if (binary_selects_call(binary, &binary->inventory->calls.items[i]))
			return true;
	return false;
}

bool dump_views(struct doc *doc, const struct dump_settings *settings, struct binary *binary)
{
	bool ok;

	follow_debug_link(doc, settings, binary);
	if (doc->format == FORMAT_LLVM)
		ok = print_llvm_views(doc, settings, binary);
	else if (doc->format == FORMAT_DOT)
		ok = print_graphs(doc, settings, binary);
	else
		ok = print_views(doc, settings, binary);
	binary->matched |= settings->call_graph && selects_any_call(binary);
	return report_damage(binary) && ok;
}
