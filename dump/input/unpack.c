/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/unpack.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/fail.h"
#include "support/memory.h"

enum {
	BLOCK_SIZE = 256 * 1024
};

struct unpack {
	struct archive *archive;
	int fd;
	bool empty;
};

static bool fail_archive(struct unpack *unpack, struct pgo_error *err)
{
	const char *cause = archive_error_string(unpack->archive);
	int code = archive_errno(unpack->archive);

	if (code == EISDIR)
		return pgo_fail(err, PGO_E_FORMAT, "is a directory");
	return pgo_fail(err, PGO_E_MALFORMED, "cannot read: %s", cause ? cause : "damaged data");
}

/* Filters are named one by one, as libarchive runs external programs for some others. */
static struct archive *new_reader(void)
{
	struct archive *archive = must_have(archive_read_new());

	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_filter_zstd(archive);
	return archive;
}

static bool start_stream(struct unpack *unpack, struct pgo_error *err)
{
	struct archive_entry *entry;

	archive_read_support_format_raw(unpack->archive);
	archive_read_support_format_empty(unpack->archive);
	if (archive_read_open_fd(unpack->archive, unpack->fd, BLOCK_SIZE) != ARCHIVE_OK)
		return fail_archive(unpack, err);

	int result = archive_read_next_header(unpack->archive, &entry);

	unpack->empty = result == ARCHIVE_EOF;
	return unpack->empty || result == ARCHIVE_OK || fail_archive(unpack, err);
}

struct unpack *unpack_open_stream(const char *path, struct pgo_error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		pgo_error_set_errno(err, "cannot open");
		return NULL;
	}

	struct unpack *unpack = new_array(1, sizeof(*unpack));

	*unpack = (struct unpack){ .archive = new_reader(), .fd = fd };
	if (!start_stream(unpack, err)) {
		unpack_close(unpack);
		return NULL;
	}
	return unpack;
}

enum pgo_step unpack_read(struct unpack *unpack, struct pgo_bytes *ret, struct pgo_error *err)
{
	while (!unpack->empty) {
		const void *data;
		la_int64_t offset;
		int result = archive_read_data_block(unpack->archive, &data, &ret->size, &offset);

		if (result == ARCHIVE_EOF)
			break;
		if (result != ARCHIVE_OK) {
			fail_archive(unpack, err);
			return PGO_STEP_ERROR;
		}
		ret->data = data;
		if (ret->size)
			return PGO_STEP_ITEM;
	}
	return PGO_STEP_END;
}

void unpack_close(struct unpack *unpack)
{
	if (!unpack)
		return;
	archive_read_free(unpack->archive);
	close(unpack->fd);
	free(unpack);
}
