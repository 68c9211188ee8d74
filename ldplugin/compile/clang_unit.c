/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_unit.h"

#include "base/mapping.h"
#include "base/paths.h"
#include "codec/bitcode.h"
#include "compile/clang_includes.h"
#include "compile/clang_outcomes.h"
#include "compile/clang_rerun.h"
#include "compile/object_record.h"
#include "elf/object.h"

struct builder {
	const struct clang_run *run;
	const struct driver_source *source;
	bool can_reread; /* it is no pipe */
	struct pgo_bytes image;

	struct definitions definitions;
	struct clang_evidence evidence;
	struct pgo_unit unit;
};

/* Runs clang's front end again, and replaces the definitions with those of the IR. */
static bool read_ir(struct builder *b)
{
	struct definitions definitions = { 0 };
	struct pgo_bytes text = { 0 };
	struct pgo_error err;
	bool ok =
		b->can_reread &&
		clang_rerun(b->run->compiler, b->run->command, b->source, CLANG_RERUN_IR, &text) &&
		definitions_read_ir(&definitions, text, &err);

	if (ok) {
		definitions_deinit(&b->definitions);
		b->definitions = definitions;
	} else {
		definitions_deinit(&definitions);
	}
	pgo_mapping_deinit(&text);
	return ok;
}

/*
 * Whether the source seems to exempt a function from profiling, directly or through a macro. Many
 * sound builds have absent functions, and reading the IR of all those units would take too long.
 */
static bool mentions_exemption(const struct builder *b)
{
	return b->can_reread && clang_includes_may_have(b->run, b->source, SOURCE_HINT_EXEMPTION);
}

static bool list_for_ir_profile(struct builder *b, struct pgo_error *err)
{
	unsigned doubts;

	/* Without a line for any of the object's functions, the trace went elsewhere. */
	if (!b->run->messages.reads_trace ||
	    (!b->run->messages.functions.count && b->definitions.flags.count))
		return true;
	if (!clang_outcomes_of_ir_profile(&b->evidence, &b->unit, &doubts, err))
		return false;
	b->unit.flags |= PGO_UNIT_COMPLETE;

	bool doubtful = (doubts & CLANG_DOUBT_LINKAGE) ||
			((doubts & CLANG_DOUBT_ABSENT) && mentions_exemption(b));

	if (!doubtful || !read_ir(b))
		return true;
	b->unit.functions.count = 0;
	return clang_outcomes_of_ir_profile(&b->evidence, &b->unit, &doubts, err);
}

/* Without the IR we do not hear of always_inline functions, which then seem to be gone. */
static bool seems_to_have_lost_statics(const struct pgo_unit *unit)
{
	for (size_t i = 0; i < unit->functions.count; i++)
		if (unit->functions.items[i].flags &
		    (PGO_UNIT_FUNCTION_MOVED | PGO_UNIT_FUNCTION_REMOVED))
			return true;
	return false;
}

static bool list_for_front_end_profile(struct builder *b, struct pgo_error *err)
{
	const struct clang_run *run = b->run;
	const bool *warned = run->messages.warned;
	bool heard =
		run->saw_warnings && (warned[CLANG_MISMATCHED] ||
				      !clang_includes_may_have(run, b->source, SOURCE_HINT_PRAGMA));
	/* The warnings do not say which source they are about. */
	bool settled = heard && !warned[CLANG_MISMATCHED] &&
		       !(warned[CLANG_UNPROFILED] && run->command->sources.count > 1);

	b->evidence.may_lack_functions =
		!heard || warned[CLANG_MISSING] || warned[CLANG_UNPROFILED];
	b->evidence.lacks_whole_unit = settled && warned[CLANG_UNPROFILED];
	if (!settled && !read_ir(b))
		return true;
	b->unit.flags |= PGO_UNIT_COMPLETE;
	if (!clang_outcomes_of_front_end_profile(&b->evidence, &b->unit, err))
		return false;

	bool doubtful = settled && warned[CLANG_MISSING] &&
			(seems_to_have_lost_statics(&b->unit) || mentions_exemption(b));

	if (!doubtful || !read_ir(b))
		return true;
	b->unit.functions.count = 0;
	return clang_outcomes_of_front_end_profile(&b->evidence, &b->unit, err);
}

