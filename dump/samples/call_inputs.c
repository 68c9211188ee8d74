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

static bool open_binary(const struct call_request *request, struct debuggable *file,
			struct pgo_error *err)
{
	if (!(request->profile_count ? debuggable_open : debuggable_open_any)(
		    file, request->binary, request->debug_directories, err))
		return false;
	if (pgo_object_is_relocatable(file->binary.obj))
		return pgo_fail(err, PGO_E_FORMAT,
				"this is an object file; name a program or library");
	if (!file->decoder)
		return pgo_fail(err, PGO_E_FORMAT, "there is no disassembler for its machine");
	return request->profile_count || has_block_counts(file->binary.inventory) ||
	       pgo_fail(err, PGO_E_FORMAT,
			"there is no block map with counts; give --samples, or compile with %s",
			PGO_MAP_FLAGS);
}

static bool load_probes(struct call_inputs *calls, struct pgo_probes *probes, struct pgo_error *err)
{
	if (!calls->profile.traits.probe_based)
		return true;
	if (calls->file.map->encoding != PGO_ENCODING_PROBE)
		return pgo_fail(err, PGO_E_FORMAT,
				"the profile is probe-based, but there are no pseudo probes; "
				"compile with -fpseudo-probe-for-profiling");
	return pgo_probes_load(calls->file.binary.obj, probes, err);
}

static bool apply_profile(struct call_inputs *calls, bool accurate, struct pgo_error *err)
{
	struct debuggable *file = &calls->file;
	struct pgo_probes probes = { 0 };
	bool ok = load_probes(calls, &probes, err) &&
		  sample_names_recover(&calls->profile, file->binary.obj, file->debug, err);

	if (ok) {
		struct sample_summary summary = sample_summary_in_force(&calls->profile);
		struct sample_keys keys = sample_keys_create(&calls->profile, file->binary.obj,
							     file->map, &probes, &calls->sites);

		call_sites_sample(&calls->sites, &keys, accurate);
		call_sites_classify(&calls->sites, &file->binary.inventory->summary,
				    &summary.lines);
		calls->match = sample_match_compute(&keys);
		sample_keys_deinit(&keys);
	}
	pgo_probes_deinit(&probes);
	return ok;
}

static bool scan_binary(const struct call_request *request, struct call_inputs *calls,
			struct pgo_error *err)
{
	struct debuggable *file = &calls->file;

	if (!open_binary(request, file, err))
		return false;
	calls->sites = call_sites_scan(&file->binary, file->map, file->decoder);
	if (!request->profile_count)
		call_sites_classify(&calls->sites, &file->binary.inventory->summary, NULL);
	else if (!apply_profile(calls, request->accurate, err))
		return false;
	return debuggable_check_intact(file, err);
}

bool call_inputs_load(const struct call_request *request, struct call_inputs *ret,
		      struct pgo_error *err)
{
	*ret = (struct call_inputs){ 0 };
	if (!sample_profile_load(request->profiles, request->profile_count, &ret->profile, err))
		return false;
	return scan_binary(request, ret, err) || pgo_fail_within(err, "%s", request->binary);
}

void call_inputs_deinit(struct call_inputs *calls)
{
	pgo_vec_deinit(&calls->match.stale);
	pgo_vec_deinit(&calls->sites.list);
	sample_profile_deinit(&calls->profile);
	debuggable_close(&calls->file);
}
