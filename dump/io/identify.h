/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a file is, above all one that was given where an ELF file belongs. */
#ifndef PGOMETA_IO_IDENTIFY_H
#define PGOMETA_IO_IDENTIFY_H

#include <pgometa/types.h>

/* Those that other readers look for too. */
#define MAGIC_BITCODE "BC\xc0\xde"
#define MAGIC_BITSTREAM_REMARKS "RMRK"
#define MAGIC_GCC_PROFILE "adcg"
#define MAGIC_INDEXED_PROFILE "\xfflprofi\x81"
#define MAGIC_PERF_DATA "PERFILE2"
#define MAGIC_RAW_PROFILE "\x81rforpl\xff"
/* "SPROF42" and a byte for the format, as one ULEB128 number, of which the format comes first. */
#define MAGIC_SAMPLE_PROFILE "\xd0\xb1\xf4\xc9\x94\xa8\x53"
#define SAMPLE_MAGIC_OFFSET 2

/* An ar archive, but not one of objects. */
bool identify_debian_package(struct pgo_bytes file);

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
