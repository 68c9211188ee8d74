/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "flags/build_flags.h"

#include "support/memory.h"
#include "toolchain/map_flags.h"

/* The first LLVM release, of those that we test, to have each option. */
enum {
	LLVM_INLINE_PHASES = 16,
	LLVM_IMPROVED_DISCRIMINATORS = 19
};

struct chooser {
	const struct flags_request *request;
	const struct toolchain *toolchain;
	struct build_flags *flags;
};

static PGO_PRINTF(3, 4) void add(struct chooser *c, flag_list *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vec_push(list, must_have(pgo_arena_vprintf(&c->flags->arena, format, args)));
	va_end(args);
}

#define add_compile(c, ...) add(c, &(c)->flags->compile, __VA_ARGS__)
#define add_link(c, ...) add(c, &(c)->flags->link, __VA_ARGS__)
#define caution(c, ...) add(c, &(c)->flags->warnings, __VA_ARGS__)
#define cannot_work(c, ...) ((c)->flags->workable = false, caution(c, __VA_ARGS__))

static bool is_rustc(const struct chooser *c)
{
	return c->toolchain->compiler == COMPILER_RUSTC;
}

static void add_driver_flag(struct chooser *c, const char *prefix, const char *value)
{
	add_link(c, "%s%s%s", is_rustc(c) ? "-Clink-arg=" : "", prefix, value);
}

static void add_linker_flag(struct chooser *c, const char *prefix, const char *value)
{
	if (strchr(value, ',')) {
		add_driver_flag(c, "-Xlinker", "");
		add_driver_flag(c, prefix, value);
	} else {
		add_link(c, "%s-Wl,%s%s", is_rustc(c) ? "-Clink-arg=" : "", prefix, value);
	}
}

/* libtool cuts a linker's option at its commas, so each item of a list gets its own option. */
static void add_lto_option(struct chooser *c, const char *option)
{
	int name = (int)strcspn(option, "=");

	name += option[name] == '=';
	for (const char *item = option + name;; item++) {
		int length = (int)strcspn(item, ",");

		add_link(c, "-Wl,-plugin-opt=%.*s%.*s", name, option, length, item);
		item += length;
		if (!*item)
			return;
	}
}

/* With clang's LTO, code is generated in the linker, which no -mllvm reaches. */
static void add_backend_option(struct chooser *c, const char *option)
{
	if (is_rustc(c)) {
		add_compile(c, "-Cllvm-args=%s", option);
		return;
	}
	add_compile(c, "-mllvm");
	add_compile(c, "%s", option);
	if (c->request->lto)
		add_lto_option(c, option);
}

static void choose_lto(struct chooser *c)
{
	const struct toolchain *toolchain = c->toolchain;
	bool thin = c->request->lto == LTO_THIN;

	if (is_rustc(c)) {
		add_compile(c, "-Clto=%s", thin ? "thin" : "fat");
		return;
	}

	bool gcc = toolchain->compiler == COMPILER_GCC;
	const char *mode = thin ? "=thin" : "=full";

	add_compile(c, "-flto%s", gcc ? "" : mode);
	add_link(c, "-flto%s", gcc ? "" : mode);
	if (gcc && thin)
		cannot_work(c, "GCC has no ThinLTO; use --lto=full");
	if (toolchain->linker != LINKER_LLD)
		return;
	if (gcc)
		cannot_work(c, "lld cannot link GCC's LTO objects");
	else if (toolchain->lld_version < toolchain->llvm_version)
		cannot_work(c, "lld %u cannot read the bitcode of clang %u", toolchain->lld_version,
			    toolchain->llvm_version);
}

static void choose_map(struct chooser *c)
{
	const struct toolchain *toolchain = c->toolchain;

	if (toolchain->compiler == COMPILER_GCC) {
		add_compile(c, "-specs=%s", c->request->gcc_specs);
		/* GCC optimises at link time whenever an object holds IR, even without -flto. */
		add_link(c, "-specs=%s", c->request->gcc_specs);
		return;
	}
	if (toolchain->llvm_version < MAP_FLAGS_FIRST_LLVM) {
		cannot_work(c,
			    "this compiler's LLVM %u writes no counts; that takes LLVM %d or later",
			    toolchain->llvm_version, MAP_FLAGS_FIRST_LLVM);
		if (!is_rustc(c))
			add_compile(c, "-fbasic-block-sections=labels");
		return;
	}
	if (is_rustc(c)) {
		add_backend_option(c, MAP_FLAGS_BACKEND);
	} else {
		if (!toolchain->driver_knows_map)
			add_compile(c, "-Xclang");
		add_compile(c, MAP_FLAGS_CLANG);
		if (c->request->lto && toolchain->linker == LINKER_LLD)
			add_linker_flag(c, MAP_FLAGS_LLD, "");
		else if (c->request->lto)
			add_linker_flag(c, "-plugin-opt=", MAP_FLAGS_BACKEND);
	}
	add_backend_option(c, MAP_FLAGS_COUNTS);
}

