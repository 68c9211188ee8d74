/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "io/gunzip.h"
#include "support/memory.h"

enum {
	BLOCK_SIZE = 256 * 1024,
	MAX_HEADER_MIB = 16
};

struct unpack {
	struct archive *archive;
	int fd;	    /* or -1, if there is a source */
	bool ended; /* nothing is left of the stream or entry */

	struct unpack_source source;
	struct pgo_error source_error; /* its fault is set once the source has failed */
	enum unpack_format format;
	struct gunzip *gunzip; /* if what libarchive gives is in gzip's format */
	bool started;	       /* some of the data has been read */
	bool is_empty;	       /* it is known to have no entries */
	locale_t names_locale; /* or 0 */
	/* libarchive holds a cpio member's name or link whole, however long it claims to be. */
	bool in_header, in_entry;
	uint64_t header_bytes;

	bool sparse;	 /* the present entry is */
	uint8_t *filled; /* a block of such an entry, with zeros for its holes */
};

static bool fail_archive(struct unpack *unpack, struct pgo_error *err)
{
	const char *cause = archive_error_string(unpack->archive);
	int code = archive_errno(unpack->archive);

	if (unpack->source_error.fault) {
		*err = unpack->source_error;
		return false;
	}
	if (code == EISDIR)
		return pgo_fail(err, PGO_E_FORMAT, "is a directory");
	return pgo_fail(err, PGO_E_MALFORMED, "cannot read: %s", cause ? cause : "damaged data");
}

/* Filters are named one by one, as libarchive runs external programs for some others. */
static struct archive *new_reader(void)
{
	struct archive *archive = must_have(archive_read_new());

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

	unpack->ended = result == ARCHIVE_EOF;
	if (!unpack->ended && result != ARCHIVE_OK)
		return fail_archive(unpack, err);
	return true;
}

struct unpack *unpack_open_stream(const char *path, struct pgo_error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		pgo_error_set_errno(err, "cannot open");
		return NULL;
	}

	struct unpack *unpack = memory_array(1, sizeof(*unpack));

	*unpack = (struct unpack){ .archive = new_reader(), .fd = fd, .format = UNPACK_COMPRESSED };
	if (!start_stream(unpack, err)) {
		unpack_destroy(unpack);
		return NULL;
	}
	return unpack;
}

