/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "producers/rust.h"

#include <fnmatch.h>

#define DIGITS "0123456789"

static const char *const crates[] = {
	"__rustc",     "addr2line",    "adler",
	"adler2",      "alloc",	       "compiler_builtins",
	"core",	       "gimli",	       "hashbrown",
	"memchr",      "miniz_oxide",  "object",
	"panic_abort", "panic_unwind", "rustc_demangle",
	"std",	       "std_detect",   "unwind",
};

bool pgo_rust_is_mangled(const char *symbol)
{
	return pgo_starts_with(symbol, "_R") ||
	       fnmatch("_ZN*17h????????????????E*", symbol, 0) == 0;
}

/* `text` starts with a length and that many bytes, with "_" between them if they start with one. */
static bool names_crate(const char *text)
{
	char *name;
	size_t length = strtoul(text, &name, 10);

	name += pgo_starts_with(name, "__");
	for (size_t i = 0; i < PGO_LENGTH(crates); i++)
		if (strlen(crates[i]) == length && pgo_starts_with(name, crates[i]))
			return true;
	return false;
}

/* In the "v0" mangling, the first crate comes as "Cs", a hash, "_" and its name. */
static bool is_in_v0(const char *symbol)
{
	const char *root = strstr(symbol, "Cs"), *end = root ? strchr(root, '_') : NULL;

	return end && names_crate(end + 1);
}

/* In the older one the first name is a crate's, or that of an impl such as "<T as core::fmt>". */
static bool is_in_legacy(const char *symbol)
{
	const char *path = symbol + strlen("_ZN");

	if (!pgo_rust_is_mangled(symbol))
		return false;
	if (!pgo_starts_with(path + strspn(path, DIGITS), "_$LT$"))
		return names_crate(path);
	return strstr(path, "$core..") || strstr(path, "$alloc..") || strstr(path, "$std..");
}

bool pgo_rust_is_library_symbol(const char *symbol)
{
	if (pgo_starts_with(symbol, "_R"))
		return is_in_v0(symbol);
	if (pgo_starts_with(symbol, "_ZN"))
		return is_in_legacy(symbol);
	return pgo_starts_with(symbol, "__rust_") || pgo_starts_with(symbol, "__rdl_") ||
	       pgo_starts_with(symbol, "rust_eh_personality") ||
	       strcmp(symbol, "rust_begin_unwind") == 0 || strcmp(symbol, "rust_panic") == 0;
}
