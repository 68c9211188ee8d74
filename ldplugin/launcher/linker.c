/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/linker.h"

#include <sys/wait.h>

#include "launcher/attempt.h"
#include "merge/finish_link.h"

/* lld can write the program itself to its standard output, where the trace would go too. */
static enum attempt_level first_level(const output_candidates *outputs)
{
	const char *output = outputs->items[outputs->count - 1].path;

	return strcmp(output, "-") == 0 || strcmp(output, "/dev/stdout") == 0 ? ATTEMPT_PLAIN
									      : ATTEMPT_FULL;
}

static bool run_with_retries(struct attempt_request *request, struct attempt_result *result,
			     struct pgo_error *err)
{
	bool ok = attempt_run(request, first_level(request->outputs), result, err);

	while (result->retry) {
		merge_destroy(result->merge);
		request->places_orphans |= result->has_orphans;
		ok = attempt_run(request, result->next, result, err);
	}
	return ok;
}

/* Whether the link stands. */
static bool finish(const struct attempt_result *result, const output_candidates *outputs,
		   const struct merge_options *options)
{
	const char *output = outputs_written(outputs);

	/* As for --version, or an output of /dev/null. */
	if (!output && (!result->saw_inputs || outputs->items[0].certain)) {
		merge_abandon_link(options);
		return true;
	}
	if (!output)
		return merge_finish_unseen_link(options, "a.out",
						"the link wrote another file; name it with -o");
	if (result->merge && !result->saw_inputs)
		merge_note_hidden_inputs(result->merge,
					 "link with ld.bfd, gold, lld or mold under its own name, "
					 "and not incrementally");
	return merge_finish_link(result->merge, options, output);
}

bool linker_run_checked(struct linker_command *command, const struct merge_options *options,
			bool from_compiler_wrapper, int *status, struct pgo_error *err)
{
	output_candidates outputs = { 0 };
	struct attempt_request request = { command, &outputs, from_compiler_wrapper };
	struct attempt_result result = { W_EXITCODE(EXIT_FAILURE, 0) };
	bool ok = outputs_find(&command->arguments, &outputs);

	merge_begin_link(options);
	if (ok)
		ok = run_with_retries(&request, &result, err);
	else
		pgo_fail_nomem(err);
	if (ok && result.status != 0)
		merge_explain_failure(result.merge, options, outputs.items[outputs.count - 1].path);
	if (result.status != 0)
		merge_abandon_link(options);
	else if (!finish(&result, &outputs, options))
		result.status = W_EXITCODE(EXIT_FAILURE, 0);
	*status = result.status;
	merge_destroy(result.merge);
	pgo_vec_deinit(&outputs);
	return ok;
}
