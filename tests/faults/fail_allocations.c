/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Usage: fail_allocations decode FILE
 *        fail_allocations merge OUTPUT [OPTION=VALUE | OBJECT | ARCHIVE MEMBER]...
 *
 * Runs the job once for each of its allocations, failing that one. The job must give an error or
 * the usual result, and leak nothing. Prints the number of allocations.
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "allocator.h"
#include "base/hash.h"
#include "base/mapping.h"
#include "codec/meta.h"
#include "elf/probes.h"
#include "merge/conclude.h"

/* A job returns a hash of its result, or this. */
#define OUT_OF_MEMORY 0

static uint64_t failure(const struct pgo_error *err)
{
	if (err->fault == PGO_E_NOMEM)
		return OUT_OF_MEMORY;
	fprintf(stderr, "%s\n", err->message);
	exit(EXIT_FAILURE);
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

static uint64_t decode(char **arguments)
{
	struct pgo_error err;
	struct pgo_probes probes = { 0 };
	struct pgo_writer w = { 0 };
	struct pgo_object *obj = pgo_object_open(arguments[0], &err);
	struct pgo_inventory *inventory =
		obj ? pgo_inventory_load(obj, PGO_LOAD_CHECK, &err) : NULL;
	uint64_t hash = 0;
	bool ok = inventory && walk_records(obj, &hash, &err) &&
		  pgo_probes_load(obj, &probes, &err) &&
		  pgo_meta_encode(inventory, &(struct pgo_identity){ .build_id = obj->build_id },
				  &w, &err);

	hash = ok ? pgo_hash(w.bytes.items, w.bytes.count, hash + probes.tree.probes.count)
		  : failure(&err);
	pgo_writer_free(&w);
	pgo_probes_free(&probes);
	pgo_inventory_destroy(inventory);
	pgo_object_destroy(obj);
	return hash;
}

/* Neither this nor hash_file allocates. */
static void copy_file(const char *from, const char *to)
{
	struct pgo_error err;
	struct pgo_bytes bytes;
	int fd = creat(to, 0600);

	if (fd < 0 || !pgo_mapping_open(from, &bytes, &err) ||
	    write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size || close(fd) != 0)
		abort();
	pgo_mapping_close(&bytes);
}

static uint64_t hash_file(const char *path)
{
	struct pgo_error err;
	struct pgo_bytes bytes;

	if (!pgo_mapping_open(path, &bytes, &err))
		abort();

	uint64_t hash = pgo_hash(bytes.data, bytes.size, 0);

	pgo_mapping_close(&bytes);
	return hash;
}

static uint64_t link_files(char **arguments)
{
	static const char output[] = "merged";
	struct merge_options options = { 0 };
	struct merge *merge = merge_create(false);
	struct pgo_error err;

	copy_file(*arguments, output);
	while (*++arguments) {
		struct merge_source source = { .path = *arguments, .role = MERGE_UNLESS_LAZY };

		if (pgo_ends_with(source.path, ".a"))
			source.member = *++arguments;
		if (strchr(source.path, '=') && !merge_options_set(&options, source.path, &err))
			abort();
		else if (!strchr(source.path, '=') && merge)
			merge_offer(merge, &source);
	}

	bool ok = merge_conclude(merge, &options, output);

	merge_destroy(merge);
	if (!ok && access(output, F_OK) == 0)
		abort();
	return ok ? hash_file(output) : OUT_OF_MEMORY;
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;

	uint64_t (*job)(char **) = strcmp(argv[1], "merge") == 0 ? link_files : decode;
	uint64_t usual = job(argv + 2);

	for (size_t count = 0; usual != OUT_OF_MEMORY; count++) {
		long before = allocator_live_blocks();

		allocator_fail_after(count);

		uint64_t result = job(argv + 2);
		bool failed = allocator_disarm();
		long leaked = allocator_live_blocks() - before;

		if (leaked || (result != usual && (!failed || result != OUT_OF_MEMORY))) {
			printf("allocation %zu: %s\n", count, leaked ? "a leak" : "a wrong result");
			return EXIT_FAILURE;
		}
		if (!failed)
			return printf("%zu\n", count) < 0;
	}
	return EXIT_FAILURE;
}
