/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/report_inputs.h"

#include "base/fail.h"
#include "codec/record.h"
#include "remarks/remark_file.h"
#include "remarks/remark_origin.h"
#include "samples/sample_file.h"
#include "samples/sample_names.h"

/* Loading every block is dear, so one function speaks for the file. */
static bool has_post_link_counts(struct subject *subject)
{
	for (size_t i = 0; subject->obj->maps.count && i < subject->selected.count; i++) {
		const struct pgo_function *function = subject_function(subject, i);

		if (function->profile == PGO_PROFILE_RAN && pgo_function_is_live(function)) {
			const struct pgo_record *record = subject_record(subject, function);

			return record && pgo_record_has(record, PGO_FEATURE_POST_LINK);
		}
	}
	return false;
}

static bool load_accuracy(const struct report_request *request, struct report_inputs *in,
			  struct pgo_error *err)
{
	if (!request->trace_count && !has_post_link_counts(&in->subject))
		return true;
	if (!program_load(in->subject.obj, &in->program, err))
		return !request->trace_count || pgo_fail_within(err, "%s", request->binary);
	if (!truth_load(&in->truth, &in->program, request->binary, request->traces,
			request->trace_count, err))
		return false;
	if (request->trace_count || truth_add_post_link(&in->truth, &in->program)) {
		accuracy_measure(&in->accuracy, &in->program, &in->truth, in->dossier.source, NULL);
		in->dossier.accuracy = &in->accuracy;
	}
	return true;
}

/* A binary whose calls cannot be found does not stand in the way of the flame graph. */
static bool load_samples(const struct report_request *request, struct report_inputs *in,
			 struct pgo_error *err)
{
	struct call_survey_request survey = { request->binary, request->samples.items,
					      request->samples.count,
					      .debug_directories = request->debug_directories };
	struct sampling *sampling = &in->dossier.sampling;

	if (!survey.profile_count)
		return true;
	sampling->profile = &in->survey.profile;
	if (call_survey_load(&survey, &in->survey, &in->survey_failure)) {
		sampling->calls = &in->survey.sites;
		sampling->match = &in->survey.match;
		return true;
	}
	sampling->failure = in->survey_failure.message;
	sample_profile_free(&in->survey.profile);
	if (!sample_profile_load(survey.profiles, survey.profile_count, &in->survey.profile, err))
		return false;
	return sample_names_recover(&in->survey.profile, in->subject.obj, in->debug_info, err) ||
	       pgo_fail_within(err, "%s", request->binary);
}

static bool load_remarks(const string_list *paths, struct report_inputs *in, struct pgo_error *err)
{
	struct remark_index index = { &in->remarks };

	if (!paths->count)
		return true;
	if (!remarks_read_paths((char *const *)paths->items, paths->count, &in->remarks, err))
		return false;
	remarks_find_origins(&in->remarks);
	in->dossier.inlining.log = &in->remarks;
	in->dossier.inlining.totals = remarks_total(&index);
	in->dossier.inlining.misses = remarks_find_misses(&index, false);
	remark_index_free(&index);
	return true;
}

static bool load_subject(const struct report_request *request, struct subject *subject,
			 struct pgo_error *err)
{
	if (subject->obj->type == ET_CORE)
		return pgo_fail(err, PGO_E_FORMAT,
				"is a core dump; name the program that it came from");
	/* A trace is checked against the code, which a debug file lacks. */
	if (!request->trace_count && !pgo_object_is_relocatable(subject->obj) &&
	    pgo_object_is_stripped(subject->obj))
		free(adopt_debug_file(subject, request->debug_directories));
	return subject_load(subject, SUBJECT_CHECK, err);
}

bool report_inputs_load(const struct report_request *request, struct report_inputs *ret,
			struct pgo_error *err)
{
	static const struct selection everything;
	struct pgo_error no_source;

	*ret = (struct report_inputs){
		.dossier = { .subject = &ret->subject },
		.subject = { request->binary, NULL, pgo_object_open(request->binary, err),
			     &everything },
	};
	if (!ret->subject.obj || !load_subject(request, &ret->subject, err))
		return pgo_fail_within(err, "%s", request->binary);
	ret->debug_info = debug_info_open(request->binary, request->debug_directories, &no_source);
	ret->dossier.source = debug_info_map(ret->debug_info);
	ret->dossier.map = map_code(&ret->subject);
	return load_accuracy(request, ret, err) && load_samples(request, ret, err) &&
	       load_remarks(&request->remarks, ret, err);
}

void report_inputs_free(struct report_inputs *inputs)
{
	pgo_vec_free(&inputs->dossier.inlining.totals);
	pgo_vec_free(&inputs->dossier.inlining.misses.list);
	remark_log_free(&inputs->remarks);
	if (inputs->dossier.sampling.profile)
		call_survey_free(&inputs->survey);
	accuracy_free(&inputs->accuracy);
	truth_free(&inputs->truth);
	program_free(&inputs->program);
	pgo_vec_free(&inputs->dossier.map.cells);
	debug_info_close(inputs->debug_info);
	subject_unload(&inputs->subject);
	pgo_object_destroy(inputs->subject.obj);
	pgo_object_destroy(inputs->subject.stripped);
}
