/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/additions.h"

#include <stdio.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/mapping.h"
#include "base/scratch.h"
#include "launcher/bitcode_scan.h"
#include "launcher/gold_errors.h"
#include "launcher/preloading.h"
#include "preload/protocol.h"
#include "toolchain/map_flags.h"

#define LLVM_PLUGIN "LLVMgold"
#define ORPHANS_SCRIPT "block-map.ld"

struct chooser {
	const struct attempt_request *request;
	const struct linker_command *command;
	struct additions *additions;
	bool preloads_library;
};

/* Running out of memory is remembered in the environment. */
static PGO_PRINTF(2, 3) const char *text_of(struct chooser *c, const char *format, ...)
{
	struct environment *environment = &c->additions->environment;
	va_list args;

	va_start(args, format);

	const char *text = pgo_arena_vprintf(&environment->arena, format, args);

	va_end(args);
	environment->failed |= !text;
	return text ? text : "";
}

static void add_word(struct chooser *c, word_list *list, const char *word)
{
	c->additions->environment.failed |= !pgo_vec_push(list, word);
}

#define add_first(c, word) add_word(c, &(c)->additions->changes.first, word)
#define add_last(c, word) add_word(c, &(c)->additions->changes.last, word)

static bool make_object_directory(struct chooser *c)
{
	struct additions *additions = c->additions;
	struct pgo_error err;

	additions->objects = pgo_scratch_create("pgometa-link", &err);
	environment_set(&additions->environment, PRELOAD_ENV_OBJECTS, additions->objects);
	return additions->objects;
}

/* mold goes by the plugin's name to know whether it is LLVM's. */
static const char *name_for_mold(struct chooser *c)
{
	const char *name =
		text_of(c, "%s/%s", c->additions->objects, basename(c->command->lto_plugin));

	return symlink(c->additions->library, name) == 0 ? name : NULL;
}

static void add_plugin(struct chooser *c, int events)
{
	const struct linker_command *command = c->command;
	struct additions *additions = c->additions;
	bool has_directory = command->lto_plugin && make_object_directory(c);

	if (command->family == FAMILY_MOLD)
		additions->changes.lto_plugin = has_directory ? name_for_mold(c) : NULL;
	else if (command->lto_plugin)
		additions->changes.lto_plugin = additions->library;
	else
		add_first(c, text_of(c, "-plugin=%s", additions->library));
	environment_set(&additions->environment, PRELOAD_ENV_EVENTS, text_of(c, "%d", events));
	environment_set(&additions->environment, PRELOAD_ENV_LTO_PLUGIN, command->lto_plugin);
}

static void add_trace(struct chooser *c)
{
	c->additions->uses_trace = true;
	add_first(c, "--trace");
}

/* Through a pipe, a map can neither be cut short nor be given a name that the linker expands. */
static void add_map(struct chooser *c, int map)
{
	c->additions->uses_map = true;
	add_first(c, text_of(c, "-Map=/proc/self/fd/%d", map));
}

static bool can_preload_into(const char *program)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_open(program, &err);
	bool dynamic = obj && pgo_section_named(obj, ".interp");

	pgo_object_destroy(obj);
	return dynamic;
}

static const char *files_wanted_from_lld(struct chooser *c)
{
	const output_candidates *outputs = c->request->outputs;
	const char *list = "\n";

	if (linker_command_has(c->command, "save-temps") &&
	    !linker_command_mentions(c->command, "save-temps="))
		return "*";
	if (linker_command_mentions(c->command, "save-temps=prelink") ||
	    linker_command_mentions(c->command, "plugin-opt=save-temps"))
		return "*";
	for (size_t i = 0; i < outputs->count; i++)
		list = text_of(c, "%s%s\n", list, outputs->items[i].path);
	for (size_t i = 0; i < c->command->arguments.count; i++) {
		const char *path = strstr(c->command->arguments.items[i], "obj-path=");

		if (path)
			list = text_of(c, "%s%s\n", list, path + strlen("obj-path="));
	}
	return list;
}

static void keep_lld_objects(struct chooser *c)
{
	if (!can_preload_into(c->command->path) || !make_object_directory(c))
		return;
	add_first(c, "--save-temps=prelink");
	environment_set(&c->additions->environment, PRELOAD_ENV_WANTED, files_wanted_from_lld(c));
	c->preloads_library = c->additions->changes_lto = true;
}

