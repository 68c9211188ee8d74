/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Streams files through libarchive, which undoes any compression. Nothing is written to disk. */
#ifndef PGOMETA_INPUT_UNPACK_H
#define PGOMETA_INPUT_UNPACK_H

#include <pgometa/error.h>

struct unpack;

/* Opens a file or pipe as one stream of bytes. Messages do not name the file. */
struct unpack *unpack_open_stream(const char *path, struct pgo_error *err);
/* The next piece of the stream, never empty, valid until the next call. */
enum pgo_step unpack_read(struct unpack *unpack, struct pgo_bytes *ret, struct pgo_error *err);
/* Accepts NULL. */
void unpack_close(struct unpack *unpack);

#endif
