/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_file.h"

#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/map.h"
#include "io/identify.h"
#include "remarks/remark_names.h"
#include "remarks/remark_stream.h"
#include "support/memory.h"
#include "support/shell.h"

/* Where a bitstream file's conversion belongs. To be freed. */
static char *converted_path(const char *path)
{
	const char *suffix = ".bitstream";
	size_t length = strlen(path) - (pgo_ends_with(path, suffix) ? strlen(suffix) : 0);

	return memory_printf("%.*s.yaml", (int)length, path);
}

static bool refuse_bitstream(const char *path, struct pgo_error *err)
{
	char *converted = converted_path(path);
	char *from = shell_word(path), *to = shell_word(converted);

	pgo_error_set(err, PGO_E_FORMAT,
		      "holds bitstream remarks; convert them with: "
		      "llvm-remarkutil bitstream2yaml %s -o %s",
		      from, to);
	free(from);
	free(to);
	free(converted);
	return false;
}

static bool read_file(const char *path, struct remark_log *log, struct pgo_error *err)
{
	struct pgo_bytes head;
	struct lines lines;

	if (!lines_open(&lines, path, err))
		return false;

	bool ok = lines_peek(&lines, strlen(MAGIC_BITSTREAM_REMARKS), &head, err);

	if (ok && pgo_bytes_start_with(head, MAGIC_BITSTREAM_REMARKS))
		ok = refuse_bitstream(path, err);
	else if (ok)
		ok = remark_stream_read(&lines, remark_names_phase(path), log, err);
	if (!ok)
		identify_explain(lines.type, FILE_REMARKS, err);
	lines_deinit(&lines);
	return ok;
}

/* Whether a file that was met in a directory is a record. A converted one is read only once. */
static bool is_record(const FTSENT *entry)
{
	const char *name = entry->fts_name;

	if (!remark_names_is_record(name))
		return false;
	if (!pgo_ends_with(name, ".bitstream"))
		return true;

	char *converted = converted_path(entry->fts_path);
	bool pending = access(converted, F_OK) != 0;

	free(converted);
	return pending;
}

/* `seen` holds the device and inode of each file read. */
static bool visit(const FTSENT *entry, struct pgo_map *seen, struct remark_log *log,
		  struct pgo_error *err)
{
	bool named = entry->fts_level == FTS_ROOTLEVEL;
	struct stat status;

	errno = entry->fts_errno;
	if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
		return pgo_fail_errno(err, "cannot read");
	if (!named && !is_record(entry))
		return true;
	if (stat(entry->fts_path, &status) != 0)
		return pgo_fail_errno(err, "cannot open");
	if (named ? S_ISDIR(status.st_mode) : !S_ISREG(status.st_mode))
		return true;

	uint64_t *visits = must_have(pgo_map_insert(seen, status.st_dev, status.st_ino, 0));

	return ++*visits > 1 || read_file(entry->fts_path, log, err);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_tree(FTS *tree, const char *path, struct pgo_map *seen, struct remark_log *log,
		      struct pgo_error *err)
{
	for (FTSENT *entry; (entry = fts_read(tree));)
		if (!visit(entry, seen, log, err))
			return pgo_fail_within(err, "%s", entry->fts_path);
	/* At the end, fts_read sets errno to 0. */
	if (errno)
		return pgo_fail(err, PGO_E_SYSTEM, "%s: cannot read: %s", path, strerror(errno));
	return true;
}

static bool read_path(char *path, struct pgo_map *seen, struct remark_log *log,
		      struct pgo_error *err)
{
	FTS *tree =
		fts_open((char *[]){ path, NULL },
			 FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_entries);

	if (!tree)
		return pgo_fail(err, PGO_E_SYSTEM, "%s: cannot open: %s", path, strerror(errno));

	bool ok = read_tree(tree, path, seen, log, err);

	fts_close(tree);
	return ok;
}

bool remark_file_read_paths(char *const *paths, size_t count, struct remark_log *log,
			    struct pgo_error *err)
{
	struct pgo_map seen = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = read_path(paths[i], &seen, log, err);
	pgo_map_deinit(&seen);
	if (!ok)
		return false;
	if (!log->files.count)
		return pgo_fail(err, PGO_E_FORMAT,
				"%s: holds no optimisation records (*.opt.yaml); "
				"build with -fsave-optimization-record",
				paths[0]);
	return true;
}
