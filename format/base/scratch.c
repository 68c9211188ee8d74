/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"

enum {
	OPEN_DIRECTORIES = 8
};

/* Whatever the umask. */
static bool make_private(char *name)
{
	return mkdtemp(name) && chmod(name, S_IRWXU) == 0;
}

char *pgo_scratch_create(const char *prefix, struct pgo_error *err)
{
	const char *parent = getenv("TMPDIR");
	char name[PATH_MAX], absolute[PATH_MAX];

	/* Compilers too pass over a TMPDIR that they cannot use. */
	if (!parent || access(parent, W_OK | X_OK) != 0)
		parent = P_tmpdir;
	snprintf(name, sizeof(name), "%s/%s-XXXXXX", parent, prefix);

	/* Absolute, as the programs that write there may change directory. */
	char *directory = make_private(name) && realpath(name, absolute) ? strdup(absolute) : NULL;

	if (!directory) {
		pgo_error_set(err, PGO_E_SYSTEM, "cannot create %s: %s", name, strerror(errno));
		rmdir(name);
	}
	return directory;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

void pgo_scratch_destroy(char *directory)
{
	if (directory)
		nftw(directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
	free(directory);
}
