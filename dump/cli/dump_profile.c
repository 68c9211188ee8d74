/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/dump_profile.h"

#include "cli/console.h"
#include "profiles/profile_print.h"

/* Alone, --function stands for the blocks, which here are the table of functions. */
static bool asks_for_code_views(const struct doc *doc, const struct dump_settings *s)
{
	bool for_x = s->sections || s->inputs || s->call_graph || (s->blocks && !s->patterns.count);

	return (for_x && !s->all) || s->contents || s->probes || s->code || s->address ||
	       doc->format == FORMAT_DOT || doc->format == FORMAT_LLVM;
}

/* Returns false if it looked for the selected functions and found none. */
static bool print_views(struct doc *doc, const struct dump_settings *settings,
			const struct profile_contents *profile)
{
	/* CSV is for one table. */
	if (settings->summary || (settings->overview && doc->format != FORMAT_CSV))
		profile_print_summary(doc, profile);
	if (settings->overview)
		profile_print_heaviest(doc, profile, rows_to_show(settings->top, DEFAULT_TOP));
	if (!settings->functions && !settings->blocks)
		return true;
	return profile_print_functions(doc, profile, &settings->selection) != 0;
}

bool dump_profile(struct doc *doc, const struct dump_settings *settings, const char *path,
		  struct pgo_bytes file, bool *matched)
{
	struct profile_contents profile;
	struct pgo_error err;

	if (asks_for_code_views(doc, settings)) {
		console_error("%s: is a profile, which has only a summary (-f) and functions (-t)",
			      path);
		return false;
	}
	if (!profile_contents_init(&profile, file, &err)) {
		console_file_error(path, &err);
		return false;
	}
	doc->csv_file = path;
	doc_begin_object(doc, NULL);
	dump_file_header(doc, path, NULL, profile.kind == PGO_KIND_GCOV ? "gcda" : "profdata");
	*matched |= print_views(doc, settings, &profile);
	doc_end_object(doc);
	doc->csv_file = NULL;
	profile_contents_deinit(&profile);
	return true;
}
