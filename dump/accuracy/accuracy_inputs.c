/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_inputs.h"

#include "binary/binary.h"
#include "support/memory.h"
#include "trace/trace_read.h"

bool truth_load(struct truth *truth, const struct program *program, const char *binary,
		const char *const *traces, size_t trace_count, struct pgo_error *err)
{
	/* Tracers name files by their real paths. */
	char *real_path = realpath(binary, NULL);
	bool ok = true;

	for (size_t i = 0; ok && i < trace_count; i++) {
		struct trace trace;

		ok = (trace_read_file(traces[i], &trace, err) &&
		      truth_add_trace(truth, program, real_path ? real_path : binary, &trace,
				      traces[i], err)) ||
		     pgo_fail_within(err, "%s", traces[i]);
		trace_free(&trace);
	}
	free(real_path);
	return ok;
}

static bool select_functions(struct measurement *measurement, const string_list *globs,
			     struct pgo_error *err)
{
	const struct program *program = &measurement->program;
	const struct selection selection = { globs->items, globs->count };
	bool found = false;

	if (!globs->count)
		return true;
	measurement->selected = new_array(program->functions.count, sizeof(bool));
	for (size_t i = 0; i < program->functions.count; i++) {
		measurement->selected[i] =
			selection_fits_name(&selection, program->functions.items[i].name);
		found |= measurement->selected[i];
	}
	return found || pgo_fail(err, PGO_E_FORMAT, "no function in the block map matches '%s'",
				 globs->items[0]);
}

bool measurement_load(const struct measurement_request *request, struct measurement *ret,
		      struct pgo_error *err)
{
	struct pgo_error no_source;

	*ret = (struct measurement){ .obj = pgo_object_open(request->binary, err) };
	if (!ret->obj || !program_load(ret->obj, &ret->program, err) ||
	    !select_functions(ret, &request->functions, err))
		return pgo_fail_within(err, "%s", request->binary);
	if (!truth_load(&ret->truth, &ret->program, request->binary, request->traces,
			request->trace_count, err))
		return false;

	bool has_truth = request->trace_count || truth_add_post_link(&ret->truth, &ret->program);

	if (!has_truth && !request->trace_optional)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: it has no post-link counts, so a trace is needed; "
				"make one with 'pgodump record'",
				request->binary);
	if (!request->without_source)
		ret->debug_info =
			debug_info_open(request->binary, request->debug_directories, &no_source);
	if (has_truth)
		accuracy_measure(&ret->accuracy, &ret->program, &ret->truth,
				 debug_info_map(ret->debug_info), ret->selected);
	return true;
}

void measurement_free(struct measurement *measurement)
{
	accuracy_free(&measurement->accuracy);
	free(measurement->selected);
	truth_free(&measurement->truth);
	program_free(&measurement->program);
	debug_info_close(measurement->debug_info);
	pgo_object_destroy(measurement->obj);
}
