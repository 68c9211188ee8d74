/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The plugin is passive: it claims no file and adds none, so the linker writes what it would have
 * written anyway. It judges in an exit handler, because the cleanup hook is not told whether the
 * link succeeded, cannot fail it safely, and comes before other plugins have tidied up.
 */
#include "plugin/hooks.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fail.h"
#include "merge/finish_link.h"
#include "plugin/gcc_resolution.h"
#include "plugin/lto_directory.h"

/* Hooks are given no context. */
static struct {
	struct merge *merge; /* NULL if memory ran out */
	struct merge_options options;
	char *output;
	pid_t linker;
	bool gold;
	bool beside_gcc_lto;
	struct lto_directory lto_directory;
	int spare; /* a descriptor: gold uses up all the others, and frees one only for itself */
} plugin;

static void hold_spare(void)
{
	plugin.spare = open("/", O_PATH | O_CLOEXEC);
}

static void release_spare(void)
{
	if (plugin.spare >= 0)
		close(plugin.spare);
}

/* For lack of memory. */
static void drop_merge(void)
{
	merge_destroy(plugin.merge);
	plugin.merge = NULL;
}

static void add_input(const struct ld_plugin_input_file *file, enum merge_role role, bool generated)
{
	struct merge_source source = { .path = file->name,
				       .offset = (uint64_t)file->offset,
				       .role = role,
				       .generated = generated };

	release_spare();
	if (plugin.merge)
		merge_add_input(plugin.merge, &source);
	hold_spare();
}

static enum ld_plugin_status claim_file(const struct ld_plugin_input_file *file, int *claimed)
{
	*claimed = 0;
	add_input(file, merge_role_of_shown_file(plugin.gold, (uint64_t)file->offset), false);
	return LDPS_OK;
}

static enum ld_plugin_status claim_file_v2(const struct ld_plugin_input_file *file, int *claimed,
					   int known_used)
{
	*claimed = 0;
	if (known_used)
		add_input(file, MERGE_LINKED, false);
	return LDPS_OK;
}

/* gold shows here what LTO made, and the archive members that this code then needs. */
static enum ld_plugin_status new_input(const struct ld_plugin_input_file *file)
{
	add_input(file, MERGE_LINKED, !file->offset);
	return LDPS_OK;
}

/* The LTO plugin comes before ours, so it has just generated its objects. */
static enum ld_plugin_status all_symbols_read(void)
{
	if (!lto_directory_add_objects(&plugin.lto_directory, plugin.merge))
		drop_merge();
	return LDPS_OK;
}

static void finish(int status, void *unused)
{
	(void)unused;
	/* A child of the linker that exits runs this too. */
	if (getpid() != plugin.linker)
		return;
	release_spare();

	bool ok = true;

	if (status == 0 && plugin.merge && plugin.beside_gcc_lto &&
	    !gcc_resolution_add_inputs(plugin.merge))
		drop_merge();
	if (status == 0)
		ok = merge_finish_link(plugin.merge, &plugin.options, plugin.output);
	else
		merge_abandon_link(&plugin.options);
	lto_directory_deinit(&plugin.lto_directory);
	merge_destroy(plugin.merge);
	free(plugin.output);
	if (!ok) {
		fflush(NULL);
		_exit(EXIT_FAILURE);
	}
}

static int has_name(struct dl_phdr_info *library, size_t size, void *name)
{
	(void)size;
	return strstr(library->dlpi_name, name) != NULL;
}

static bool is_loaded(const char *name)
{
	return dl_iterate_phdr(has_name, (void *)name);
}

/* The parts of the transfer vector that matter to us. */
struct linker {
	ld_plugin_message message;
	ld_plugin_register_claim_file register_claim_file;
	plugin_register_claim_v2 *register_claim_file_v2;
	ld_plugin_register_new_input register_new_input;
	ld_plugin_register_all_symbols_read register_all_symbols_read;
	const char *output;
};

static struct linker read_vector(const struct ld_plugin_tv *entry)
{
	struct linker linker = { .output = "a.out" };

	for (; entry->tv_tag != LDPT_NULL; entry++) {
		switch ((int)entry->tv_tag) {
		case LDPT_MESSAGE:
			linker.message = entry->tv_u.tv_message;
			break;
		case LDPT_REGISTER_CLAIM_FILE_HOOK:
			linker.register_claim_file = entry->tv_u.tv_register_claim_file;
			break;
		case PLUGIN_REGISTER_CLAIM_FILE_HOOK_V2:
			memcpy((void *)&linker.register_claim_file_v2, &entry->tv_u,
			       sizeof(linker.register_claim_file_v2));
			break;
		case LDPT_REGISTER_NEW_INPUT_HOOK:
			linker.register_new_input = entry->tv_u.tv_register_new_input;
			break;
		case LDPT_GOLD_VERSION:
			plugin.gold = true;
			break;
		case LDPT_OUTPUT_NAME:
			linker.output = entry->tv_u.tv_string;
			break;
		case LDPT_REGISTER_ALL_SYMBOLS_READ_HOOK:
			linker.register_all_symbols_read = entry->tv_u.tv_register_all_symbols_read;
			break;
		default:
			break;
		}
	}
	return linker;
}

static bool read_options(const struct ld_plugin_tv *entry, struct pgo_error *err)
{
	for (; entry->tv_tag != LDPT_NULL; entry++)
		if (entry->tv_tag == LDPT_OPTION &&
		    !merge_options_set(&plugin.options, entry->tv_u.tv_string, err))
			return false;
	return true;
}

static bool attach(const struct linker *linker, struct pgo_error *err)
{
	if (!linker->register_claim_file)
		return pgo_fail(err, PGO_E_VERSION,
				"this linker does not show its inputs; use pgometa-link");
	plugin.output = strdup(linker->output);
	plugin.linker = getpid();
	if (!plugin.output || on_exit(finish, NULL) != 0)
		return pgo_fail_nomem(err);
	hold_spare();
	merge_begin_link(&plugin.options);
	plugin.beside_gcc_lto = is_loaded("liblto_plugin");
	if (!linker->register_new_input && linker->register_all_symbols_read &&
	    (is_loaded("LLVMgold") || plugin.beside_gcc_lto) &&
	    lto_directory_init(&plugin.lto_directory))
		linker->register_all_symbols_read(all_symbols_read);
	plugin.merge = merge_create(true);
	if (plugin.merge && is_loaded("LLVMgold"))
		merge_expect_lto(plugin.merge, MERGE_LTO_FLAGS_GOLD ", before pgometa's -plugin");
	linker->register_claim_file(claim_file);
	if (linker->register_claim_file_v2)
		linker->register_claim_file_v2(claim_file_v2);
	if (linker->register_new_input)
		linker->register_new_input(new_input);
	return true;
}

enum ld_plugin_status plugin_start(const struct ld_plugin_tv *vector)
{
	struct linker linker = read_vector(vector);
	struct pgo_error err;

	/* gold starts a plugin again each time that it is named. */
	if (read_options(vector, &err) && (plugin.linker || attach(&linker, &err)))
		return LDPS_OK;
	/* ld.bfd's formatter knows little but %s. */
	if (linker.message)
		linker.message(
			LDPL_FATAL, "pgometa: %s%s", err.message,
			err.fault == PGO_E_FORMAT
				? "; an option for the LTO plugin must come before pgometa's "
				  "-plugin, and pgometa-ld(7) lists our own"
				: "");
	return LDPS_ERR;
}