/* The lines of one source stand together. Returns the name by which clang knew it. */
static const char *select_lines(struct builder *b)
{
	const struct clang_messages *messages = &b->run->messages;
	const char *name = b->source->path;
	size_t first = 0, end;

	if (b->run->command->sources.count == 1 && messages->functions.count)
		name = messages->functions.items[0].source;
	while (first < messages->functions.count &&
	       strcmp(messages->functions.items[first].source, name) != 0)
		first++;
	for (end = first; end < messages->functions.count &&
			  strcmp(messages->functions.items[end].source, name) == 0;)
		end++;
	b->evidence.functions = end > first ? &messages->functions.items[first] : NULL;
	b->evidence.function_count = end - first;
	return name;
}

static bool list_functions(struct builder *b, struct pgo_error *err)
{
	const struct clang_run *run = b->run;
	struct pgo_unit_profile *profile = &b->unit.profile;

	b->evidence = (struct clang_evidence){ &run->profile.data, &b->definitions,
					       .uses_context = profile->kind == PGO_KIND_CS_IR };
	b->evidence.static_prefix =
		clang_profile_static_prefix(&run->profile, run->command, select_lines(b));
	if (!definitions_read_object(&b->definitions, b->image, err))
		return false;
	if (profile->kind == PGO_KIND_FRONT_END ? list_for_front_end_profile(b, err)
						: list_for_ir_profile(b, err))
		return true;
	if (err->fault == PGO_E_NOMEM)
		return false;
	b->unit.functions.count = 0;
	b->unit.flags &= ~(unsigned)PGO_UNIT_COMPLETE;
	profile->state = PGO_STATE_DAMAGED;
	profile->problem = pgo_arena_strdup(&b->unit.arena, err->message);
	return true;
}

static bool describe(struct builder *b, struct pgo_error *err)
{
	const struct clang_run *run = b->run;
	const struct driver_command *command = run->command;
	struct pgo_unit *unit = &b->unit;
	const char *file = driver_command_path(command, &unit->arena, b->source->path);

	unit->source = pgo_path_relative(&unit->arena, b->source->path);
	if (!file || !unit->source || run->messages.failed)
		return pgo_fail_nomem(err);
	b->can_reread = strcmp(b->source->path, "-") != 0 && pgo_is_regular_file(file);
	unit->compiler = PGO_COMPILER_CLANG;
	unit->compiler_version = run->probe->version;
	unit->optimisation = command->optimisation;
	unit->flags = (command->instruments ? PGO_UNIT_INSTRUMENTED : 0) |
		      (run->profile.data.coverage_only ? PGO_UNIT_COVERAGE_ONLY : 0) |
		      (pgo_is_bitcode(b->image) ? PGO_UNIT_LTO : 0);
	unit->map = run->map;
	if (unit->map == PGO_UNIT_MAP_UNSUPPORTED)
		unit->map_problem = "this clang cannot write one for this target and assembler";
	unit->profile = run->profile.description;
	/* With a remapping file, clang finds functions under names that we would not try. */
	if (command->instruments || !clang_profile_has_functions(&run->profile) ||
	    driver_command_value(command, "-fprofile-remapping-file"))
		return true;
	return list_functions(b, err);
}

bool clang_unit_record(const struct clang_run *run, const struct driver_source *source,
		       const char *object, struct pgo_error *err)
{
	struct builder b = { run, source };

	if (!pgo_is_regular_file(object))
		return true;
	if (!pgo_mapping_open(object, &b.image, err))
		return false;

	bool ok = !(pgo_is_elf(b.image) || pgo_is_bitcode(b.image)) ||
		  (describe(&b, err) && object_record_add(object, b.image, &b.unit, err));

	pgo_unit_deinit(&b.unit);
	definitions_deinit(&b.definitions);
	pgo_mapping_deinit(&b.image);
	return ok;
}
