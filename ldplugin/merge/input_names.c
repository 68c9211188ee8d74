/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/input_names.h"

#include <fnmatch.h>

#define HEX "[0-9a-f]"
#define SIX_RANDOM "??????"

static bool matches_any(const char *text, const char *const *patterns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (fnmatch(patterns[i], text, 0) == 0)
			return true;
	return false;
}

/* What clang and gcc call an object when they compile and link in one command. */
static bool is_temporary(const char *path)
{
	static const char *const patterns[] = { "*-" HEX HEX HEX HEX HEX HEX ".o",
						"cc" SIX_RANDOM ".o", "cc" SIX_RANDOM ".*.o" };
	const char *directory = getenv("TMPDIR");

	if (*path != '/' && !(directory && *directory && pgo_starts_with(path, directory)))
		return false;
	return matches_any(basename(path), patterns, PGO_LENGTH(patterns));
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

/* Whether a driver would put the object before the user's. */
static bool is_startup_file(const char *path)
{
	static const char *const names[] = { "crt[1i].o", "[SMgr]crt1.o", "grcrt1.o", "crtbegin*.o",
					     "clang_rt.crtbegin*.o" };

	return matches_any(basename(path), names, PGO_LENGTH(names));
}

bool merge_is_runtime_file(const char *path)
{
	static const char *const names[] = {
		"crtn.o",
		"crtend*.o",
		"clang_rt.*",
		"libclang_rt.*",
		"libgcc.a",
		"libgcc_eh.a",
		"libgcov.a",
		"libc.a",
		"libc_nonshared.a",
		"libm.a",
		"libc++*.a",
		"libstdc++*.a",
		"libunwind.a",
		"libomp.a",
		"libstd-*.rlib",
		"libcompiler_builtins-*.rlib",
		"libprofiler_builtins-*.rlib",
	};

	return strstr(path, "/lib/rustlib/") || is_startup_file(path) ||
	       matches_any(basename(path), names, PGO_LENGTH(names));
}

/* rustc writes its allocator shim at link time, and applies no profile to it. */
bool merge_is_runtime_symbol(const char *producer, const char *name)
{
	return (!producer || pgo_starts_with(producer, "rustc")) &&
	       strstr(name, "__rust_no_alloc_shim_is_unstable");
}
