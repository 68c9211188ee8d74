/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang.h"

#include "compile/clang_unit.h"
#include "compile/relay.h"
#include "launcher/child.h"
#include "launcher/messages.h"
#include "launcher/outputs.h"

struct clang_job {
	const struct job *job;
	struct clang_run run;
	word_list flags;
	struct relay *relay; /* or NULL */
	struct pgo_arena arena;
};

/* Asks clang to tell what became of each function. Returns the features that this takes. */
static unsigned ask_for_outcomes(struct clang_job *c)
{
	struct clang_messages *messages = &c->run.messages;
	const struct driver_command *command = &c->job->command;
	unsigned available = c->job->probe.features;
	bool is_front_end = c->run.profile.description.kind == PGO_KIND_FRONT_END;

	if (!clang_profile_has_functions(&c->run.profile))
		return 0;
	c->relay = relay_create(clang_messages_filter, messages);
	if (!c->relay)
		return 0;
	relay_pause(c->relay);
	if (available & PROBE_MESSAGES)
		clang_messages_request_headers(messages, command, is_front_end, &c->flags);
	if (is_front_end) {
		c->run.saw_warnings =
			(available & PROBE_WARNINGS) &&
			!driver_command_value(command, "-inliner-function-import-stats") &&
			clang_messages_request_warnings(messages, command, &c->flags);
		messages->reads_inliner = c->run.saw_warnings && (available & PROBE_INLINER_LIST);
	} else {
		messages->reads_trace = available & PROBE_FUNCTION_TRACE;
		messages->users_trace = driver_command_value(command, "-pgo-trace-func-hash=");
	}
	relay_resume(c->relay);
	return (messages->reads_inliner ? PROBE_INLINER_LIST : 0) |
	       (messages->reads_trace ? PROBE_FUNCTION_TRACE : 0);
}

static bool choose_flags(struct clang_job *c)
{
	const struct driver_command *command = &c->job->command;
	unsigned map = command->refuses_map ? 0 : c->job->probe.features & PROBE_MAP;

	if (c->run.profile.description.kind == PGO_KIND_NONE || command->instruments)
		return true;
	if (!command->refuses_map)
		c->run.map = map ? PGO_UNIT_MAP_ASKED : PGO_UNIT_MAP_UNSUPPORTED;
	return probe_add_flags(PGO_COMPILER_CLANG, map | ask_for_outcomes(c), &c->arena, &c->flags);
}

/* The object is as good without a record, so the compile still succeeds. */
static void record(const struct clang_job *c, const struct driver_source *source,
		   const char *object)
{
	struct pgo_error err;

	if (!clang_unit_record(&c->run, source, object, &err)) {
		pgo_error_prefix(&err, "cannot add the unit record");
		messages_warn(COMPILER_WRAPPER, object, err.message);
	}
}

/* The length of a file's own name without its extension. */
static int stem_length(const char *name)
{
	const char *dot = strrchr(name, '.');

	return (int)(dot ? (size_t)(dot - name) : strlen(name));
}

static struct output_candidate *find_outputs(struct clang_job *c)
{
	const struct driver_command *command = &c->job->command;
	struct output_candidate *outputs =
		pgo_arena_alloc(&c->arena, command->sources.count, sizeof(*outputs));

	for (size_t i = 0; outputs && i < command->sources.count; i++) {
		const char *name = basename(command->sources.items[i].path);
		const char *path =
			command->output ? command->output
					: pgo_arena_printf(&c->arena, "%.*s.%s", stem_length(name),
							   name, command->emits_llvm ? "bc" : "o");

		path = path ? driver_command_path(command, &c->arena, path) : NULL;
		if (!path)
			return NULL;
		outputs[i] = outputs_watch(path);
	}
	return outputs;
}

/* Sources of one name in different directories share an output, and the last one gets it. */
static bool is_overwritten(const struct output_candidate *outputs, size_t count, size_t index)
{
	for (size_t i = index + 1; i < count; i++)
		if (strcmp(outputs[i].path, outputs[index].path) == 0)
			return true;
	return false;
}

static int compile(struct clang_job *c)
{
	const struct driver_command *command = &c->job->command;
	struct output_candidate *outputs = find_outputs(c);

	if (!outputs)
		return job_fail_nomem();

	int status = job_run(c->job, &c->flags, NULL);

	relay_destroy(c->relay);
	c->relay = NULL;
	if ((status != 0 && child_was_signalled()) ||
	    (command->output && strcmp(command->output, "-") == 0))
		return status;
	/* When one of several sources has an error, the others are still compiled. */
	for (size_t i = 0; i < command->sources.count; i++)
		if ((status == 0 || outputs_has_changed(&outputs[i])) &&
		    !is_overwritten(outputs, command->sources.count, i))
			record(c, &command->sources.items[i], outputs[i].path);
	return status;
}

/* clang calls it STEM-XXXXXX.o, or STEM.o if it is asked to keep it. */
static bool is_object_of(const struct driver_command *command, const struct driver_source *source,
			 const char *path)
{
	const char *source_name = basename(source->path), *name = basename(path);
	size_t stem = strcspn(source_name, ".");

	for (size_t i = 0; i < command->other_inputs.count; i++)
		if (strcmp(command->other_inputs.items[i], path) == 0)
			return false;
	if (strncmp(name, source_name, stem) != 0)
		return false;
	if (name[stem] == '-')
		return strspn(name + stem + 1, "0123456789abcdef") == strlen("XXXXXX") &&
		       strcmp(name + stem + strlen("-XXXXXX"), ".o") == 0;
	return command->saves_temporaries && stem_length(name) == stem_length(source_name) &&
	       strncmp(name, source_name, (size_t)stem_length(name)) == 0;
}

/* The linker is given the objects in the order of their sources. */
static void record_temporaries(void *user, const word_list *objects)
{
	struct clang_job *c = user;
	const struct driver_command *command = &c->job->command;
	size_t next = 0;

	if (c->relay)
		relay_pause(c->relay);
	for (size_t i = 0; i < objects->count && next < command->sources.count; i++)
		if (is_object_of(command, &command->sources.items[next], objects->items[i]))
			record(c, &command->sources.items[next++], objects->items[i]);
	if (c->relay)
		relay_resume(c->relay);
}

int clang_run_job(const struct job *job)
{
	struct clang_job c = { job, { &job->compiler, &job->command, &job->probe } };
	int status;

	clang_profile_init(&c.run.profile, &job->command);
	if (!choose_flags(&c))
		status = job_fail_nomem();
	else if (job->command.action == DRIVER_COMPILE)
		status = compile(&c);
	else
		status = job_run(job, &c.flags,
				 &(struct before_link_hook){ record_temporaries, &c });
	relay_destroy(c.relay);
	clang_messages_deinit(&c.run.messages);
	clang_profile_deinit(&c.run.profile);
	pgo_vec_deinit(&c.flags);
	pgo_arena_deinit(&c.arena);
	return status;
}