static void choose_gc_sections(struct chooser *c)
{
	if (c->request->gc_sections && !is_rustc(c)) {
		add_compile(c, "-ffunction-sections");
		add_linker_flag(c, "--gc-sections", "");
	}
	if (c->toolchain->linker != LINKER_GOLD)
		return;
	if (c->request->gc_sections || is_rustc(c))
		cannot_work(c,
			    "gold with --gc-sections%s fails on the block map of any dead "
			    "function; use bfd, lld or mold",
			    is_rustc(c) ? ", which rustc passes," : "");
	else if (c->toolchain->compiler == COMPILER_GCC)
		caution(c, "gold cannot link block maps with --gc-sections; leave it out");
	else
		caution(c, "gold cannot link block maps with --gc-sections or -r; leave those out");
}

static void choose_discriminators(struct chooser *c)
{
	if (c->toolchain->compiler != COMPILER_CLANG) {
		cannot_work(c, "flow-sensitive discriminators need clang");
		return;
	}
	add_compile(c, "-g");
	add_compile(c, "-fdebug-info-for-profiling");
	add_backend_option(c, "-enable-fs-discriminator");
	if (!c->request->improved_discriminators)
		return;
	if (c->toolchain->llvm_version >= LLVM_IMPROVED_DISCRIMINATORS)
		add_backend_option(c, "-improved-fs-discriminator");
	else
		cannot_work(c, "clang %u has no improved discriminators",
			    c->toolchain->llvm_version);
}

static void choose_remarks(struct chooser *c)
{
	static const char *const flags[] = { "-fsave-optimization-record",
					     "-foptimization-record-passes=inline",
					     "-fdiagnostics-show-hotness" };

	if (c->toolchain->compiler != COMPILER_CLANG) {
		cannot_work(c, "inlining remarks need clang");
		return;
	}
	for (size_t i = 0; i < PGO_LENGTH(flags); i++) {
		add_compile(c, "%s", flags[i]);
		if (c->request->lto)
			add_link(c, "%s", flags[i]);
	}
	if (c->toolchain->llvm_version < LLVM_INLINE_PHASES) {
		caution(c, "clang %u does not say in which phase it inlined",
			c->toolchain->llvm_version);
		return;
	}
	add_backend_option(c, "-annotate-inline-phase");
	add_backend_option(c, "-annotate-sample-profile-inline-phase");
}

static void add_link_options(struct chooser *c, const char *prefix)
{
	for (size_t i = 0; i < c->request->link_option_count; i++)
		add_linker_flag(c, prefix, c->request->link_options[i]);
}

static bool loads_plugins(enum linker_kind linker)
{
	return linker == LINKER_BFD || linker == LINKER_GOLD;
}

static void choose_plugin(struct chooser *c)
{
	enum linker_kind linker = c->toolchain->linker;

	if (!loads_plugins(linker)) {
		cannot_work(c,
			    "%s does not run the plugin, so the link would go unchecked; use "
			    "--checker=launcher",
			    linker ? linker_name(linker) : "rustc's default linker");
		return;
	}
	add_linker_flag(c, "-plugin=", c->request->plugin);
	add_link_options(c, "-plugin-opt=");
}

static void choose_launcher(struct chooser *c)
{
	const char *launcher = c->request->launcher;

	switch (c->toolchain->compiler) {
	case COMPILER_CLANG:
		/* libtool drops --ld-path. */
		add_link(c, "-fuse-ld=%s",
			 c->toolchain->linker == LINKER_LLD ? c->request->launcher_as_lld
							    : launcher);
		add_link(c, "-Wno-fuse-ld-path");
		add_linker_flag(c, "--pgometa-linker=", c->toolchain->linker_path);
		break;
	case COMPILER_GCC:
		add_link(c, "-specs=%s", c->request->launcher_specs);
		break;
	case COMPILER_RUSTC:
		add_link(c, "-Clinker=%s", launcher);
		break;
	}
	add_link_options(c, "--pgometa-");
}

/* This comes last, as a linker gives each -plugin-opt to the nearest plugin before it. */
static void choose_checker(struct chooser *c)
{
	enum checker checker = c->request->checker;

	if (checker == CHECKER_AUTOMATIC)
		checker = loads_plugins(c->toolchain->linker) ? CHECKER_PLUGIN : CHECKER_LAUNCHER;
	if (checker == CHECKER_PLUGIN)
		choose_plugin(c);
	else if (checker == CHECKER_LAUNCHER)
		choose_launcher(c);
	c->flags->checker = checker;
}

void build_flags_choose(const struct flags_request *request, struct build_flags *ret)
{
	struct chooser c = { request, &request->toolchain, ret };

	*ret = (struct build_flags){ .workable = true };
	if (request->names_linker)
		add_driver_flag(&c, "-fuse-ld=", linker_name(request->toolchain.linker));
	if (request->lto)
		choose_lto(&c);
	choose_map(&c);
	choose_gc_sections(&c);
	if (request->discriminators || request->improved_discriminators)
		choose_discriminators(&c);
	if (request->remarks)
		choose_remarks(&c);
	if (request->links)
		choose_checker(&c);
}

void build_flags_deinit(struct build_flags *flags)
{
	pgo_vec_deinit(&flags->compile);
	pgo_vec_deinit(&flags->link);
	pgo_vec_deinit(&flags->warnings);
	pgo_arena_deinit(&flags->arena);
}
