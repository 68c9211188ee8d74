/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/remark_file.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "base/mapping.h"
#include "elf/object.h"
#include "input/remark_yaml.h"
#include "support/memory.h"
#include "support/shell.h"

/*
 * Cuts a stream into documents. libyaml is slower than all the rest together and most remarks are
 * of other passes, so it is given only those whose "Pass:" line mentions inlining.
 */
struct splitter {
	struct lines *lines;
	struct remark_log *log;
	enum {
		BETWEEN,
		KEEPING,
		SKIPPING
	} state;
	PGO_VEC(uint8_t) document;
	struct remark_sieve sieve;
	uint64_t first_line;
};

static bool keep_line(struct splitter *s, struct line line, struct pgo_error *err)
{
	/* An empty line takes its place, so that messages count lines rightly. */
	if (!remark_sieve_keeps(&s->sieve, line.text))
		line.length = 0;
	if (s->document.count + line.length >= MAX_REMARK_BYTES)
		return lines_fail(s->lines, err, "a remark is longer than the limit of %d MiB",
				  MAX_REMARK_BYTES >> 20);
	vec_reserve(&s->document, line.length + 1);
	memcpy(s->document.items + s->document.count, line.text, line.length);
	s->document.count += line.length;
	s->document.items[s->document.count++] = '\n';
	return true;
}

static bool end_document(struct splitter *s, struct pgo_error *err)
{
	struct pgo_bytes document = { s->document.items, s->document.count };
	bool kept = s->state == KEEPING;

	s->log->other_remarks += s->state == SKIPPING;
	s->state = BETWEEN;
	s->document.count = 0;
	return !kept || remark_yaml_read(document, s->first_line, s->log, err);
}

static bool is_comment_or_blank(const char *text)
{
	text += strspn(text, " \t");
	return !*text || *text == '#' || *text == '%';
}

static bool take_line(struct splitter *s, struct line line, struct pgo_error *err)
{
	if (line.text[0] == '.' && strcmp(line.text, "...") == 0)
		return end_document(s, err);
	if (line.text[0] == '-' && pgo_starts_with(line.text, "---")) {
		if (!end_document(s, err))
			return false;
		s->state = KEEPING;
		s->sieve = (struct remark_sieve){ 0 };
		s->first_line = s->lines->number;
	}
	if (s->state == BETWEEN)
		return is_comment_or_blank(line.text) ||
		       lines_fail(s->lines, err, "expected a remark, such as \"--- !Passed\"");
	if (s->state == KEEPING && pgo_starts_with(line.text, "Pass: ") &&
	    !strstr(line.text, "inline"))
		s->state = SKIPPING;
	return s->state == SKIPPING || keep_line(s, line, err);
}

bool remarks_read_lines(struct lines *lines, enum phase phase, struct remark_log *log,
			struct pgo_error *err)
{
	struct splitter s = { lines, log };
	struct line line;
	enum pgo_step step;

	do
		step = lines_next(lines, &line, err);
	while (step == PGO_STEP_ITEM && take_line(&s, line, err));
	pgo_vec_free(&s.document);
	vec_push(&log->files, (struct remark_file){ log->remarks.count, phase });
	return step == PGO_STEP_END &&
	       (s.state == BETWEEN ||
		lines_fail(lines, err, "the last remark is cut short: no \"...\" ends it"));
}

#define RECORD_SUFFIX ".@(yaml|bitstream)?(.gz|.bz2|.xz|.lz4|.zst)"

/* clang's names for the link's records, and that of a ThinLTO module's under any other name. */
static bool is_from_link(const char *name)
{
	return fnmatch("*@(opt.ld|.thin.+([0-9]))" RECORD_SUFFIX, name, FNM_EXTMATCH) == 0;
}

static bool has_magic(struct pgo_bytes bytes, const char *magic)
{
	return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

/* An object is bitcode before a link-time optimisation, or holds some beside its code. */
static enum phase phase_of_image(struct pgo_bytes image)
{
	struct pgo_error ignored;

	if (has_magic(image, "BC\xc0\xde"))
		return PHASE_PRELINK;

	struct pgo_object *obj = pgo_object_create(image.data, image.size, &ignored);
	enum phase phase = obj && !pgo_section_named(obj, ".llvm.lto") ? PHASE_MAIN : PHASE_UNKNOWN;

	pgo_object_destroy(obj);
	return phase;
}

/* x.opt.yaml lies beside x.o. */
static enum phase phase_of_object(const char *path, const char *suffix)
{
	char *object = new_text("%.*s.o", (int)(suffix - path), path);
	enum phase phase = PHASE_UNKNOWN;
	struct pgo_error ignored;
	struct pgo_bytes image;

	if (pgo_mapping_open(object, &image, &ignored)) {
		phase = phase_of_image(image);
		pgo_mapping_close(&image);
	}
	free(object);
	return phase;
}

static enum phase phase_of_file(const char *path)
{
	const char *name = basename(path), *suffix = strstr(name, ".opt.yaml");

	if (is_from_link(name))
		return PHASE_POSTLINK;
	return suffix ? phase_of_object(path, suffix) : PHASE_UNKNOWN;
}

/* Where a bitstream file's conversion belongs. To be freed. */
static char *converted_path(const char *path)
{
	const char *suffix = ".bitstream";
	size_t length = strlen(path) - (pgo_ends_with(path, suffix) ? strlen(suffix) : 0);

	return new_text("%.*s.yaml", (int)length, path);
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
	static const char bitstream_magic[] = "RMRK";
	struct pgo_bytes head;
	struct lines lines;

	if (!lines_open(&lines, path, err))
		return false;

	bool ok = lines_peek(&lines, strlen(bitstream_magic), &head, err) &&
		  (has_magic(head, bitstream_magic)
			   ? refuse_bitstream(path, err)
			   : remarks_read_lines(&lines, phase_of_file(path), log, err));

	lines_close(&lines);
	return ok;
}

/* Whether a file that was met in a directory is a record. A converted one is read only once. */
static bool is_record(const FTSENT *entry)
{
	const char *name = entry->fts_name;

	if (fnmatch("*.opt" RECORD_SUFFIX, name, FNM_EXTMATCH) != 0 && !is_from_link(name))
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

static bool read_path(char *path, struct pgo_map *seen, struct remark_log *log,
		      struct pgo_error *err)
{
	FTS *tree =
		fts_open((char *[]){ path, NULL },
			 FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, compare_entries);
	bool ok = true;

	if (!tree)
		return pgo_fail_errno(err, "cannot open") || pgo_fail_within(err, "%s", path);
	for (FTSENT *entry; ok && (entry = fts_read(tree));)
		ok = visit(entry, seen, log, err) || pgo_fail_within(err, "%s", entry->fts_path);
	fts_close(tree);
	return ok;
}

bool remarks_read_paths(char *const *paths, size_t count, struct remark_log *log,
			struct pgo_error *err)
{
	struct pgo_map seen = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++)
		ok = read_path(paths[i], &seen, log, err);
	pgo_map_free(&seen);
	return ok &&
	       (log->files.count || pgo_fail(err, PGO_E_FORMAT,
					     "%s: holds no optimisation records (*.opt.yaml); "
					     "build with -fsave-optimization-record",
					     paths[0]));
}
