/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/outputs.h"

static struct stat status_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status : (struct stat){ 0 };
}

struct output_candidate outputs_watch(const char *path)
{
	return (struct output_candidate){ path, true, status_of(path), time(NULL) };
}

static bool add_candidate(output_candidates *candidates, const char *path, bool certain)
{
	struct output_candidate candidate = outputs_watch(path);

	candidate.certain = certain;
	/* It overrides whatever came before it. */
	if (certain)
		candidates->count = 0;
	return pgo_vec_push(candidates, candidate);
}

bool outputs_find(const word_list *arguments, output_candidates *ret)
{
	bool ok = add_candidate(ret, "a.out", false);

	for (size_t i = 0; ok && i < arguments->count; i++) {
		const char *word = arguments->items[i];

		if ((strcmp(word, "-o") == 0 || strcmp(word, "--output") == 0) &&
		    i + 1 < arguments->count)
			ok = add_candidate(ret, arguments->items[++i], true);
		else if (pgo_starts_with(word, "--output="))
			ok = add_candidate(ret, word + strlen("--output="), true);
		else if (pgo_starts_with(word, "-o"))
			ok = add_candidate(ret, word + strlen("-o"), false);
	}
	return ok;
}

bool outputs_has_changed(const struct output_candidate *candidate)
{
	struct stat before = candidate->before, now = status_of(candidate->path);

	/* Where a file system keeps only seconds, a quick second run leaves no other sign. */
	bool may_have = !now.st_ctim.tv_nsec && now.st_ctim.tv_sec >= candidate->start;

	return S_ISREG(now.st_mode) &&
	       (may_have || now.st_ino != before.st_ino || now.st_size != before.st_size ||
		now.st_ctim.tv_sec != before.st_ctim.tv_sec ||
		now.st_ctim.tv_nsec != before.st_ctim.tv_nsec);
}

const char *outputs_written(const output_candidates *candidates)
{
	for (size_t i = candidates->count; i-- > 0;)
		if (outputs_has_changed(&candidates->items[i]))
			return candidates->items[i].path;
	return NULL;
}
