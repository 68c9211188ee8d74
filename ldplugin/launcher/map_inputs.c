/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/map_inputs.h"

#include "launcher/linker_map.h"

bool map_inputs_wanted(const struct linker_command *command)
{
	if (command->family != FAMILY_LLD && command->family != FAMILY_MOLD)
		return false;
	/* mold 1.10 crashes on the map of a symbol that --defsym made. */
	if (command->family == FAMILY_MOLD && linker_command_has(command, "defsym"))
		return false;
	return linker_command_has(command, "s strip-all") &&
	       !linker_command_has(command, "Map M print-map cref");
}

static bool name_code_sections(const char *path, struct pgo_names *ret)
{
	struct pgo_error err;
	struct pgo_object *output = pgo_object_open(path, &err);
	bool ok = output || err.fault != PGO_E_NOMEM;

	for (size_t i = 0; ok && output && i < output->code.count; i++) {
		const char *name = output->sections[output->code.items[i]].name;

		ok = pgo_names_add(ret, name, strlen(name)) != PGO_NO_INDEX;
	}
	pgo_object_destroy(output);
	return ok;
}

/* The addresses of sections that are not loaded overlap the code's. */
static bool place_section(struct merge *merge, uint32_t input, const struct map_entry *entry,
			  const struct pgo_names *code)
{
	struct map_text output = entry->output_section;

	if (!output.length || pgo_names_find(code, output.start, output.length) == PGO_NO_INDEX)
		return true;

	char *name = strndup(entry->section.start, entry->section.length);

	if (!name)
		return false;
	merge_place(merge, input, name, entry->address, entry->size);
	free(name);
	return true;
}

bool map_inputs_add(struct input_trace *trace, struct pgo_bytes map, const char *output)
{
	struct linker_map lines = linker_map_over(map);
	struct pgo_names code = { 0 };
	struct map_entry entry;
	bool ok = name_code_sections(output, &code), understood = false;

	while (ok && linker_map_next(&lines, &entry)) {
		uint32_t number =
			pgo_names_find(&trace->names, entry.file.start, entry.file.length);

		understood = true;
		if (number >= trace->files.count)
			continue;
		trace->files.items[number].in_map = true;
		ok = place_section(trace->merge, trace->files.items[number].input, &entry, &code);
	}
	input_trace_finish(trace, understood);
	pgo_names_deinit(&code);
	return ok;
}
