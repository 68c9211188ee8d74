/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names a file that was given where an ELF file belongs. */
#ifndef PGOMETA_INPUT_IDENTIFY_H
#define PGOMETA_INPUT_IDENTIFY_H

#include <pgometa/types.h>

/* An ar archive, but not one of objects. */
bool is_debian_package(struct pgo_bytes file);

enum container {
	CONTAINER_NONE,
	CONTAINER_DEBIAN,
	CONTAINER_RPM,
	CONTAINER_TAR,
	CONTAINER_CPIO,
	CONTAINER_COMPRESSED
};

/* The first 512 bytes are enough. */
enum container identify_container(struct pgo_bytes file);

/* Static text such as "is LLVM bitcode, ...", with what to do instead. */
const char *identify_other_file(struct pgo_bytes file);
/* The same for a file in which "check" found nothing that it can read. */
const char *identify_unchecked_file(struct pgo_bytes file);

#endif
