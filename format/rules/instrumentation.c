/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "rules/instrumentation.h"

#include <stdio.h>

#include "elf/go_build_info.h"
#include "elf/symbols.h"

/* What the constructor of each object that GCC instruments calls. */
#define GCOV_ENTRY "__gcov_init"

struct sign {
	const char *name, *evidence;
};

/* These survive stripping. */
static const struct sign sections[] = {
	{ "__llvm_prf_cnts", "it has LLVM's profile counters (section __llvm_prf_cnts)" },
	{ ".gcov_info", "it has GCC's profile data (section .gcov_info)" },
	{ ".bolt.instr.counters", "it has BOLT's profile counters (section .bolt.instr.counters)" },
};

/* Prefixes of the counters' own names, which no runtime defines. */
static const struct sign symbols[] = {
	{ "__gcov0.", "it has GCC's arc counters (symbols __gcov0.*)" },
	{ "__llvm_gcov_ctr", "it has clang's coverage counters (symbols __llvm_gcov_ctr*)" },
};

#define MEMPROF_ENTRY "__memprof_init"
#define MEMPROF_EVIDENCE "it starts MemProf's runtime (symbol " MEMPROF_ENTRY ")"
#define GPROF_EVIDENCE "it was linked with -pg, and writes gmon.out (symbol __monstartup)"

/* What -pg makes each function call, on one target or another. */
static const char *const gprof_hooks[] = { "mcount", "_mcount", "__gnu_mcount_nc", "__fentry__" };

static const char *find_in_sections(const struct pgo_object *obj)
{
	for (uint32_t i = 1; i < obj->section_count; i++)
		for (size_t s = 0; s < PGO_LENGTH(sections); s++)
			if (obj->sections[i].size &&
			    strcmp(obj->sections[i].name, sections[s].name) == 0)
				return sections[s].evidence;
	return NULL;
}

/* Linux calls the same hooks for tracing, which writes no file. */
static bool is_kernel_code(const struct pgo_object *obj)
{
	return pgo_section_named(obj, ".modinfo") || pgo_section_named(obj, "__mcount_loc");
}

/* In .symtab, the name of an imported symbol carries its version. */
static bool is_named(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return strncmp(symbol, name, length) == 0 && (!symbol[length] || symbol[length] == '@');
}

/* What a file's symbols refer to or define, apart from counters. */
struct runtime_symbols {
	bool calls_gcov, calls_gprof, calls_memprof, defines_memprof;
};

static void observe_reference(const char *name, struct runtime_symbols *runtime)
{
	runtime->calls_gcov |=
		strcmp(name, GCOV_ENTRY) == 0 || strcmp(name, "llvm_gcda_start_file") == 0;
	runtime->calls_memprof |= is_named(name, MEMPROF_ENTRY);
	for (size_t i = 0; i < PGO_LENGTH(gprof_hooks); i++)
		runtime->calls_gprof |= is_named(name, gprof_hooks[i]);
}

static const char *find_counter(const struct pgo_symbol *symbol)
{
	for (size_t i = 0; symbol->type == STT_OBJECT && i < PGO_LENGTH(symbols); i++)
		if (pgo_starts_with(symbol->name, symbols[i].name))
			return symbols[i].evidence;
	return NULL;
}

static const char *find_in_symbols(const struct pgo_object *obj, struct runtime_symbols *runtime)
{
	for (size_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (!symbol->defined) {
			observe_reference(symbol->name, runtime);
			continue;
		}

		const char *evidence = find_counter(symbol);

		if (evidence)
			return evidence;
		runtime->defines_memprof |= strcmp(symbol->name, MEMPROF_ENTRY) == 0;
	}
	/* A program holds MemProf's runtime itself, where a library only refers to it. */
	if (runtime->calls_memprof ||
	    (runtime->defines_memprof && pgo_section_named(obj, ".interp")))
		return MEMPROF_EVIDENCE;
	if (runtime->calls_gprof && !is_kernel_code(obj))
		return "it was compiled with -pg, and calls gprof's counter (symbol mcount)";
	return NULL;
}

/*
 * The next string from `at` on that ends in `quoted`, less its closing quote; NULL if there is
 * none. The quote keeps the text that is looked for from matching in our own programs.
 */
static const char *find_ending(struct pgo_bytes bytes, size_t at, const char *quoted)
{
	char needle[64];
	size_t length = (size_t)snprintf(needle, sizeof(needle), "%s", quoted) - 1;

	needle[length] = '\0';
	return at < bytes.size ? memmem(bytes.data + at, bytes.size - at, needle, length + 1)
			       : NULL;
}

static bool holds_gcov_runtime(struct pgo_bytes bytes)
{
	return find_ending(bytes, 0, "GCOV_PREFIX_STRIP'");
}

static bool holds_gcov_entry(struct pgo_bytes bytes)
{
	return find_ending(bytes, 0, GCOV_ENTRY "'");
}

/* Unlike LLVM_PROFILE_FILE, this variable is known to the runtime alone. */
static bool holds_llvm_runtime(struct pgo_bytes bytes)
{
	return find_ending(bytes, 0, "__LLVM_PROFILE_RT_INIT_ONCE'");
}

