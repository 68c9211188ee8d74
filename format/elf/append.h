/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds sections to an ELF file without moving or renumbering those that it has. */
#ifndef PGOMETA_ELF_APPEND_H
#define PGOMETA_ELF_APPEND_H

#include "base/writer.h"
#include "elf/object.h"

/* It is not allocated. It replaces a section of the same name, if there is one. */
struct pgo_new_section {
	const char *name;
	uint32_t type, alignment;
	uint64_t flags;
	struct pgo_bytes contents;
};

/* What to write into the file. */
struct pgo_appendix {
	uint64_t start;		  /* of `tail` */
	struct pgo_writer tail;	  /* the sections, their names and a new section table */
	struct pgo_writer header; /* the ELF header that brings them into use */
};

enum pgo_append_mode {
	/* The tail goes after the end, so the file is whole until the header is written. */
	PGO_APPEND_IN_PLACE,
	/* The tail takes the place of the old names and table where it can; for writing a copy. */
	PGO_APPEND_COMPACT
};

/* Release the result after a failure too. */
bool pgo_appendix_init(struct pgo_appendix *appendix, const struct pgo_object *obj,
		       const struct pgo_new_section *sections, size_t count,
		       enum pgo_append_mode mode, struct pgo_error *err);
void pgo_appendix_deinit(struct pgo_appendix *appendix);

/* As pwrite, until everything is written. False, with errno set, on failure. */
bool pgo_write_at(int fd, uint64_t offset, struct pgo_bytes bytes);

#endif
