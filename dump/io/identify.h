/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a file is, and says so when it was given in the place of another kind. */
#ifndef PGOMETA_IO_IDENTIFY_H
#define PGOMETA_IO_IDENTIFY_H

#include "base/fail.h"

/* The kinds that commands ask for. */
enum file_kind {
	FILE_OTHER,
	FILE_ELF,
	FILE_CHECKABLE, /* an ELF file, an archive or a package */
	FILE_TRACE,
	FILE_SAMPLES,
	FILE_REMARKS,
	FILE_REPORT
};

enum container {
	CONTAINER_NONE,
	CONTAINER_DEBIAN,
	CONTAINER_RPM,
	CONTAINER_TAR,
	CONTAINER_CPIO,
	CONTAINER_ZIP,
	CONTAINER_7Z,
	CONTAINER_COMPRESSED
};

/* So much of a file's start is enough. */
#define IDENTIFY_BYTES 4096

#define MAGIC_BITSTREAM_REMARKS "RMRK"

/* A row of the table in identify.c. */
struct file_type;

/* NULL if it is not known. */
const struct file_type *identify_file(struct pgo_bytes file);
enum container identify_container(struct pgo_bytes file);
/* It begins as compress or lzma would, whose signs are so weak that other data has them too. */
bool identify_is_guess(struct pgo_bytes file);
/* An ar archive, but not one of objects. */
bool identify_debian_package(struct pgo_bytes file);
/* LLVM's, in a binary format. */
bool identify_sample_profile(struct pgo_bytes file);

/*
 * After reading a file as `wanted` has failed: if it is of another known type, replaces the message
 * with what it is and what to do instead. Yields false.
 */
bool identify_explain(const struct file_type *type, enum file_kind wanted, struct pgo_error *err);
/* Sets *err for a file that is known not to be `wanted`, and yields false. */
bool identify_refuse(struct pgo_bytes file, enum file_kind wanted, struct pgo_error *err);

#endif
