/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/identify.h"

#include <ctype.h>

#include "base/bytes.h"
#include "base/cursor.h"

struct signature {
	size_t offset;
	const char *magic;
	size_t size;
	const char *what;
	enum container container;
};

#define AT(offset, magic, ...) { offset, magic, sizeof(magic) - 1, __VA_ARGS__ }

#define BITCODE "is LLVM bitcode, which has no block map yet; dump the linked program"
#define RAW_PROFILE "is a raw LLVM profile; merge it with llvm-profdata, and dump the program"
#define TEXT_PROFILE "is an LLVM profile in text form; dump the program that was built with it"
#define SAMPLE_PROFILE "is an LLVM sample profile; read it with 'pgodump samples'"
#define REMARKS "holds optimisation remarks; read them with 'pgodump remarks'"
#define TRACE "; give it to 'pgodump accuracy' after the program"
#define PACKAGE "; look inside it with 'pgodump check'"
#define COMPRESSED \
	"; decompress it, or use 'pgodump check' if it is a tar file", CONTAINER_COMPRESSED
#define NOT_ELF "; only ELF files are read"

static const struct signature signatures[] = {
	AT(0, MAGIC_BITCODE, BITCODE),
	AT(0, "\xde\xc0\x17\x0b", BITCODE),
	AT(0, "; ModuleID", "is LLVM IR, which has no block map yet; dump the linked program"),
	AT(0, MAGIC_RAW_PROFILE, RAW_PROFILE),
	AT(0, "\x81Rforpl\xff", RAW_PROFILE),
	AT(0, "\xfflprofr\x81", RAW_PROFILE),
	AT(0, "\xfflprofR\x81", RAW_PROFILE),
	AT(0, MAGIC_INDEXED_PROFILE,
	   "is an indexed LLVM profile; dump the program that was built with it, or use "
	   "'llvm-profdata show'"),
	AT(SAMPLE_MAGIC_OFFSET, MAGIC_SAMPLE_PROFILE, SAMPLE_PROFILE),
	AT(0, "# IR level Instrumentation", TEXT_PROFILE),
	AT(0, "# CSIR level Instrumentation", TEXT_PROFILE),
	AT(0, MAGIC_GCC_PROFILE, "is a GCC profile; GCC writes no block map"),
	AT(0, "oncg", "is a GCC coverage notes file; GCC writes no block map"),
	AT(0, MAGIC_BITSTREAM_REMARKS, REMARKS),
	AT(0, "--- !", REMARKS),
	AT(0, "# callgrind format", "is a callgrind trace" TRACE),
	AT(0, "# pgometa-trace", "is a trace" TRACE),
	AT(0, MAGIC_PERF_DATA, "is perf's data; turn it into text with 'perf script'" TRACE),
	AT(0, "!<arch>\n", "is an archive inside an archive"),
	AT(0, "\xed\xab\xee\xdb", "is an RPM package" PACKAGE, CONTAINER_RPM),
	AT(257, "ustar", "is a tar file" PACKAGE, CONTAINER_TAR),
	AT(0, "\x1f\x8b", "is compressed with gzip" COMPRESSED),
	AT(0, "\3757zXZ", "is compressed with xz" COMPRESSED),
	AT(0, "\x28\xb5\x2f\xfd", "is compressed with zstd" COMPRESSED),
	AT(0, "BZh", "is compressed with bzip2" COMPRESSED),
	AT(0, "\x04\x22\x4d\x18", "is compressed with lz4" COMPRESSED),
	AT(0, "\x5d\0\0", "is compressed with lzma" COMPRESSED),
	AT(0, "PK\3\4", "is a zip file; unpack it first"),
	AT(1, "\xfa\xed\xfe", "is a Mach-O file" NOT_ELF),
	AT(0, "\xca\xfe\xba\xbe", "is a universal Mach-O file or a Java class" NOT_ELF),
	AT(0, "MZ", "is a Windows program" NOT_ELF),
	AT(0, "\x64\x86", "is a Windows object" NOT_ELF),
	AT(0, "\0asm", "is a WebAssembly module" NOT_ELF),
	AT(0, "#!", "is a script; dump the program that it runs"),
};

enum {
	TEXT_SAMPLE = 8000, /* as much as grep and git look at */
	SHORTEST_CPIO_HEADER = 76
};

static bool bears(struct pgo_bytes file, const struct signature *signature)
{
	struct pgo_error unused;
	struct pgo_cursor c = pgo_cursor_over(file, false, &unused);
	struct pgo_bytes magic;

	return pgo_seek(&c, "magic", signature->offset) &&
	       pgo_read_bytes(&c, "magic", signature->size, &magic) &&
	       memcmp(magic.data, signature->magic, magic.size) == 0;
}

bool identify_debian_package(struct pgo_bytes file)
{
	return pgo_bytes_start_with(file, "!<arch>\ndebian-binary");
}

/* Its magic numbers also read as dates, so the rest of the header must be digits too. */
static bool is_cpio(struct pgo_bytes file)
{
	size_t digits = 0;

	while (digits < PGO_MIN(file.size, SHORTEST_CPIO_HEADER) && isxdigit(file.data[digits]))
		digits++;
	return digits == SHORTEST_CPIO_HEADER && pgo_bytes_start_with(file, "07070");
}

enum container identify_container(struct pgo_bytes file)
{
	if (identify_debian_package(file))
		return CONTAINER_DEBIAN;
	if (is_cpio(file))
		return CONTAINER_CPIO;
	for (size_t i = 0; i < PGO_LENGTH(signatures); i++)
		if (signatures[i].container && bears(file, &signatures[i]))
			return signatures[i].container;
	return CONTAINER_NONE;
}

const char *identify_unchecked_file(struct pgo_bytes file)
{
	return identify_container(file) ? "is compressed, but holds no ELF file and no package"
					: identify_other_file(file);
}

const char *identify_other_file(struct pgo_bytes file)
{
	if (!file.size)
		return "is empty";
	if (identify_debian_package(file))
		return "is a Debian package" PACKAGE;
	if (is_cpio(file))
		return "is a cpio archive" PACKAGE;
	for (size_t i = 0; i < PGO_LENGTH(signatures); i++)
		if (bears(file, &signatures[i]))
			return signatures[i].what;
	if (!memchr(file.data, '\0', PGO_MIN(file.size, TEXT_SAMPLE)))
		return "is a text file, not an ELF file";
	return "file format not recognized";
}
