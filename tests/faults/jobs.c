/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/hash.h"
#include "codec/meta.h"
#include "command_jobs.h"
#include "compile_jobs.h"
#include "elf/probes.h"
#include "failing_calls.h"
#include "launcher/launch.h"
#include "merge/finish_link.h"

int refuse_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
		  void *user) __asm__("__wrap_pthread_create");

/* So that allocations come in one order. */
int refuse_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
		  void *user)
{
	(void)attributes, (void)start, (void)user;
	*thread = 0;
	return EAGAIN;
}

static bool walk_records(struct pgo_object *obj, uint64_t *hash, struct pgo_error *err)
{
	struct pgo_reader *reader = pgo_reader_create(obj, err);
	const struct pgo_record *record;
	enum pgo_step step = PGO_STEP_ERROR;

	while (reader && (step = pgo_reader_next(reader, &record, err)) == PGO_STEP_ITEM)
		*hash = pgo_hash(record->bytes.data, record->bytes.size, *hash);
	pgo_reader_destroy(reader);
	return step == PGO_STEP_END || err->fault != PGO_E_NOMEM;
}

static uint64_t decode(const char *path, struct pgo_error *err)
{
	struct pgo_probes probes = { 0 };
	struct pgo_writer w = { 0 };
	struct pgo_object *obj = pgo_object_open(path, err);
	struct pgo_inventory *inventory = obj ? pgo_inventory_load(obj, PGO_LOAD_CHECK, err) : NULL;
	uint64_t hash = 0;
	bool ok = inventory && walk_records(obj, &hash, err) &&
		  pgo_probes_load(obj, &probes, err) &&
		  pgo_meta_encode(inventory, &(struct pgo_identity){ .build_id = obj->build_id },
				  &w, err);

	hash = ok ? pgo_hash(w.bytes.items, w.bytes.count, hash + probes.tree.probes.count) : 0;
	pgo_writer_deinit(&w);
	pgo_probes_deinit(&probes);
	pgo_inventory_destroy(inventory);
	pgo_object_destroy(obj);
	return hash;
}

/* Neither this nor hash_file allocates. */
static void copy_file(const char *from, const char *to)
{
	struct pgo_bytes bytes = map_without_failing(from);
	int fd = creat(to, 0600);

	if (fd < 0 || write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size || close(fd) != 0)
		abort();
	pgo_mapping_deinit(&bytes);
}

static uint64_t hash_file(const char *path)
{
	struct pgo_bytes bytes = map_without_failing(path);
	uint64_t hash = pgo_hash(bytes.data, bytes.size, 0);

	pgo_mapping_deinit(&bytes);
	return hash;
}

static uint64_t link_files(char **arguments)
{
	static const char output[] = "merged";
	struct merge_options options = { 0 };
	struct merge *merge = merge_create(false);
	struct pgo_error err;

	unlink(output);
	copy_file(*arguments, output);

	uint64_t unchecked = hash_file(output);

	while (*++arguments) {
		struct merge_source source = { .path = *arguments, .role = MERGE_UNLESS_LAZY };

		if (pgo_ends_with(source.path, ".a"))
			source.member = *++arguments;
		if (strchr(source.path, '=') && !merge_options_set(&options, source.path, &err))
			abort();
		else if (!strchr(source.path, '=') && merge)
			merge_add_input(merge, &source);
	}

	bool ok = merge_finish_link(merge, &options, output);

	merge_destroy(merge);
	if (!ok && access(output, F_OK) == 0)
		abort();
	/* With fail-on=never, a check that fails leaves the file as it was. */
	return ok && hash_file(output) != unchecked ? hash_file(output) : 0;
}

static bool has_passed(const char *report)
{
	if (!pgo_is_regular_file(report))
		return false;

	struct pgo_bytes text = map_without_failing(report);
	bool passed = text.size && memmem(text.data, text.size, "\"pass\"", strlen("\"pass\""));

	pgo_mapping_deinit(&text);
	return passed;
}

/* The command's last word is its output. A link that goes on without a verdict has failed too. */
static uint64_t launch(char **arguments)
{
	const struct launch request = { (const char *const *)arguments + 1,
					&(word_list){ (const char *[]){ "report=report" }, 1 },
					.from_compiler_wrapper = true };
	const char *output = *arguments;

	while (*++arguments)
		output = *arguments;
	unlink(output);
	if (launch_command(&request) == 0)
		return has_passed("report") ? hash_file(output) : 0;
	if (access(output, F_OK) == 0)
		abort();
	return 0;
}

uint64_t job_run(char **arguments, struct pgo_error *err)
{
	*err = (struct pgo_error){ 0 };
	if (strcmp(*arguments, "launch") == 0)
		return launch(arguments);
	if (strcmp(*arguments, "invocation") == 0)
		return job_read_invocation(arguments + 1, err);
	if (strcmp(*arguments, "flags") == 0)
		return job_add_flags(arguments + 1, err);
	if (strcmp(*arguments, "probe") == 0)
		return job_probe(arguments + 1, err);
	if (strcmp(*arguments, "gcc") == 0)
		return job_record_gcc(arguments + 1, err);
	if (strcmp(*arguments, "clang") == 0) {
		copy_file(arguments[1], "recorded.o");
		return job_record_clang(arguments + 2, "recorded.o", err);
	}
	return strcmp(*arguments, "merge") == 0 ? link_files(arguments + 1)
						: decode(arguments[1], err);
}
