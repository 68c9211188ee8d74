/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "accuracy/accuracy_inputs.h"

#include "accuracy/accuracy_measure.h"
#include "base/fail.h"
#include "support/memory.h"

static bool select_functions(struct accuracy_inputs *inputs, const struct selection *selection,
			     struct pgo_error *err)
{
	const struct cfg *cfg = &inputs->cfg;
	bool found = false;

	if (selection_is_all(selection))
		return true;
	inputs->selected = memory_array(cfg->functions.count, sizeof(bool));
	for (size_t i = 0; i < cfg->functions.count; i++) {
		inputs->selected[i] = selection_fits_name(selection, cfg->functions.items[i].name);
		found |= inputs->selected[i];
	}
	if (!found)
		return selection_fail_unmatched(selection, "the block map", err);
	return true;
}

bool accuracy_inputs_load(struct binary *binary, const struct accuracy_request *request,
			  struct accuracy_inputs *ret, struct pgo_error *err)
{
	*ret = (struct accuracy_inputs){ 0 };
	if (!cfg_load(binary, &ret->cfg, err) || !select_functions(ret, &request->functions, err))
		return pgo_fail_within(err, "%s", binary->path);
	if (!observed_counts_read(&ret->observed, &ret->cfg, request->traces, request->trace_count,
				  err))
		return false;
	if (request->trace_count || observed_counts_add_post_link(&ret->observed, &ret->cfg))
		accuracy_measure(&ret->accuracy, &ret->cfg, &ret->observed,
				 request->without_source ? NULL : binary_source(binary, NULL),
				 ret->selected);
	else if (!request->trace_optional)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: it has no post-link counts, so a trace is needed; "
				"make one with 'pgodump record'",
				binary->path);
	return true;
}

void accuracy_inputs_deinit(struct accuracy_inputs *inputs)
{
	accuracy_deinit(&inputs->accuracy);
	free(inputs->selected);
	observed_counts_deinit(&inputs->observed);
	cfg_deinit(&inputs->cfg);
}
