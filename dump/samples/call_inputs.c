/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/call_inputs.h"

#include "base/fail.h"
#include "elf/symbols.h"
#include "rules/findings.h"
#include "samples/call_samples.h"
#include "samples/sample_names.h"
#include "samples/sample_summary.h"

static bool has_block_counts(const struct pgo_inventory *inventory)
{
	for (size_t i = 0; i < inventory->functions.count; i++)
		if (inventory->functions.items[i].entry_count.known)
			return true;
	return false;
}

static bool load_probes(struct binary *binary, const struct sample_profile *profile,
			struct pgo_probes *probes, struct pgo_error *err)
{
	if (!profile->traits.probe_based)
		return true;
	if (binary_source(binary, NULL)->encoding != PGO_ENCODING_PROBE)
		return pgo_fail(err, PGO_E_FORMAT,
				"the profile is probe-based, but there are no pseudo probes; "
				"compile with -fpseudo-probe-for-profiling");
	return pgo_probes_load(binary->obj, probes, err);
}

static bool apply_profile(struct binary *binary, struct sample_profile *profile, bool accurate,
			  struct call_inputs *calls, struct pgo_error *err)
{
	struct pgo_probes probes = { 0 };
	bool ok = load_probes(binary, profile, &probes, err) &&
		  sample_names_recover(profile, binary, err);

	if (ok) {
		struct sample_summary summary = sample_summary_in_force(profile);
		struct sample_keys keys;

		sample_keys_init(&keys, profile, binary->obj, binary_source(binary, NULL), &probes,
				 &calls->sites);
		call_sites_sample(&calls->sites, &keys, accurate);
		call_sites_classify(&calls->sites, &binary->inventory->summary, &summary.lines);
		calls->match = sample_match_compute(&keys);
		sample_keys_deinit(&keys);
	}
	pgo_probes_deinit(&probes);
	return ok;
}

bool call_inputs_load(struct binary *binary, struct sample_profile *profile, bool accurate,
		      struct call_inputs *ret, struct pgo_error *err)
{
	struct source_map *source = binary_source(binary, err);

	*ret = (struct call_inputs){ 0 };
	if (profile && !source)
		return false;
	if (pgo_object_is_relocatable(binary->file))
		return pgo_fail(err, PGO_E_FORMAT,
				"this is an object file; name a program or library");
	if (!binary_load_inventory(binary, 0, err) || !pgo_symbols_index(binary->obj, err) ||
	    !binary_decoder(binary, NULL, err) || !binary_check_intact(binary, err))
		return false;
	if (!profile && !has_block_counts(binary->inventory))
		return pgo_fail(err, PGO_E_FORMAT,
				"there is no block map with counts; give --samples, or %s",
				PGO_MAP_ADVICE);
	ret->sites = call_sites_scan(binary, source, binary->decoder);
	if (!profile)
		call_sites_classify(&ret->sites, &binary->inventory->summary, NULL);
	else if (!apply_profile(binary, profile, accurate, ret, err))
		return false;
	return binary_check_intact(binary, err);
}

void call_inputs_deinit(struct call_inputs *calls)
{
	pgo_vec_deinit(&calls->match.stale);
	pgo_vec_deinit(&calls->sites.list);
}
