/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/call_inputs.h"

#include "rules/findings.h"
#include "samples/call_samples.h"
#include "samples/sample_file.h"
#include "samples/sample_names.h"
#include "samples/sample_summary.h"

static bool has_block_counts(const struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->functions.count; i++)
		if (inventory->functions.items[i].entry_count.known)
			return true;
	return false;
}

static bool open_binary(const struct call_survey_request *request, struct debuggable *file,
			struct pgo_error *err)
{
	if (!(request->profile_count ? debuggable_open : debuggable_open_any)(
		    file, request->binary, request->debug_directories, err))
		return false;
	if (pgo_object_is_relocatable(file->subject.obj))
		return pgo_fail(err, PGO_E_FORMAT,
				"this is an object file; name a program or library");
	if (!file->decoder)
		return pgo_fail(err, PGO_E_FORMAT, "there is no disassembler for its machine");
	return request->profile_count || has_block_counts(file->subject.inventory) ||
	       pgo_fail(err, PGO_E_FORMAT,
			"there is no block map with counts; give --samples, or compile with %s",
			PGO_MAP_FLAGS);
}

static bool load_probes(struct call_survey *survey, struct pgo_probes *probes,
			struct pgo_error *err)
{
	if (!survey->profile.traits.probe_based)
		return true;
	if (survey->file.map->encoding != PGO_ENCODING_PROBE)
		return pgo_fail(err, PGO_E_FORMAT,
				"the profile is probe-based, but there are no pseudo probes; "
				"compile with -fpseudo-probe-for-profiling");
	return pgo_probes_load(survey->file.subject.obj, probes, err);
}

static bool apply_profile(struct call_survey *survey, bool accurate, struct pgo_error *err)
{
	struct debuggable *file = &survey->file;
	struct pgo_probes probes = { 0 };
	bool ok = load_probes(survey, &probes, err) &&
		  sample_names_recover(&survey->profile, file->subject.obj, file->debug, err);

	if (ok) {
		struct sample_summary summary = sample_summary_in_force(&survey->profile);
		struct sample_keys keys = sample_keys_create(&survey->profile, file->subject.obj,
							     file->map, &probes, &survey->sites);

		call_sites_sample(&survey->sites, &keys, accurate);
		call_sites_classify(&survey->sites, &file->subject.inventory->summary,
				    &summary.lines);
		survey->match = sample_match_compute(&keys);
		sample_keys_free(&keys);
	}
	pgo_probes_free(&probes);
	return ok;
}

static bool survey_binary(const struct call_survey_request *request, struct call_survey *survey,
			  struct pgo_error *err)
{
	struct debuggable *file = &survey->file;

	if (!open_binary(request, file, err))
		return false;
	survey->sites = call_sites_scan(&file->subject, file->map, file->decoder);
	if (!request->profile_count)
		call_sites_classify(&survey->sites, &file->subject.inventory->summary, NULL);
	else if (!apply_profile(survey, request->accurate, err))
		return false;
	return debuggable_check_intact(file, err);
}

bool call_survey_load(const struct call_survey_request *request, struct call_survey *ret,
		      struct pgo_error *err)
{
	*ret = (struct call_survey){ 0 };
	if (!sample_profile_load(request->profiles, request->profile_count, &ret->profile, err))
		return false;
	return survey_binary(request, ret, err) || pgo_fail_within(err, "%s", request->binary);
}

void call_survey_free(struct call_survey *survey)
{
	pgo_vec_free(&survey->match.stale);
	pgo_vec_free(&survey->sites.list);
	sample_profile_free(&survey->profile);
	debuggable_close(&survey->file);
}
