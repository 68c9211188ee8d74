/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/probe.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/installed.h"
#include "base/scratch.h"
#include "compile/gcc_buffering.h"
#include "compile/probe_cache.h"
#include "elf/object.h"
#include "launcher/child.h"
#include "preload/protocol.h"
#include "toolchain/map_flags.h"
#include "toolchain/toolchain.h"

#define GCC_SPECS "gcc.specs"
#define PROBE_SOURCE "int pgometa_probe(void);\nint pgometa_probe(void) { return 0; }\n"

static bool add_gcc_flags(struct pgo_arena *arena, word_list *flags)
{
	char *specs = pgo_installed_library(GCC_SPECS);
	const char *flag = specs ? pgo_arena_printf(arena, "-specs=%s", specs) : NULL;

	free(specs);
	return flag && pgo_vec_push(flags, flag);
}

bool probe_add_flags(enum pgo_compiler compiler, unsigned features, struct pgo_arena *arena,
		     word_list *flags)
{
	if (compiler == PGO_COMPILER_GCC)
		return !(features & PROBE_MAP) || add_gcc_flags(arena, flags);
	/* The driver takes the map's flag only for some of the targets for which it works. */
	if ((features & PROBE_MAP) &&
	    !WORDS_APPEND(flags, "-Xclang", MAP_FLAGS_CLANG, "-mllvm", MAP_FLAGS_COUNTS))
		return false;
	if ((features & PROBE_FUNCTION_TRACE) &&
	    !WORDS_APPEND(flags, "-mllvm", "-pgo-trace-func-hash="))
		return false;
	return !(features & PROBE_INLINER_LIST) ||
	       WORDS_APPEND(flags, "-mllvm", "-inliner-function-import-stats=verbose");
}

struct prober {
	const struct compiler *compiler;
	const word_list *target_options;
	const char *source, *object;
	struct pgo_arena arena;

	char answer[8192]; /* the start of what the last command printed */
	bool unreliable;   /* something of ours failed, so the result must not be kept */
};

/* Whether it succeeded. Its standard output counts only if `hears_output`. */
static bool run(struct prober *p, const word_list *arguments, bool hears_output)
{
	int fd = memfd_create("answer", MFD_CLOEXEC);
	word_list words = { 0 };
	bool ready = fd >= 0 && words_append_list(&words, &p->compiler->words) &&
		     words_append_list(&words, arguments) && pgo_vec_push(&words, NULL);
	bool ok = ready && child_run_query(words.items, hears_output ? fd : -1, fd);
	ssize_t size = ready ? pread(fd, p->answer, sizeof(p->answer) - 1, 0) : 0;

	p->answer[PGO_MAX(size, 0)] = '\0';
	p->unreliable |= !ready || child_was_signalled();
	if (fd >= 0)
		close(fd);
	pgo_vec_deinit(&words);
	return ok;
}

static bool has_map(const char *path)
{
	struct pgo_error err;
	struct pgo_object *obj = pgo_object_open(path, &err);
	bool found = obj && obj->maps.count;

	pgo_object_destroy(obj);
	return found;
}

/* GCC's flag adds a map only where there is a profile, so with GCC it need only be accepted. */
static bool try_features(struct prober *p, enum pgo_compiler compiler, unsigned features)
{
	word_list words = { 0 };
	bool built = words_append_list(&words, p->target_options) &&
		     probe_add_flags(compiler, features, &p->arena, &words) &&
		     WORDS_APPEND(&words, "-v", "-c", p->source, "-o", p->object);
	bool works = built && run(p, &words, false);

	p->unreliable |= !built;
	pgo_vec_deinit(&words);
	return works &&
	       (compiler == PGO_COMPILER_GCC || !(features & PROBE_MAP) || has_map(p->object));
}

/* From the compiler's full command, as -v shows it. */
static bool shows_warnings(const char *answer)
{
	return !strstr(answer, " -w ") && !strstr(answer, " -Wno-everything") &&
	       !strstr(answer, "profile-instr-");
}