/* An option goes to the nearest plugin before it, and ours is never after the LTO plugin. */
static void add_lto_map_flags(struct chooser *c)
{
	if (!linker_command_mentions(c->command, "basic-block-address-map"))
		add_last(c, c->command->family == FAMILY_LLD ? MAP_FLAGS_LLD
							     : "-plugin-opt=" MAP_FLAGS_BACKEND);
	if (!linker_command_mentions(c->command, "-pgo-analysis-map="))
		add_last(c, "-plugin-opt=" MAP_FLAGS_COUNTS);
	c->additions->changes_lto |= c->additions->changes.last.count != 0;
}

static void prepare_llvm_lto(struct chooser *c, enum attempt_level level)
{
	const struct linker_command *command = c->command;
	bool is_lld = command->family == FAMILY_LLD;
	bool adds_flags = c->request->from_compiler_wrapper;
	struct bitcode_scan scan = { 0 };

	if (!is_lld && !(command->lto_plugin && strstr(basename(command->lto_plugin), LLVM_PLUGIN)))
		return;
	if (is_lld || adds_flags)
		scan = bitcode_scan(command, adds_flags);
	if (!is_lld || scan.found)
		c->additions->lto_flags = is_lld ? MERGE_LTO_FLAGS_LLD : MERGE_LTO_FLAGS_GOLD;
	if (level != ATTEMPT_FULL)
		return;
	if (is_lld && scan.found && c->additions->library)
		keep_lld_objects(c);
	if (adds_flags && scan.has_profile)
		add_lto_map_flags(c);
}

static void observe(struct chooser *c, enum attempt_level level, int events, int map)
{
	const struct linker_command *command = c->command;
	bool is_gnu = command->family == FAMILY_BFD || command->family == FAMILY_GOLD;

	c->additions->library = pgo_installed_library(PRELOAD_LINKER_LIBRARY);
	if (c->additions->library && (is_gnu || command->lto_plugin))
		add_plugin(c, events);
	if (!is_gnu)
		add_trace(c);
	if (map >= 0)
		add_map(c, map);
	prepare_llvm_lto(c, level);
}

static bool replaces_default_script(const struct linker_command *command)
{
	const char *path = linker_command_script(command);
	struct pgo_bytes text;
	struct pgo_error err;

	if (!path || !pgo_mapping_open(path, &text, &err))
		return false;

	bool replaces = text.size && !memmem(text.data, text.size, "INSERT", strlen("INSERT"));

	pgo_mapping_deinit(&text);
	return replaces;
}

/* -T would displace ld.bfd's own script. One that is named as an input adds to it. */
static void place_orphans(struct chooser *c)
{
	char *script = pgo_installed_library(ORPHANS_SCRIPT);

	if (script && (c->command->family != FAMILY_BFD || replaces_default_script(c->command)))
		add_last(c, "-T");
	if (script)
		add_last(c, text_of(c, "%s", script));
	free(script);
}

bool additions_choose(const struct attempt_request *request, enum attempt_level level, int events,
		      int map, struct additions *ret)
{
	struct chooser c = { request, request->command, ret };

	*ret = (struct additions){ 0 };
	if (level != ATTEMPT_PLAIN)
		observe(&c, level, events, map);
	if (request->from_compiler_wrapper && gold_errors_expected(c.command)) {
		ret->tolerates_gold_errors = true;
		add_first(&c, "--noinhibit-exec");
		environment_set(&ret->environment, "LANGUAGE", "C");
	}
	if (request->places_orphans)
		place_orphans(&c);
	ret->preloaded =
		preloading_set(&ret->environment, c.preloads_library ? ret->library : NULL);
	return !ret->environment.failed;
}

void additions_deinit(struct additions *additions)
{
	if (additions->preloaded >= 0)
		close(additions->preloaded);
	pgo_scratch_destroy(additions->objects);
	free(additions->library);
	environment_deinit(&additions->environment);
	pgo_vec_deinit(&additions->changes.first);
	pgo_vec_deinit(&additions->changes.last);
}
