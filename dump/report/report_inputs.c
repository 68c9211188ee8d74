/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/report_inputs.h"

#include "base/fail.h"
#include "codec/record.h"
#include "remarks/remark_file.h"
#include "remarks/remark_origin.h"
#include "samples/sample_file.h"
#include "samples/sample_names.h"

/* Loading every block is dear, so one function speaks for the file. */
static bool has_post_link_counts(struct binary *binary)
{
	for (size_t i = 0; binary->obj->maps.count && i < binary->selected.count; i++) {
		const struct pgo_function *function = binary_function(binary, i);

		if (function->profile == PGO_PROFILE_RAN && pgo_function_is_live(function)) {
			const struct pgo_record *record = binary_record(binary, function);

			return record && pgo_record_has(record, PGO_FEATURE_POST_LINK);
		}
	}
	return false;
}

static bool load_accuracy(const struct report_request *request, struct report_inputs *in,
			  struct pgo_error *err)
{
	if (!request->trace_count && !has_post_link_counts(&in->binary))
		return true;
	if (!cfg_load(in->binary.obj, &in->cfg, err))
		return !request->trace_count || pgo_fail_within(err, "%s", request->binary);
	if (!observed_counts_read(&in->observed, &in->cfg, request->binary, request->traces,
				  request->trace_count, err))
		return false;
	if (request->trace_count || observed_counts_add_post_link(&in->observed, &in->cfg)) {
		accuracy_measure(&in->accuracy, &in->cfg, &in->observed, in->report.source, NULL);
		in->report.accuracy = &in->accuracy;
	}
	return true;
}

/* A binary whose calls cannot be found does not stand in the way of the flame graph. */
static bool load_samples(const struct report_request *request, struct report_inputs *in,
			 struct pgo_error *err)
{
	struct call_request calls = { request->binary, request->samples.items,
				      request->samples.count,
				      .debug_directories = request->debug_directories };
	struct sampling *sampling = &in->report.sampling;

	if (!calls.profile_count)
		return true;
	sampling->profile = &in->calls.profile;
	if (call_inputs_load(&calls, &in->calls, &in->calls_failure)) {
		sampling->calls = &in->calls.sites;
		sampling->match = &in->calls.match;
		return true;
	}
	sampling->failure = in->calls_failure.message;
	sample_profile_deinit(&in->calls.profile);
	if (!sample_profile_load(calls.profiles, calls.profile_count, &in->calls.profile, err))
		return false;
	return sample_names_recover(&in->calls.profile, in->binary.obj, in->debug_info, err) ||
	       pgo_fail_within(err, "%s", request->binary);
}

static bool load_remarks(const string_list *paths, struct report_inputs *in, struct pgo_error *err)
{
	struct remark_index index = { &in->remarks };

	if (!paths->count)
		return true;
	if (!remark_file_read_paths((char *const *)paths->items, paths->count, &in->remarks, err))
		return false;
	remark_origin_find(&in->remarks);
	in->report.inlining.log = &in->remarks;
	in->report.inlining.totals = remark_totals_count(&index);
	in->report.inlining.misses = remark_misses_find(&index, false);
	remark_index_deinit(&index);
	return true;
}

static bool load_binary_inventory(const struct report_request *request, struct binary *binary,
				  struct pgo_error *err)
{
	if (binary->obj->type == ET_CORE)
		return pgo_fail(err, PGO_E_FORMAT,
				"is a core dump; name the program that it came from");
	/* A trace is checked against the code, which a debug file lacks. */
	if (!request->trace_count && !pgo_object_is_relocatable(binary->obj) &&
	    pgo_object_is_stripped(binary->obj))
		free(adopt_debug_file(binary, request->debug_directories));
	return binary_load_inventory(binary, BINARY_CHECK, err);
}

bool report_inputs_load(const struct report_request *request, struct report_inputs *ret,
			struct pgo_error *err)
{
	static const struct selection everything;
	struct pgo_error no_source;

	*ret = (struct report_inputs){
		.report = { .binary = &ret->binary },
		.binary = { request->binary, NULL, pgo_object_open(request->binary, err),
			    &everything },
	};
	if (!ret->binary.obj || !load_binary_inventory(request, &ret->binary, err))
		return pgo_fail_within(err, "%s", request->binary);
	ret->debug_info = debug_info_open(request->binary, request->debug_directories, &no_source);
	ret->report.source = debug_info_map(ret->debug_info);
	ret->report.map = code_map_make(&ret->binary);
	return load_accuracy(request, ret, err) && load_samples(request, ret, err) &&
	       load_remarks(&request->remarks, ret, err);
}

void report_inputs_deinit(struct report_inputs *inputs)
{
	pgo_vec_deinit(&inputs->report.inlining.totals);
	pgo_vec_deinit(&inputs->report.inlining.misses.list);
	remark_log_deinit(&inputs->remarks);
	if (inputs->report.sampling.profile)
		call_inputs_deinit(&inputs->calls);
	accuracy_deinit(&inputs->accuracy);
	observed_counts_deinit(&inputs->observed);
	cfg_deinit(&inputs->cfg);
	pgo_vec_deinit(&inputs->report.map.cells);
	debug_info_destroy(inputs->debug_info);
	binary_deinit(&inputs->binary);
	pgo_object_destroy(inputs->binary.obj);
	pgo_object_destroy(inputs->binary.stripped);
}
