/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Usage: fail_allocations JOB...
 *
 * Runs a job of jobs.h once for each of its allocations, failing that one. The job must give an
 * error or the usual result, and leak nothing. Prints the number of allocations.
 */
#include <stdio.h>
#include <stdlib.h>

#include "allocator.h"
#include "jobs.h"

int main(int argc, char **argv)
{
	struct pgo_error err;
	uint64_t usual = argc > 2 ? job_run(argv + 1, &err) : 0;

	for (size_t count = 0; usual; count++) {
		long before = allocator_live_blocks();

		allocator_fail_after(count);

		uint64_t result = job_run(argv + 1, &err);
		bool failed = allocator_disarm();
		long leaked = allocator_live_blocks() - before;

		if (!result && err.fault)
			fprintf(stderr, "%s\n", err.message);
		if (leaked || (result != usual && (!failed || result))) {
			printf("allocation %zu: %s\n", count, leaked ? "a leak" : "a wrong result");
			return EXIT_FAILURE;
		}
		if (!failed)
			return printf("%zu\n", count) < 0;
	}
	return EXIT_FAILURE;
}