static void probe_clang(struct prober *p, struct probe_result *ret)
{
	static const unsigned each[] = { PROBE_MAP, PROBE_FUNCTION_TRACE, PROBE_INLINER_LIST };
	const unsigned all = PROBE_MAP | PROBE_FUNCTION_TRACE | PROBE_INLINER_LIST;
	const char *version;
	int length = (int)toolchain_clang_version(p->answer, &version);

	snprintf(ret->version, sizeof(ret->version), "%.*s", length, version);
	ret->compiler = PGO_COMPILER_CLANG;
	if (try_features(p, ret->compiler, all))
		ret->features = all;
	for (size_t i = 0; ret->features != all && i < PGO_LENGTH(each); i++)
		if (try_features(p, ret->compiler, each[i]))
			ret->features |= each[i];
	/* A script can send the compiler's messages elsewhere. */
	if (!strstr(p->answer, " -cc1 "))
		ret->features &= PROBE_MAP;
	else
		ret->features |= PROBE_MESSAGES | (shows_warnings(p->answer) ? PROBE_WARNINGS : 0);
}

/* The dynamic linker of a compiler for another host only complains. */
static void probe_gcc(struct prober *p, struct probe_result *ret)
{
	struct gcc_buffering buffering;

	ret->compiler = PGO_COMPILER_GCC;
	if (gcc_buffering_init(&buffering) && try_features(p, ret->compiler, PROBE_MAP) &&
	    !strstr(p->answer, PRELOAD_GCC_LIBRARY))
		ret->features = PROBE_MAP | PROBE_BUFFERING;
	gcc_buffering_deinit(&buffering);
	if (!ret->features && try_features(p, ret->compiler, PROBE_MAP))
		ret->features = PROBE_MAP;
}

static void probe(struct prober *p, struct probe_result *ret)
{
	const char *question[] = { "--version", "--verbose" };
	struct toolchain toolchain = { 0 };

	if (!run(p, &(word_list){ question, PGO_LENGTH(question) }, true)) {
		p->unreliable = true;
	} else if (!toolchain_identify(&toolchain, p->answer)) {
		return;
	} else if (toolchain.compiler == COMPILER_CLANG) {
		probe_clang(p, ret);
	} else if (toolchain.compiler == COMPILER_GCC) {
		probe_gcc(p, ret);
	}
	/* A compiler that takes nothing may only have met a full disk. */
	if (ret->compiler && !(ret->features & ~(unsigned)(PROBE_WARNINGS | PROBE_MESSAGES)))
		p->unreliable = true;
}

static bool prepare(struct prober *p, const char *directory)
{
	p->source = pgo_arena_printf(&p->arena, "%s/probe.c", directory);
	p->object = pgo_arena_printf(&p->arena, "%s/probe.o", directory);

	FILE *file = p->source && p->object ? fopen(p->source, "we") : NULL;

	if (!file)
		return false;
	fputs(PROBE_SOURCE, file);
	return fclose(file) == 0;
}

static uint64_t mix(uint64_t key, const char *text)
{
	return text ? pgo_hash(text, strlen(text), key) : key;
}

static uint64_t cache_key(const struct compiler *compiler, const word_list *target_options)
{
	char *specs = pgo_installed_library(GCC_SPECS);
	uint64_t key = mix(compiler_fingerprint(compiler), specs);
	struct stat self;

	/* Another build of ours may probe for other things. */
	if (stat("/proc/self/exe", &self) == 0)
		key = compiler_hash_file(&self, key);
	free(specs);
	for (size_t i = 0; i < target_options->count; i++)
		key = mix(key, target_options->items[i]);
	return mix(key, getenv("CCC_OVERRIDE_OPTIONS"));
}

void probe_compiler(const struct compiler *compiler, const word_list *target_options,
		    struct probe_result *ret)
{
	uint64_t key = cache_key(compiler, target_options);

	if (probe_cache_get(key, ret, sizeof(*ret))) {
		ret->version[sizeof(ret->version) - 1] = '\0';
		return;
	}
	*ret = (struct probe_result){ 0 };
	child_hold_signals();

	struct prober p = { compiler, target_options };
	struct pgo_error err;
	char *directory = pgo_scratch_create(COMPILER_WRAPPER, &err);

	if (directory && prepare(&p, directory)) {
		probe(&p, ret);
		if (!p.unreliable)
			probe_cache_put(key, ret, sizeof(*ret));
	}
	pgo_scratch_destroy(directory);
	pgo_arena_deinit(&p.arena);
}
