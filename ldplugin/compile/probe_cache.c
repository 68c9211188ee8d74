/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/probe_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
	/* A compiler can be a script, and then nothing shows that what it runs has changed. */
	MAX_AGE_SECONDS = 24 * 60 * 60,
	NAME_SIZE = 64
};

/* A directory that someone else owns or can write to might hold anything. */
static int open_own(const char *parent, const char *name)
{
	char path[PATH_MAX];
	struct stat status;

	if (!parent || parent[0] != '/')
		return -1;
	snprintf(path, sizeof(path), "%s/%s", parent, name);
	mkdir(path, 0700);

	int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (fd < 0)
		return -1;
	if (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0)
		return fd;
	close(fd);
	return -1;
}

/* Package builders often have no home directory. */
static int open_directory(void)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *temporary = getenv("TMPDIR");
	int fd = cache && *cache ? open_own(cache, "pgometa")
				 : open_own(getenv("HOME"), ".cache/pgometa");
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "pgometa-probes-%u", geteuid());
	if (fd < 0)
		fd = open_own(temporary, name);
	return fd >= 0 ? fd : open_own(P_tmpdir, name);
}

bool probe_cache_get(uint64_t key, void *ret, size_t size)
{
	int directory = open_directory();
	char name[NAME_SIZE];
	struct stat status;

	if (directory < 0)
		return false;
	snprintf(name, sizeof(name), "%016" PRIx64, key);

	int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);

	close(directory);
	if (fd < 0)
		return false;

	bool found = fstat(fd, &status) == 0 && status.st_size == (off_t)size &&
		     llabs(time(NULL) - status.st_mtime) < MAX_AGE_SECONDS &&
		     read(fd, ret, size) == (ssize_t)size;

	close(fd);
	return found;
}

/* The compiles of a parallel build all probe at once, and each renames a whole file into place. */
void probe_cache_put(uint64_t key, const void *data, size_t size)
{
	char name[NAME_SIZE], temporary[NAME_SIZE];
	int directory = open_directory();

	if (directory < 0)
		return;
	snprintf(name, sizeof(name), "%016" PRIx64, key);
	snprintf(temporary, sizeof(temporary), "%016" PRIx64 ".%d", key, getpid());

	int fd = openat(directory, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd >= 0) {
		bool written = write(fd, data, size) == (ssize_t)size;

		if (close(fd) != 0 || !written ||
		    renameat(directory, temporary, directory, name) != 0)
			unlinkat(directory, temporary, 0);
	}
	close(directory);
}
