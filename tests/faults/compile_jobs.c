/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile_jobs.h"

#include "base/hash.h"
#include "compile/clang_rerun.h"
#include "compile/clang_unit.h"
#include "compile/gcc_rewrite.h"
#include "compile/gcc_unit.h"
#include "elf/units.h"
#include "failing_calls.h"

static int drain_to_hash(void *user, const char *data, size_t size)
{
	uint64_t *hash = user;

	*hash = pgo_hash(data, size, *hash);
	return 0;
}

uint64_t job_record_gcc(char **arguments, struct pgo_error *err)
{
	const struct gcc_compile compile = { "12", false, arguments[0], arguments[1], "dump" };
	struct pgo_bytes text = map_without_failing("assembly");
	struct gcc_options options = { 0 };
	struct pgo_arena arena = { 0 };
	struct pgo_unit unit = { 0 };
	char buffer[PGO_OUT_MIN_BUFFER];
	uint64_t hash = 0;
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), drain_to_hash, &hash);
	bool ok = gcc_options_read(&options, arguments[2], &arena) &&
		  gcc_unit_describe(&compile, &options, &unit) &&
		  gcc_rewrite(gcc_text_over(text), gcc_target_named("x86_64-linux-gnu"), &unit,
			      &out, err) &&
		  pgo_out_flush(&out);

	pgo_unit_deinit(&unit);
	gcc_options_deinit(&options);
	pgo_arena_deinit(&arena);
	pgo_mapping_deinit(&text);
	return ok ? hash : 0;
}

bool saved_rerun(const struct compiler *compiler, const struct driver_command *command,
		 const struct driver_source *source, enum clang_rerun_output output,
		 struct pgo_bytes *ret) __asm__("__wrap_clang_rerun");

bool saved_rerun(const struct compiler *compiler, const struct driver_command *command,
		 const struct driver_source *source, enum clang_rerun_output output,
		 struct pgo_bytes *ret)
{
	(void)compiler, (void)command, (void)source, (void)output;
	*ret = map_without_failing("ir");
	return true;
}

static void read_messages(struct clang_run *run)
{
	bool is_front_end = run->profile.description.kind == PGO_KIND_FRONT_END;
	struct pgo_bytes text = map_without_failing("messages");
	word_list flags = { 0 };
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out out = pgo_out_over(buffer, sizeof(buffer), drain_to_hash, &(uint64_t){ 0 });

	clang_messages_request_headers(&run->messages, run->command, is_front_end, &flags);
	run->saw_warnings = is_front_end &&
			    clang_messages_request_warnings(&run->messages, run->command, &flags);
	run->messages.reads_inliner = run->saw_warnings;
	run->messages.reads_trace = !is_front_end;
	clang_messages_filter(&run->messages, (const char *)text.data, text.size, &out);
	pgo_vec_deinit(&flags);
	pgo_mapping_deinit(&text);
}

/* A record may admit that it is incomplete. One that does not must have every function's loss. */
static uint64_t hash_losses(const char *object, struct pgo_error *err)
{
	struct pgo_bytes image = map_without_failing(object);
	struct pgo_units units = { 0 };
	uint64_t hash = pgo_image_units(image, &units, err) && units.count == 1 &&
			(units.items->flags & PGO_UNIT_COMPLETE);

	for (size_t i = 0; hash && i < units.items->functions.count; i++) {
		const struct pgo_unit_function *function = &units.items->functions.items[i];

		if (function->outcome == PGO_OUTCOME_DISCARDED)
			hash += pgo_hash_text(function->name) + function->weight.value;
	}
	pgo_units_deinit(&units);
	pgo_mapping_deinit(&image);
	return hash;
}

uint64_t job_record_clang(char **arguments, const char *object, struct pgo_error *err)
{
	struct driver_command command;
	struct clang_run run = { NULL, &command, &(struct probe_result){ .version = "22" } };
	bool ok = driver_command_init(&command, (const char *const *)arguments, err);

	if (ok) {
		clang_profile_init(&run.profile, &command);
		read_messages(&run);
		ok = clang_unit_record(&run, command.sources.items, object, err);
	}
	clang_messages_deinit(&run.messages);
	clang_profile_deinit(&run.profile);
	driver_command_deinit(&command);
	return ok ? hash_losses(object, err) : 0;
}
