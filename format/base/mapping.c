/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"

static bool map_descriptor(int fd, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return pgo_fail_errno(err, "cannot read");
	if (!S_ISREG(status.st_mode))
		return pgo_fail(err, PGO_E_FORMAT, "is %s",
				S_ISDIR(status.st_mode) ? "a directory" : "not an ordinary file");
	if (status.st_size == 0)
		return true;

	void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (data == MAP_FAILED)
		return pgo_fail_errno(err, "cannot map");
	*ret = (struct pgo_bytes){ data, (size_t)status.st_size };
	return true;
}

bool pgo_is_regular_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool pgo_mapping_open(const char *path, struct pgo_bytes *ret, struct pgo_error *err)
{
	/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	*ret = (struct pgo_bytes){ 0 };
	if (fd < 0)
		return pgo_fail_errno(err, "cannot open");

	bool ok = map_descriptor(fd, ret, err);

	close(fd);
	return ok;
}

void pgo_mapping_deinit(struct pgo_bytes *mapping)
{
	if (mapping->size)
		munmap((void *)mapping->data, mapping->size);
	*mapping = (struct pgo_bytes){ 0 };
}
