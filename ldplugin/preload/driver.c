/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Starts pgometa-link wherever a compiler driver would start its linker. By then the driver has
 * applied its specs, configuration files and search paths, so nobody has to guess at them. These
 * functions may run after vfork, and so use only the stack and system calls.
 */
#include <alloca.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "interpose.h"
#include "linker_name.h"
#include "protocol.h"

typedef int exec_function(const char *path, char *const argv[], char *const envp[]);
typedef int spawn_function(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
			   const posix_spawnattr_t *attributes, char *const argv[],
			   char *const envp[]);

static struct {
	exec_function *execve, *execvpe;
	spawn_function *posix_spawn, *posix_spawnp;
} next;

/* Another library's constructor may start a program before this one's has run. */
__attribute__((constructor)) static void find_next(void)
{
	if (next.posix_spawnp)
		return;
	PRELOAD_FIND_NEXT(next.execve, "execve");
	PRELOAD_FIND_NEXT(next.execvpe, "execvpe");
	PRELOAD_FIND_NEXT(next.posix_spawn, "posix_spawn");
	PRELOAD_FIND_NEXT(next.posix_spawnp, "posix_spawnp");
}

/* lld is left out: under another name, it links another format. */
static bool is_link_to_linker(int fd)
{
	char link[sizeof("/proc/self/fd/-2147483648")], target[PATH_MAX] = "";

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, target, sizeof(target) - 1) < 0)
		return false;

	enum linker_family family = linker_family_named(target);

	return family != FAMILY_NONE && family != FAMILY_LLD;
}

/* A script is left to run, since it may add arguments before it starts the real linker. */
static bool is_linker(const char *path, bool searches_path)
{
	if (searches_path && !strchr(path, '/'))
		return linker_family_named(path);

	char magic[SELFMAG];
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return false;

	bool found = (linker_family_named(path) || is_link_to_linker(fd)) &&
		     read(fd, magic, SELFMAG) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;

	close(fd);
	return found;
}

/* The size of the launcher's arguments, or 0 if the program is to run as it is. */
static size_t diverted_size(const char *path, bool searches_path, char *const argv[])
{
	size_t count = 0;

	if (!getenv(PRELOAD_ENV_LAUNCHER) || !argv || !argv[0] || !is_linker(path, searches_path))
		return 0;
	/* lld chooses its kind of output by the first word, which is not passed on. */
	if (linker_family_named(path) == FAMILY_LLD &&
	    strcmp(basename(argv[0]), basename(path)) != 0)
		return 0;
	while (argv[count])
		count++;
	return (count + 3) * sizeof(*argv);
}

/* Fills `ret` with "LAUNCHER -- PATH ARGUMENT...". */
static void divert(const char *path, char *const argv[], const char **ret)
{
	*ret++ = getenv(PRELOAD_ENV_LAUNCHER);
	*ret++ = "--";
	*ret++ = path;
	do
		*ret++ = *++argv;
	while (*argv);
}

static int exec(const char *path, bool searches_path, char *const argv[], char *const envp[])
{
	size_t size = diverted_size(path, searches_path, argv);

	find_next();
	if (size) {
		const char **words = (const char **)alloca(size);

		divert(path, argv, words);
		next.execve(words[0], (char *const *)words, envp);
	}
	return (searches_path ? next.execvpe : next.execve)(path, argv, envp);
}

static int spawn(pid_t *pid, const char *path, bool searches_path,
		 const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
		 char *const argv[], char *const envp[])
{
	size_t size = diverted_size(path, searches_path, argv);

	find_next();
	if (size) {
		const char **words = (const char **)alloca(size);

		divert(path, argv, words);
		if (next.posix_spawn(pid, words[0], actions, attributes, (char *const *)words,
				     envp) == 0)
			return 0;
	}
	return (searches_path ? next.posix_spawnp : next.posix_spawn)(pid, path, actions,
								      attributes, argv, envp);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
PRELOAD_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	return exec(path, false, argv, envp);
}

PRELOAD_EXPORT int execv(const char *path, char *const argv[])
{
	return exec(path, false, argv, environ);
}

PRELOAD_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	return exec(file, true, argv, envp);
}

PRELOAD_EXPORT int execvp(const char *file, char *const argv[])
{
	return exec(file, true, argv, environ);
}

PRELOAD_EXPORT int posix_spawn(pid_t *pid, const char *path,
			       const posix_spawn_file_actions_t *actions,
			       const posix_spawnattr_t *attributes, char *const argv[],
			       char *const envp[])
{
	return spawn(pid, path, false, actions, attributes, argv, envp);
}

PRELOAD_EXPORT int posix_spawnp(pid_t *pid, const char *file,
				const posix_spawn_file_actions_t *actions,
				const posix_spawnattr_t *attributes, char *const argv[],
				char *const envp[])
{
	return spawn(pid, file, true, actions, attributes, argv, envp);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