uint64_t unpack_stored_size(const struct unpack *unpack)
{
	struct stat status;

	return fstat(unpack->fd, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static la_ssize_t read_source(struct archive *archive, void *user, const void **ret)
{
	struct unpack *unpack = user;
	struct pgo_bytes bytes;
	struct pgo_error err;

	(void)archive;
	if (unpack->in_header && unpack->header_bytes >> 20 >= MAX_HEADER_MIB) {
		pgo_error_set(&unpack->source_error, PGO_E_LIMIT,
			      "a member's header is longer than the limit of %d MiB",
			      MAX_HEADER_MIB);
		return ARCHIVE_FATAL;
	}

	enum pgo_step step = unpack->source.read(unpack->source.user, &bytes, &err);

	if (step == PGO_STEP_ERROR)
		unpack->source_error = err;
	if (step != PGO_STEP_ITEM)
		return step == PGO_STEP_END ? 0 : ARCHIVE_FATAL;
	unpack->header_bytes += PGO_MIN(bytes.size, BLOCK_SIZE);
	*ret = bytes.data;
	return (la_ssize_t)bytes.size;
}

static struct archive *new_entry_reader(enum unpack_format format)
{
	static int (*const enable[])(struct archive *) = {
		[UNPACK_COMPRESSED] = archive_read_support_format_raw,
		[UNPACK_AR] = archive_read_support_format_ar,
		[UNPACK_TAR] = archive_read_support_format_tar,
		[UNPACK_CPIO] = archive_read_support_format_cpio,
		[UNPACK_ZIP] = archive_read_support_format_zip_seekable,
		[UNPACK_7Z] = archive_read_support_format_7zip,
	};
	struct archive *archive =
		format == UNPACK_COMPRESSED ? new_reader() : must_have(archive_read_new());

	if (format == UNPACK_COMPRESSED) {
		archive_read_support_filter_lzma(archive);
		archive_read_support_filter_lzip(archive);
		archive_read_support_filter_compress(archive);
		archive_read_support_filter_rpm(archive);
		archive_read_support_format_empty(archive);
	}
	enable[format](archive);
	return archive;
}

struct unpack *unpack_open_entries(struct unpack_source source, enum unpack_format format,
				   struct pgo_error *err)
{
	struct unpack *unpack = memory_array(1, sizeof(*unpack));

	*unpack = (struct unpack){
		.archive = new_entry_reader(format), .fd = -1, .source = source, .format = format
	};
	if (archive_read_open(unpack->archive, unpack, NULL, read_source, NULL) == ARCHIVE_OK)
		return unpack;
	fail_archive(unpack, err);
	unpack_destroy(unpack);
	return NULL;
}

/* Only libarchive's other reader of zip files recognises one that has no members. */
static bool reopen_as_empty_zip(struct unpack *unpack, struct pgo_bytes data)
{
	struct archive_entry *entry;

	archive_read_free(unpack->archive);
	unpack->archive = must_have(archive_read_new());
	archive_read_support_format_zip_streamable(unpack->archive);
	unpack->is_empty =
		archive_read_open_memory(unpack->archive, data.data, data.size) == ARCHIVE_OK &&
		archive_read_next_header(unpack->archive, &entry) == ARCHIVE_EOF;
	return unpack->is_empty;
}

struct unpack *unpack_open_seekable(struct pgo_bytes data, enum unpack_format format,
				    struct pgo_error *err)
{
	struct unpack *unpack = memory_array(1, sizeof(*unpack));

	/* libarchive drops a name that it knows to be Unicode and the locale cannot show. */
	*unpack =
		(struct unpack){ .archive = new_entry_reader(format),
				 .fd = -1,
				 .format = format,
				 .names_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0) };
	if (archive_read_open_memory(unpack->archive, data.data, data.size) == ARCHIVE_OK)
		return unpack;
	fail_archive(unpack, err);
	if (format == UNPACK_ZIP && reopen_as_empty_zip(unpack, data))
		return unpack;
	unpack_destroy(unpack);
	return NULL;
}

/* libarchive accepts a tar file that stops between two entries, without the closing blocks. */
static bool is_complete(struct unpack *unpack, struct pgo_error *err)
{
	if (unpack->source_error.fault)
		return fail_archive(unpack, err);
	if (unpack->format == UNPACK_TAR && archive_filter_bytes(unpack->archive, 0) <=
						    archive_read_header_position(unpack->archive))
		return pgo_fail(err, PGO_E_TRUNCATED, "truncated: the tar file has no end marker");
	return true;
}

static int read_header(struct unpack *unpack, struct archive_entry **ret)
{
	if (unpack->is_empty)
		return ARCHIVE_EOF;
	if (unpack->in_entry && archive_read_data_skip(unpack->archive) == ARCHIVE_FATAL)
		return ARCHIVE_FATAL;
	unpack->in_header = true;
	unpack->header_bytes = 0;

	locale_t usual = uselocale(unpack->names_locale);
	int result = archive_read_next_header(unpack->archive, ret);

	uselocale(usual);
	unpack->in_header = false;
	unpack->in_entry = true;
	return result;
}

enum pgo_step unpack_next(struct unpack *unpack, struct unpack_entry *ret, struct pgo_error *err)
{
	struct archive_entry *entry = NULL;
	int result = read_header(unpack, &entry);

	unpack->ended = result == ARCHIVE_EOF;
	if (unpack->ended)
		return is_complete(unpack, err) ? PGO_STEP_END : PGO_STEP_ERROR;
	/* A name that the locale cannot show draws a warning, and is kept as it is stored. */
	if ((result != ARCHIVE_OK && (result != ARCHIVE_WARN || (unpack->format != UNPACK_TAR &&
								 unpack->format != UNPACK_ZIP))) ||
	    !archive_entry_pathname(entry)) {
		fail_archive(unpack, err);
		return PGO_STEP_ERROR;
	}
	*ret = (struct unpack_entry){
		.name = archive_entry_pathname(entry),
		.same_as = archive_entry_hardlink(entry),
		.size = { (uint64_t)archive_entry_size(entry), archive_entry_size_is_set(entry) },
		.is_file = archive_entry_filetype(entry) == AE_IFREG || unpack->format == UNPACK_AR,
		.is_sparse = archive_entry_sparse_count(entry) != 0,
	};
	unpack->sparse = ret->is_sparse;
	return PGO_STEP_ITEM;
}

/* These return libarchive's status. This one copies nothing, and would pass over holes. */
static int read_in_place(struct unpack *unpack, struct pgo_bytes *ret)
{
	const void *data = NULL;
	la_int64_t offset;
	int result = archive_read_data_block(unpack->archive, &data, &ret->size, &offset);

	ret->data = data;
	return result;
}

static int read_filled(struct unpack *unpack, struct pgo_bytes *ret)
{
	if (!unpack->filled)
		unpack->filled = memory_array(BLOCK_SIZE, 1);

	la_ssize_t size = archive_read_data(unpack->archive, unpack->filled, BLOCK_SIZE);

	*ret = (struct pgo_bytes){ unpack->filled, (size_t)size };
	if (size < 0)
		return ARCHIVE_FATAL;
	return size ? ARCHIVE_OK : ARCHIVE_EOF;
}

static enum pgo_step read_archive(void *user, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct unpack *unpack = user;

	while (!unpack->ended) {
		int result = unpack->sparse ? read_filled(unpack, ret) : read_in_place(unpack, ret);

		unpack->ended = result == ARCHIVE_EOF;
		if (result == ARCHIVE_OK && ret->size)
			return PGO_STEP_ITEM;
		if (result != ARCHIVE_OK && !unpack->ended) {
			fail_archive(unpack, err);
			return PGO_STEP_ERROR;
		}
	}
	return PGO_STEP_END;
}

/* libarchive has looked ahead for its own filters, so the first piece holds any magic number. */
enum pgo_step unpack_read(struct unpack *unpack, struct pgo_bytes *ret, struct pgo_error *err)
{
	if (unpack->gunzip)
		return gunzip_read(unpack->gunzip, ret, err);

	enum pgo_step step = read_archive(unpack, ret, err);
	bool may_be_gzip = unpack->format == UNPACK_COMPRESSED && !unpack->started;

	unpack->started = true;
	if (step != PGO_STEP_ITEM || !may_be_gzip || !gunzip_has_magic(*ret))
		return step;
	unpack->gunzip = gunzip_create(*ret, (struct unpack_source){ read_archive, unpack });
	return gunzip_read(unpack->gunzip, ret, err);
}

static enum pgo_step read_as_source(void *user, struct pgo_bytes *ret, struct pgo_error *err)
{
	return unpack_read(user, ret, err);
}

struct unpack_source unpack_as_source(struct unpack *unpack)
{
	return (struct unpack_source){ read_as_source, unpack };
}

void unpack_destroy(struct unpack *unpack)
{
	if (!unpack)
		return;
	gunzip_destroy(unpack->gunzip);
	archive_read_free(unpack->archive);
	if (unpack->fd >= 0)
		close(unpack->fd);
	if (unpack->names_locale)
		freelocale(unpack->names_locale);
	free(unpack->filled);
	free(unpack);
}
