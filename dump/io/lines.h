/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder reads files and runs programs, without knowing what their contents mean. Start here
 * for text, with identify.h for what a file is, and with unpack.h for compression and packages.
 *
 * A struct lines reads a text file line by line in bounded memory, the same however it was saved:
 * compressed or not, with CRLF or CR, a byte-order mark, trailing blanks or no final newline.
 */
#ifndef PGOMETA_IO_LINES_H
#define PGOMETA_IO_LINES_H

#include "base/fail.h"
#include "base/vec.h"
#include "io/identify.h"

#define MAX_LINE_BYTES (16 * 1024 * 1024)

struct lines {
	uint64_t number; /* of the line last returned, from 1 */
	bool unended;	 /* that line is the file's last, and has no line end */
	bool is_log;	 /* a program's output, where a NUL is no mistake */

	const struct file_type *type; /* for identify_explain, if reading fails */

	struct unpack *source;
	PGO_VEC(char) buffer; /* bytes from `start` on are unread */
	size_t start;
	bool exhausted;
	bool ends_with_cr; /* its lines do, so each CR becomes LF in the buffer */
};

struct line {
	char *text; /* NUL-terminated; the caller may change it; valid until the next call */
	size_t length;
};

/* Messages do not name the file. After a failure there is nothing to close. */
bool lines_open(struct lines *lines, const char *path, struct pgo_error *err);
/* Reads a copy of `text`; for fuzzers, which have no file. */
void lines_open_memory(struct lines *lines, struct pgo_bytes text);
void lines_deinit(struct lines *lines);

/* The next line, blank ones too. A NUL byte or a line past the limit is an error. */
enum pgo_step lines_next(struct lines *lines, struct line *ret, struct pgo_error *err);

/* Gives `read` each line that is not blank, until it fails. */
bool lines_each(struct lines *lines, bool (*read)(void *reader, char *line), void *reader,
		struct pgo_error *err);
/* The unread bytes, left unread: at least `size` of them unless the file ends first. */
bool lines_peek(struct lines *lines, size_t size, struct pgo_bytes *ret, struct pgo_error *err);
/* All the unread bytes. A file of more than `limit_gib` GiB is refused with PGO_E_LIMIT. */
bool lines_whole(struct lines *lines, unsigned limit_gib, struct pgo_bytes *ret,
		 struct pgo_error *err);

/* Sets *err to "line N: ..." for the line last returned, and yields false. */
#define lines_fail(lines, err, ...)                        \
	(pgo_error_set(err, PGO_E_MALFORMED, __VA_ARGS__), \
	 pgo_fail_within(err, "line %llu", (unsigned long long)(lines)->number))

#endif