static bool holds_gprof_runtime(struct pgo_bytes bytes)
{
	return find_ending(bytes, 0, "_mcleanup: gmon.out: %s\n'");
}

static bool holds_gprof_entry(struct pgo_bytes bytes)
{
	return find_ending(bytes, 0, "__monstartup'");
}

/* Tools that read such files hold a bare suffix, a glob or a format instead of a file's name. */
static bool holds_gcda_name(struct pgo_bytes bytes)
{
	const char *start = (const char *)bytes.data;

	for (const char *suffix = start;
	     (suffix = find_ending(bytes, (size_t)(suffix - start) + 1, ".gcda'"));) {
		const char *name = suffix;

		while (name > start && (unsigned char)name[-1] >= ' ' && !strchr("/*%", name[-1]))
			name--;
		if (name < suffix && suffix[-1] != ' ' &&
		    (name == start || (name[-1] != '*' && name[-1] != '%')))
			return true;
	}
	return false;
}

/* Tests the sections whose names begin with `prefix`. One that cannot be read is no evidence. */
static bool any_section(const struct pgo_object *obj, const char *prefix,
			bool (*test)(struct pgo_bytes))
{
	struct pgo_error ignored;
	struct pgo_bytes bytes;

	for (uint32_t i = 1; i < obj->section_count; i++)
		if (pgo_starts_with(obj->sections[i].name, prefix) &&
		    pgo_section_stored_data(obj, i, &bytes, &ignored) && test(bytes))
			return true;
	return false;
}

#define GCDA_EVIDENCE "it holds the name of a .gcda file, and uses the gcov runtime that writes it"

/* gcov's counters have no section of their own, so in a stripped file only strings are left. */
static const char *find_in_strings(const struct pgo_object *obj, bool calls_runtime)
{
	bool relocatable = pgo_object_is_relocatable(obj);

	if (relocatable && any_section(obj, ".gnu.lto_.symtab", holds_gcov_entry))
		return "its LTO code calls GCC's profile runtime (symbol " GCOV_ENTRY ")";
	if (!calls_runtime && (relocatable || !any_section(obj, ".rodata", holds_gcov_runtime)))
		return NULL;
	return any_section(obj, ".rodata", holds_gcda_name) ? GCDA_EVIDENCE : NULL;
}

/*
 * These two runtimes write their file even if no code is instrumented; gcov's does not. A program
 * either imports gprof's runtime or holds it, and only the C library both holds and exports it.
 */
static const char *find_runtime(const struct pgo_object *obj)
{
	if (any_section(obj, ".rodata", holds_llvm_runtime))
		return "it has no counters, but was linked with LLVM's profile runtime, which "
		       "writes a .profraw file at each run";
	if (any_section(obj, ".dynstr", holds_gprof_entry) !=
	    any_section(obj, ".rodata", holds_gprof_runtime))
		return GPROF_EVIDENCE;
	return NULL;
}

static const char *find_without_sections(struct pgo_bytes image)
{
	if (holds_llvm_runtime(image))
		return "it has no section headers, and holds the strings of LLVM's profile runtime";
	if (find_ending(image, 0, "could not find section .bolt.instr.tables\n'"))
		return "it has no section headers, and holds the strings of BOLT's profile runtime";
	if (find_ending(image, 0, "__memprof_shadow_memory_dynamic_address'"))
		return MEMPROF_EVIDENCE;
	if (holds_gprof_entry(image) != holds_gprof_runtime(image))
		return GPROF_EVIDENCE;
	return holds_gcov_runtime(image) && holds_gcda_name(image) ? GCDA_EVIDENCE : NULL;
}

static const char *find_in_go_program(const struct pgo_object *obj)
{
	struct pgo_go_build_info info;

	if (!pgo_go_build_info_read(obj, &info))
		return NULL;
	if (pgo_bytes_start_with(pgo_go_build_setting(&info, "-cover"), "true"))
		return "it was built with Go's -cover (section " PGO_GO_SECTION ")";
	/* Go 1.20 to 1.22 record no such setting. Even a stripped program names its functions. */
	if (find_ending(obj->image, 0, "runtime/coverage.initHook'"))
		return "it was built with Go's -cover (it has the function that starts the "
		       "counting)";
	return NULL;
}

bool pgo_instrumentation_find(struct pgo_object *obj, const char **ret, struct pgo_error *err)
{
	struct runtime_symbols runtime = { 0 };

	*ret = obj->section_count > 1 ? find_in_sections(obj) : find_without_sections(obj->image);
	if (!*ret)
		*ret = find_in_go_program(obj);
	if (*ret)
		return true;
	if (!pgo_symbols_load(obj, err))
		return false;
	*ret = find_in_symbols(obj, &runtime);
	if (!*ret)
		*ret = find_in_strings(obj, runtime.calls_gcov);
	if (!*ret && !pgo_object_is_relocatable(obj))
		*ret = find_runtime(obj);
	return true;
}
