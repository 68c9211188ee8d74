/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Streams files through libarchive, and undoes any compression. Nothing is written to disk. */
#ifndef PGOMETA_IO_UNPACK_H
#define PGOMETA_IO_UNPACK_H

#include <pgometa/error.h>

struct unpack;

/* Opens a file or pipe as one stream of bytes. Messages do not name the file. */
struct unpack *unpack_open_stream(const char *path, struct pgo_error *err);
/* The size of that file as it is stored; 0 for a pipe. */
uint64_t unpack_stored_size(const struct unpack *unpack);
/* The next piece of the stream, never empty, valid until the next call. */
enum pgo_step unpack_read(struct unpack *unpack, struct pgo_bytes *ret, struct pgo_error *err);

enum unpack_format {
	UNPACK_COMPRESSED, /* one nameless entry: the data, less any compression and rpm header */
	UNPACK_AR,
	UNPACK_TAR,
	UNPACK_CPIO,
	/* These two are for unpack_open_seekable. */
	UNPACK_ZIP,
	UNPACK_7Z
};

/* Gives the next piece of some data, as unpack_read does. */
struct unpack_source {
	enum pgo_step (*read)(void *user, struct pgo_bytes *ret, struct pgo_error *err);
	void *user;
};

/* What unpack_read gives, as a source. */
struct unpack_source unpack_as_source(struct unpack *unpack);

/* Its strings last until the next entry. */
struct unpack_entry {
	const char *name;
	const char *same_as; /* for a hard link, the first name of its file; else NULL */
	struct pgo_count size;
	bool is_file, is_sparse;
};

/* Opens data of a known format as a series of entries. */
struct unpack *unpack_open_entries(struct unpack_source source, enum unpack_format format,
				   struct pgo_error *err);
/* The same for data that is in memory as a whole, and outlives the result. */
struct unpack *unpack_open_seekable(struct pgo_bytes data, enum unpack_format format,
				    struct pgo_error *err);
/* Steps to the next entry, whose contents unpack_read then gives. */
enum pgo_step unpack_next(struct unpack *unpack, struct unpack_entry *ret, struct pgo_error *err);

/* Accepts NULL. */
void unpack_destroy(struct unpack *unpack);

#endif
