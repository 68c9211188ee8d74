/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/object_record.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "codec/bitcode.h"
#include "elf/append.h"
#include "rules/scan.h"

static bool plan_for_elf(struct pgo_object *obj, struct pgo_unit *unit, struct pgo_writer *record,
			 struct pgo_appendix *ret, struct pgo_error *err)
{
	if (!pgo_scan_outlines(obj, unit))
		return pgo_fail_nomem(err);
	if (!pgo_unit_encode(unit, record, err))
		return false;

	const struct pgo_new_section section = { PGO_UNIT_SECTION, SHT_PROGBITS, 1, SHF_EXCLUDE,
						 pgo_writer_bytes(record) };

	return pgo_appendix_init(ret, obj, &section, 1, PGO_APPEND_COMPACT, err);
}

static bool plan(struct pgo_bytes image, struct pgo_unit *unit, struct pgo_writer *record,
		 struct pgo_appendix *ret, struct pgo_error *err)
{
	if (pgo_is_bitcode(image))
		return pgo_unit_encode(unit, record, err) &&
		       pgo_bitcode_write_unit(&ret->tail, pgo_writer_bytes(record), err);

	struct pgo_object *obj = pgo_object_create(image.data, image.size, err);
	bool ok = obj && plan_for_elf(obj, unit, record, ret, err);

	pgo_object_destroy(obj);
	return ok;
}

static bool write_copy(int fd, struct pgo_bytes image, const struct pgo_appendix *appendix)
{
	image.size = (size_t)PGO_MIN(image.size, appendix->start);
	return pgo_write_at(fd, 0, image) &&
	       pgo_write_at(fd, appendix->start, pgo_writer_bytes(&appendix->tail)) &&
	       pgo_write_at(fd, 0, pgo_writer_bytes(&appendix->header));
}

static bool replace(const char *path, struct pgo_bytes image, const struct pgo_appendix *appendix,
		    struct pgo_error *err)
{
	char target[PATH_MAX], temporary[PATH_MAX + sizeof(".pgometa-XXXXXX")];
	struct stat status;

	if (!realpath(path, target) || stat(target, &status) != 0)
		return pgo_fail_errno(err, "cannot find it");
	snprintf(temporary, sizeof(temporary), "%.*s.pgometa-XXXXXX",
		 (int)(basename(target) - target), target);

	int fd = mkostemp(temporary, O_CLOEXEC);

	if (fd < 0)
		return pgo_fail_errno(err, "cannot create a file beside it");

	/* ccache makes the files that it shares read-only, and this one is shared no longer. */
	bool ok = write_copy(fd, image, appendix) &&
		  fchmod(fd, (status.st_mode & ACCESSPERMS) | S_IWUSR) == 0;

	if (close(fd) == 0 && ok && rename(temporary, target) == 0)
		return true;
	pgo_fail_errno(err, "cannot write");
	unlink(temporary);
	return false;
}

bool object_record_add(const char *path, struct pgo_bytes image, struct pgo_unit *unit,
		       struct pgo_error *err)
{
	struct pgo_appendix appendix = { .start = image.size };
	struct pgo_writer record = { 0 };
	bool ok =
		plan(image, unit, &record, &appendix, err) && replace(path, image, &appendix, err);

	pgo_appendix_deinit(&appendix);
	pgo_writer_deinit(&record);
	return ok;
}
