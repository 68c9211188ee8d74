/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/feed.h"

#include "launcher/map_files.h"
#include "merge/diagnostics.h"

void feed_foresee(struct merge *merge, const struct link_command *command)
{
	for (size_t i = 0; i < command->inputs.count; i++) {
		const char *path = command->inputs.items[i];

		if (pgo_ends_with(path, ".o") && strcmp(path, command->output) != 0)
			merge_add_input(merge,
					&(struct merge_source){ path, .role = MERGE_PREFETCHED });
	}
}

static void offer_files(struct merge *merge, struct map_files *files, const char *output)
{
	for (size_t i = 0; i < files->all.count; i++) {
		struct map_file *file = &files->all.items[i];
		struct pgo_error note;

		file->input =
			file->source.path ? merge_add_input(merge, &file->source) : PGO_NO_INDEX;
		/* The linker's own sections have names such as "<internal>" and "linker stubs". */
		if (file->source.path || file->source.generated ||
		    !(is_object_name(file->name) || pgo_ends_with(file->name, ")")))
			continue;
		pgo_error_set(&note, PGO_E_SYSTEM, "%s is not checked: it is gone after the link",
			      file->name);
		merge_print_diagnostic(PGO_SEVERITY_WARNING, output, note.message);
	}
}

/* The addresses of sections that are not loaded, and of discarded ones, overlap the code's. */
static bool place_code(struct merge *merge, const struct map_files *files, struct pgo_bytes map,
		       const struct pgo_names *code)
{
	struct linker_map lines = linker_map_over(map);
	struct map_entry entry;

	while (linker_map_next(&lines, &entry)) {
		struct map_text section = entry.output_section;

		if (!entry.size || !section.length ||
		    pgo_names_find(code, section.start, section.length) == PGO_NO_INDEX)
			continue;

		char *name = strndup(entry.section.start, entry.section.length);

		if (!name)
			return false;
		merge_place(merge, map_files_of(files, &entry)->input, name, entry.address,
			    entry.size);
		free(name);
	}
	return true;
}

static bool name_code_sections(const struct pgo_object *output, struct pgo_names *ret)
{
	for (size_t i = 0; i < output->code.count; i++) {
		const char *name = output->sections[output->code.items[i]].name;

		if (pgo_names_add(ret, name, strlen(name)) == PGO_NO_INDEX)
			return false;
	}
	return true;
}

bool feed_map(struct merge *merge, const struct link_command *command, struct pgo_bytes map,
	      const char *lto_path)
{
	struct pgo_error err;
	struct pgo_object *output = pgo_object_open(command->output, &err);
	struct pgo_names code = { 0 };
	struct map_files files;

	/* What to do about such an output is for merge_finish_link to say. */
	if (!output)
		return err.fault != PGO_E_NOMEM;
	if (pgo_object_is_relocatable(output)) {
		pgo_object_destroy(output);
		return true;
	}

	bool ok =
		map_files_read(&files, map, command, lto_path) && name_code_sections(output, &code);

	if (ok) {
		offer_files(merge, &files, command->output);
		ok = place_code(merge, &files, map, &code);
	}
	if (files.has_llvm_lto)
		merge_expect_lto(merge, linker_map_over(map).layout == MAP_LLD
						? MERGE_LTO_FLAGS_LLD
						: MERGE_LTO_FLAGS_GOLD);
	map_files_free(&files);
	pgo_names_deinit(&code);
	pgo_object_destroy(output);
	return ok;
}
