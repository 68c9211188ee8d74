/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/append.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "codec/meta.h"
#include "elf/append.h"

/* The umask may have left the linker's output read-only. */
static int open_for_writing(const char *path)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	struct stat status;

	if (fd >= 0 || errno != EACCES || stat(path, &status) != 0 ||
	    chmod(path, status.st_mode | S_IWUSR) != 0)
		return fd;
	fd = open(path, O_WRONLY | O_CLOEXEC);
	chmod(path, status.st_mode);
	return fd;
}

static bool write_out(const struct pgo_appendix *a, const char *path, size_t old_size,
		      struct pgo_error *err)
{
	int fd = open_for_writing(path);

	if (fd < 0)
		return pgo_fail_errno(err, "cannot open");

	bool ok = pgo_write_at(fd, a->start, pgo_writer_bytes(&a->tail)) &&
		  pgo_write_at(fd, 0, pgo_writer_bytes(&a->header));

	if (!ok) {
		pgo_fail_errno(err, "cannot write");
		if (ftruncate(fd, (off_t)old_size) != 0)
			pgo_fail_errno(err, "cannot undo a failed write");
	}
	if (close(fd) != 0)
		return pgo_fail_errno(err, "cannot write");
	return ok;
}

static bool append_sections(const char *path, const struct pgo_object *obj, struct pgo_bytes meta,
			    struct pgo_bytes note, struct pgo_error *err)
{
	const struct pgo_new_section sections[] = {
		{ PGO_META_SECTION, SHT_PROGBITS, 1, .contents = meta },
		{ PGO_NOTE_SECTION, SHT_NOTE, PGO_NOTE_ALIGNMENT, .contents = note },
	};
	struct pgo_appendix appendix;
	bool ok = pgo_appendix_init(&appendix, obj, sections, PGO_LENGTH(sections),
				    PGO_APPEND_IN_PLACE, err) &&
		  write_out(&appendix, path, obj->image.size, err);

	pgo_appendix_deinit(&appendix);
	return ok;
}

bool merge_append(const char *path, const struct pgo_object *obj, const struct merge *merge,
		  const struct pgo_inventory *inventory, struct pgo_error *err)
{
	struct pgo_writer meta = { 0 }, note = { 0 };
	struct pgo_identity identity;
	bool ok = merge_identity(merge, &identity, err) &&
		  pgo_meta_encode(inventory, &identity, &meta, err) &&
		  pgo_note_encode(inventory, obj->target.big_endian, &note, err) &&
		  append_sections(path, obj, pgo_writer_bytes(&meta), pgo_writer_bytes(&note), err);

	pgo_writer_deinit(&meta);
	pgo_writer_deinit(&note);
	if (!ok)
		return pgo_fail_within(err, "cannot append " PGO_META_SECTION);
	return true;
}
