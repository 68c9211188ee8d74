/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/input_names.h"

#include "base/patterns.h"

#define HEX "[0-9a-f]"
#define SIX_RANDOM "??????"

/* What clang and gcc call an object when they compile and link in one command. */
static bool is_temporary(const char *path)
{
	PGO_PATTERNS(patterns, "*-" HEX HEX HEX HEX HEX HEX ".o", "cc" SIX_RANDOM ".o",
		     "cc" SIX_RANDOM ".*.o");
	const char *directory = getenv("TMPDIR");

	if (*path != '/' && !(directory && *directory && pgo_starts_with(path, directory)))
		return false;
	return pgo_patterns_match(patterns, basename(path));
}

static const char *portable_path(const char *path, const char *directory)
{
	size_t length = directory ? strlen(directory) : 0;

	if (length > 1 && strncmp(path, directory, length) == 0 && path[length] == '/')
		path += length + 1;
	while (pgo_starts_with(path, "./"))
		path += 2;
	/* rustc makes its temporary directory beside the output. */
	if (*path == '/' || fnmatch("*rustc" SIX_RANDOM "/*", path, 0) == 0)
		return basename(path);
	return path;
}

const char *merge_stored_name(const struct merge_input *input, const char *directory,
			      struct pgo_arena *arena)
{
	const char *source = input->source_file ? basename(input->source_file) : "";
	const char *path = portable_path(input->path, directory);

	if (input->generated)
		return *source && strcmp(source, "ld-temp.o") != 0 && *source != '<' &&
				       !pgo_ends_with(source, ".o")
			       ? pgo_arena_printf(arena, "LTO(%s)", source)
			       : "LTO";
	if (input->member)
		return pgo_arena_printf(arena, "%s(%s)", path,
					portable_path(input->member, directory));
	if (is_temporary(input->path))
		return *source ? pgo_arena_strdup(arena, source) : "(temporary)";
	return pgo_arena_strdup(arena, path);
}
