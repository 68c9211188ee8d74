/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_inputs.h"

#include "binary/binary.h"
#include "support/memory.h"
#include "trace/trace_read.h"

bool observed_counts_read(struct observed_counts *observed, const struct cfg *cfg,
			  const char *binary, const char *const *traces, size_t trace_count,
			  struct pgo_error *err)
{
	/* Tracers name files by their real paths. */
	char *real_path = realpath(binary, NULL);
	bool ok = true;

	for (size_t i = 0; ok && i < trace_count; i++) {
		struct trace trace;

		ok = (trace_read_file(traces[i], &trace, err) &&
		      observed_counts_add_trace(observed, cfg, real_path ? real_path : binary,
						&trace, traces[i], err)) ||
		     pgo_fail_within(err, "%s", traces[i]);
		trace_deinit(&trace);
	}
	free(real_path);
	return ok;
}

static bool select_functions(struct accuracy_inputs *inputs, const string_list *globs,
			     struct pgo_error *err)
{
	const struct cfg *cfg = &inputs->cfg;
	const struct selection selection = { globs->items, globs->count };
	bool found = false;

	if (!globs->count)
		return true;
	inputs->selected = memory_array(cfg->functions.count, sizeof(bool));
	for (size_t i = 0; i < cfg->functions.count; i++) {
		inputs->selected[i] = selection_fits_name(&selection, cfg->functions.items[i].name);
		found |= inputs->selected[i];
	}
	return found || pgo_fail(err, PGO_E_FORMAT, "no function in the block map matches '%s'",
				 globs->items[0]);
}

bool accuracy_inputs_load(const struct accuracy_request *request, struct accuracy_inputs *ret,
			  struct pgo_error *err)
{
	struct pgo_error no_source;

	*ret = (struct accuracy_inputs){ .obj = pgo_object_open(request->binary, err) };
	if (!ret->obj || !cfg_load(ret->obj, &ret->cfg, err) ||
	    !select_functions(ret, &request->functions, err))
		return pgo_fail_within(err, "%s", request->binary);
	if (!observed_counts_read(&ret->observed, &ret->cfg, request->binary, request->traces,
				  request->trace_count, err))
		return false;

	bool has_observed =
		request->trace_count || observed_counts_add_post_link(&ret->observed, &ret->cfg);

	if (!has_observed && !request->trace_optional)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: it has no post-link counts, so a trace is needed; "
				"make one with 'pgodump record'",
				request->binary);
	if (!request->without_source)
		ret->debug_info =
			debug_info_open(request->binary, request->debug_directories, &no_source);
	if (has_observed)
		accuracy_measure(&ret->accuracy, &ret->cfg, &ret->observed,
				 debug_info_map(ret->debug_info), ret->selected);
	return true;
}

void accuracy_inputs_deinit(struct accuracy_inputs *inputs)
{
	accuracy_deinit(&inputs->accuracy);
	free(inputs->selected);
	observed_counts_deinit(&inputs->observed);
	cfg_deinit(&inputs->cfg);
	debug_info_destroy(inputs->debug_info);
	pgo_object_destroy(inputs->obj);
}
