/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "command_jobs.h"

#include "base/hash.h"
#include "compile/job.h"
#include "launcher/invocation.h"

static uint64_t hash_words(const word_list *words, uint64_t hash)
{
	for (size_t i = 0; i < words->count && words->items[i]; i++)
		hash = pgo_hash(words->items[i], strlen(words->items[i]), hash);
	return hash;
}

uint64_t job_read_invocation(char **arguments, struct pgo_error *err)
{
	struct invocation invocation;
	uint64_t hash = 0;

	if (invocation_parse(0, arguments, &invocation, err))
		hash = hash_words(&invocation.options, hash_words(&invocation.command, 1));
	invocation_deinit(&invocation);
	return hash;
}

static bool start(struct job *job, char **arguments, struct pgo_error *err)
{
	return compiler_init(&job->compiler, (const char *const *)arguments, err) &&
	       driver_command_init(&job->command, job->compiler.arguments, err) &&
	       (!job->compiler.directory ||
		driver_command_run_in(&job->command, job->compiler.directory));
}

static void finish(struct job *job)
{
	driver_command_deinit(&job->command);
	compiler_deinit(&job->compiler);
}

uint64_t job_add_flags(char **arguments, struct pgo_error *err)
{
	struct job job = { 0 };
	word_list flags = { 0 }, words = { 0 };
	uint64_t hash = 0;

	if (start(&job, arguments, err) &&
	    probe_add_flags(PGO_COMPILER_GCC, ~0U, &job.command.arena, &flags) &&
	    probe_add_flags(PGO_COMPILER_CLANG, ~0U, &job.command.arena, &flags) &&
	    compiler_command(&job.compiler, &flags, job.command.flags_at, &words))
		hash = hash_words(&words, hash_words(&job.command.options, 1));
	pgo_vec_deinit(&words);
	pgo_vec_deinit(&flags);
	finish(&job);
	return hash;
}

static uint64_t cached;

bool miss_cache(uint64_t key, void *ret, size_t size) __asm__("__wrap_probe_cache_get");
void fill_cache(uint64_t key, const void *data, size_t size) __asm__("__wrap_probe_cache_put");

bool miss_cache(uint64_t key, void *ret, size_t size)
{
	(void)key, (void)ret, (void)size;
	return false;
}

void fill_cache(uint64_t key, const void *data, size_t size)
{
	struct probe_result result = *(const struct probe_result *)data;

	(void)key, (void)size;
	/* Doing without it only costs time. */
	result.features &= ~(unsigned)PROBE_BUFFERING;
	cached = pgo_hash(&result, sizeof(result), 0);
}

uint64_t job_probe(char **arguments, struct pgo_error *err)
{
	struct job job = { 0 };

	cached = 0;
	if (start(&job, arguments, err))
		probe_compiler(&job.compiler, &job.command.target_options, &job.probe);
	finish(&job);
	return cached;
}
