/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Usage: damage_bytes FILE JOB...
 *
 * Runs a job of jobs.h with each byte of FILE changed in turn. The job must end, and leak nothing.
 * Prints how many runs gave a result, and how many an error.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "allocator.h"
#include "jobs.h"

static void put_byte(int fd, off_t offset, uint8_t byte)
{
	if (pwrite(fd, &byte, 1, offset) != 1)
		abort();
}

int main(int argc, char **argv)
{
	struct pgo_error err;
	int fd = argc > 3 && job_run(argv + 2, &err) ? open(argv[1], O_RDWR | O_CLOEXEC) : -1;
	size_t accepted = 0, refused = 0;
	uint8_t byte;

	for (off_t offset = 0; fd >= 0 && pread(fd, &byte, 1, offset) == 1; offset++) {
		/* A size that is a little short cuts its section in the middle of a field. */
		const uint8_t changes[] = { (uint8_t)(byte - 1), byte ? 0 : 1, byte ^ 0x80 };

		for (size_t i = 0; i < sizeof(changes); i++) {
			long before = allocator_live_blocks();

			put_byte(fd, offset, changes[i]);

			uint64_t result = job_run(argv + 2, &err);

			if (!result && err.fault)
				fprintf(stderr, "%s\n", err.message);
			if (allocator_live_blocks() != before) {
				printf("0x%x at 0x%jx: a leak\n", changes[i], (uintmax_t)offset);
				return EXIT_FAILURE;
			}
			accepted += result != 0;
			refused += !result;
		}
		put_byte(fd, offset, byte);
	}
	return fd < 0 || printf("%zu %zu\n", accepted, refused) < 0;
}
