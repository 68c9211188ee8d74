/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/delegate.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "launcher/child.h"
#include "launcher/rewrite.h"

/* Each job is a line that starts with a space, and the link is the last. */
static bool find_last_program(struct pgo_bytes jobs, struct pgo_arena *arena, const char **ret)
{
	word_list words = { 0 };
	size_t start = jobs.size - 1;

	while (start > 0 && !(jobs.data[start - 1] == '\n' && jobs.data[start] == ' '))
		start--;

	bool ok = !start || words_split((struct pgo_bytes){ jobs.data + start, jobs.size - start },
					arena, &words);

	*ret = ok && words.count ? words.items[0] : NULL;
	pgo_vec_deinit(&words);
	return ok;
}

/* Asks the driver what it would run to link. *ret is NULL if it does not say. */
static bool find_linker(struct link_command *command, const char **ret)
{
	word_list dry_run = { (const char *[]){ "-###" }, 1 }, words = { 0 };
	int fd = memfd_create("jobs", MFD_CLOEXEC), status = -1;
	bool ok = rewrite_extend(command, &dry_run, &words);
	struct pgo_error err;

	*ret = NULL;
	if (ok && fd >= 0 && !child_run(words.items, fd, &status, &err)) {
		ok = err.fault != PGO_E_NOMEM;
	} else if (ok && status == 0) {
		size_t size = (size_t)lseek(fd, 0, SEEK_END);
		void *jobs = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

		if (jobs != MAP_FAILED) {
			ok = find_last_program((struct pgo_bytes){ jobs, size }, &command->arena,
					       ret);
			munmap(jobs, size);
		}
	}
	if (fd >= 0)
		close(fd);
	pgo_vec_deinit(&words);
	return ok;
}

/* Appends the words that make the driver link through us, if there are any. */
static bool add_redirection(struct link_command *command, word_list *ret)
{
	char path[PATH_MAX];
	const char *linker;

	if (!realpath("/proc/self/exe", path))
		return true;
	if (!find_linker(command, &linker))
		return false;
	if (!linker)
		return true;
	/* GCC has no --ld-path, and splits the value of -wrapper at commas. */
	if (strcmp(basename(linker), "collect2") == 0) {
		const char *self = pgo_arena_strdup(&command->arena, path);

		return strchr(path, ',') ||
		       (self && pgo_vec_push(ret, "-wrapper") && pgo_vec_push(ret, self));
	}
	if (tool_named(linker) != TOOL_LINKER && tool_named(linker) != TOOL_LLD)
		return true;

	const char *option = pgo_arena_printf(&command->arena, "--ld-path=%s", path);

	return option && pgo_vec_push(ret, option) &&
	       rewrite_add_for_linker(command, OWN_PREFIX OWN_LINKER, linker, ret);
}

static bool delegate_link(struct link_command *command, const word_list *options, word_list *ret)
{
	bool is_driver = command->tool == TOOL_DRIVER || command->tool == TOOL_CLANG;
	word_list extra = { 0 };
	bool ok = true;

	if (is_driver && command->compiles && !command->delegated && !command->wrapped)
		ok = add_redirection(command, &extra);
	if (command->delegated || extra.count) {
		for (size_t i = 0; ok && i < options->count; i++)
			ok = rewrite_add_for_linker(command, OWN_PREFIX, options->items[i], &extra);
		ok = ok && rewrite_extend(command, &extra, ret);
	}
	pgo_vec_deinit(&extra);
	return ok;
}

bool delegate_command(struct link_command *command, const word_list *options, word_list *ret,
		      struct pgo_error *err)
{
	if (command->links)
		return delegate_link(command, options, ret) || pgo_fail_nomem(err);
	if (command->bare && command->own_options.count)
		return rewrite_command(command, &(struct additions){ 0 }, ret, err);
	return rewrite_extend(command, &(word_list){ 0 }, ret) || pgo_fail_nomem(err);
}
