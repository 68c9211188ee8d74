/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Undoes gzip through zlib. libarchive could, but it does not verify the checksum. */
#ifndef PGOMETA_IO_GUNZIP_H
#define PGOMETA_IO_GUNZIP_H

#include "io/unpack.h"

struct gunzip;

bool gunzip_has_magic(struct pgo_bytes head);
/* The data begins with `head`, which must last until the first read from `rest`. */
struct gunzip *gunzip_create(struct pgo_bytes head, struct unpack_source rest);
/* As unpack_read. */
enum pgo_step gunzip_read(struct gunzip *gunzip, struct pgo_bytes *ret, struct pgo_error *err);
/* Accepts NULL. */
void gunzip_destroy(struct gunzip *gunzip);

#endif
