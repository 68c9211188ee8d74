/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/report_inputs.h"

#include "base/fail.h"
#include "codec/record.h"
#include "remarks/remark_file.h"
#include "remarks/remark_origin.h"
#include "rules/profile_fit.h"
#include "samples/sample_file.h"
#include "samples/sample_names.h"

/* A post-link optimiser leaves its counts only in the functions that it was given. */
static bool has_post_link_counts(struct binary *binary)
{
	for (size_t i = 0; binary->obj->maps.count && i < binary->selected.count; i++) {
		const struct pgo_function *function = binary_function(binary, i);
		const struct pgo_record *record =
			pgo_function_is_live(function) ? binary_record(binary, function) : NULL;

		if (record && pgo_record_has(record, PGO_FEATURE_POST_LINK))
			return true;
	}
	return false;
}

static bool load_accuracy(const struct report_request *request, struct report_inputs *in,
			  struct pgo_error *err)
{
	struct accuracy_request wanted = { request->traces, request->trace_count };

	if (!request->trace_count && !has_post_link_counts(&in->binary))
		return true;
	/* Without a trace, whatever keeps the map from being scored is among the findings. */
	if (!accuracy_inputs_load(&in->binary, &wanted, &in->accuracy, err))
		return !request->trace_count;
	in->report.accuracy = &in->accuracy.accuracy;
	return true;
}

/* A binary whose calls cannot be found does not stand in the way of the flame graph. */
static bool load_samples(const string_list *paths, struct report_inputs *in, struct pgo_error *err)
{
	struct sampling *sampling = &in->report.sampling;

	if (!paths->count)
		return true;
	sampling->profile = &in->profile;
	if (!sample_profile_load(paths->items, paths->count, &in->profile, err))
		return false;
	if (call_inputs_load(&in->binary, &in->profile, false, &in->calls, &in->calls_failure)) {
		sampling->calls = &in->calls.sites;
		sampling->match = &in->calls.match;
		return true;
	}
	sampling->failure = in->calls_failure.message;
	if (!sample_names_recover(&in->profile, &in->binary, err))
		return pgo_fail_within(err, "%s", in->binary.path);
	return true;
}

static bool load_remarks(const string_list *paths, struct report_inputs *in, struct pgo_error *err)
{
	struct remark_index index = { &in->remarks };

	if (!paths->count)
		return true;
	if (!remark_file_read_paths((char *const *)paths->items, paths->count, &in->remarks, err))
		return false;
	remark_origin_find(&in->remarks);
	in->report.inlining.ownership = remark_ownership_filter(&in->remarks, &in->binary);
	in->report.inlining.log = &in->remarks;
	in->report.inlining.totals = remark_totals_count(&index);
	in->report.inlining.misses = remark_misses_find(&index, false);
	remark_index_deinit(&index);
	return true;
}

bool report_inputs_load(const struct report_request *request, struct report_inputs *ret,
			struct pgo_error *err)
{
	struct binary *binary = &ret->binary;

	*ret = (struct report_inputs){ .report.binary = binary };
	if (!binary_open(binary, request->binary, request->debug_directories, err) ||
	    !binary_load_inventory(binary, BINARY_CHECK, err))
		return pgo_fail_within(err, "%s", request->binary);
	if (request->profile &&
	    !pgo_profile_fit_check_path(request->profile, binary->obj, binary->inventory, err))
		return false;
	ret->report.source = binary_source(binary, NULL);
	if (!load_accuracy(request, ret, err))
		return false;
	ret->report.heat = observed_heat_scale(binary->inventory, ret->report.accuracy);
	ret->report.map = code_map_make(binary, &ret->report.heat);
	return load_samples(&request->samples, ret, err) &&
	       load_remarks(&request->remarks, ret, err);
}

void report_inputs_deinit(struct report_inputs *inputs)
{
	pgo_vec_deinit(&inputs->report.inlining.totals);
	pgo_vec_deinit(&inputs->report.inlining.misses.list);
	remark_log_deinit(&inputs->remarks);
	call_inputs_deinit(&inputs->calls);
	if (inputs->report.sampling.profile)
		sample_profile_deinit(&inputs->profile);
	accuracy_inputs_deinit(&inputs->accuracy);
	pgo_vec_deinit(&inputs->report.map.cells);
	binary_deinit(&inputs->binary);
}
