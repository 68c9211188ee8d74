/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/identify.h"

#include <ctype.h>
#include <elf.h>

#include "base/bytes.h"
#include "base/fail.h"

struct file_type {
	size_t offset;
	const char *magic;
	size_t size;
	const char *name;
	const char *advice; /* or NULL */
	enum file_kind kind;
	enum container container;
};

#define AT(offset, magic, ...) { offset, magic, sizeof(magic) - 1, __VA_ARGS__ }

#define NOT_LINKED "it has no block map yet, so name the linked program"
#define SHOW "show it with 'pgodump FILE', or name the program that was built with it"
#define RAW_PROFILE "a raw instrumentation profile", "merge it with llvm-profdata"
#define TEXT_PROFILE "an instrumentation profile in text form", "merge it with llvm-profdata"
#define REMARKS "an optimisation record", "read it with 'pgodump remarks'", FILE_REMARKS
#define TRACE "give it to 'pgodump accuracy' after the program", FILE_TRACE
#define PACKAGE "look inside it with 'pgodump check'", FILE_CHECKABLE
#define COMPRESSED                                                               \
	"decompress it, or use 'pgodump check' if it is a tar file", FILE_OTHER, \
		CONTAINER_COMPRESSED

/* The first that fits counts. */
static const struct file_type types[] = {
	AT(0, ELFMAG, "an ELF file", NULL, FILE_ELF),
	AT(0, "!<arch>\ndebian-binary", "a Debian package", PACKAGE, CONTAINER_DEBIAN),
	AT(0, "!<arch>\n", "an archive", "name its members, or the linked program"),
	AT(0, "!<thin>\n", "an archive", "name its members, or the linked program"),
	AT(0, "\xed\xab\xee\xdb", "an RPM package", PACKAGE, CONTAINER_RPM),
	AT(257, "ustar", "a tar file", PACKAGE, CONTAINER_TAR),
	AT(0, "BC\xc0\xde", "LLVM bitcode", NOT_LINKED),
	AT(0, "\xde\xc0\x17\x0b", "LLVM bitcode", NOT_LINKED),
	AT(0, "; ModuleID", "LLVM IR", NOT_LINKED),
	AT(0, "\x81rforpl\xff", RAW_PROFILE),
	AT(0, "\x81Rforpl\xff", RAW_PROFILE),
	AT(0, "\xfflprofr\x81", RAW_PROFILE),
	AT(0, "\xfflprofR\x81", RAW_PROFILE),
	AT(0, "\xfflprofi\x81", "an instrumentation profile", SHOW),
	AT(0, "# IR level Instrumentation", TEXT_PROFILE),
	AT(0, "# CSIR level Instrumentation", TEXT_PROFILE),
	/* "SPROF42" and a byte for the format, as one ULEB128 number that starts with the format.
	 */
	AT(2, "\xd0\xb1\xf4\xc9\x94\xa8\x53", "an LLVM sample profile",
	   "read it with 'pgodump samples'", FILE_SAMPLES),
	AT(0, "adcg", "a GCC profile", SHOW),
	AT(0, "oncg", "a GCC coverage notes file", "the counts are in the .gcda file"),
	AT(0, MAGIC_BITSTREAM_REMARKS, REMARKS),
	AT(0, "--- !", REMARKS),
	AT(0, "# callgrind format", "a callgrind trace", TRACE),
	AT(0, "# pgometa-trace", "a trace", TRACE),
	AT(0, "PERFILE2", "perf's binary data",
	   "make a trace with 'perf script -F pid,ip,brstack --show-mmap-events "
	   "--show-task-events', or a sample profile with llvm-profgen"),
	AT(0, "\x1f\x8b", "compressed with gzip", COMPRESSED),
	AT(0, "\3757zXZ", "compressed with xz", COMPRESSED),
	AT(0, "\x28\xb5\x2f\xfd", "compressed with zstd", COMPRESSED),
	AT(0, "BZh", "compressed with bzip2", COMPRESSED),
	AT(0, "\x04\x22\x4d\x18", "compressed with lz4", COMPRESSED),
	AT(0, "\x5d\0\0", "compressed with lzma", COMPRESSED),
	AT(0, "PK\3\4", "a zip file", "unpack it first"),
	AT(1, "\xfa\xed\xfe", "a Mach-O file"),
	AT(0, "\xca\xfe\xba\xbe", "a universal Mach-O file or a Java class"),
	AT(0, "MZ", "a Windows program"),
	AT(0, "\x64\x86", "a Windows object"),
	AT(0, "\0asm", "a WebAssembly module"),
	AT(0, "#!", "a script", "name the program that it runs"),
};

static const struct file_type cpio = AT(0, "07070", "a cpio archive", PACKAGE, CONTAINER_CPIO);
static const struct file_type plain_text = { .name = "a text file" };

static const char *const kind_names[] = {
	[FILE_ELF] = "an ELF file",
	[FILE_CHECKABLE] = "an ELF file or a package",
	[FILE_TRACE] = "a trace",
	[FILE_SAMPLES] = "a sample profile",
	[FILE_REMARKS] = "an optimisation record",
	[FILE_REPORT] = "a report of 'pgodump accuracy'",
};

enum {
	TEXT_SAMPLE = 8000, /* as much as grep and git look at */
	SHORTEST_CPIO_HEADER = 76
};

static bool has_magic(struct pgo_bytes file, const struct file_type *type)
{
	return file.size >= type->offset + type->size &&
	       memcmp(file.data + type->offset, type->magic, type->size) == 0;
}

/* Its magic numbers also read as dates, so the rest of the header must be digits too. */
static bool is_cpio(struct pgo_bytes file)
{
	size_t digits = 0;

	while (digits < PGO_MIN(file.size, SHORTEST_CPIO_HEADER) && isxdigit(file.data[digits]))
		digits++;
	return digits == SHORTEST_CPIO_HEADER && has_magic(file, &cpio);
}

const struct file_type *identify_file(struct pgo_bytes file)
{
	if (is_cpio(file))
		return &cpio;
	for (size_t i = 0; i < PGO_LENGTH(types); i++)
		if (has_magic(file, &types[i]))
			return &types[i];
	return NULL;
}

enum container identify_container(struct pgo_bytes file)
{
	const struct file_type *type = identify_file(file);

	return type ? type->container : CONTAINER_NONE;
}

bool identify_debian_package(struct pgo_bytes file)
{
	return identify_container(file) == CONTAINER_DEBIAN;
}

bool identify_sample_profile(struct pgo_bytes file)
{
	const struct file_type *type = identify_file(file);

	return type && type->kind == FILE_SAMPLES;
}

bool identify_explain(const struct file_type *type, enum file_kind wanted, struct pgo_error *err)
{
	if (!type || type->kind == wanted)
		return false;
	return pgo_fail(err, PGO_E_FORMAT, "is %s, not %s%s%s", type->name, kind_names[wanted],
			type->advice ? "; " : "", type->advice ? type->advice : "");
}

bool identify_refuse(struct pgo_bytes file, enum file_kind wanted, struct pgo_error *err)
{
	const struct file_type *type = identify_file(file);

	if (!file.size)
		return pgo_fail(err, PGO_E_FORMAT, "is empty");
	if (wanted == FILE_CHECKABLE && type && type->container)
		return pgo_fail(err, PGO_E_FORMAT,
				"is compressed, but holds no ELF file and no package");
	if (!type && !memchr(file.data, '\0', PGO_MIN(file.size, TEXT_SAMPLE)))
		type = &plain_text;
	pgo_error_set(err, PGO_E_FORMAT, "file format not recognized");
	return identify_explain(type, wanted, err);
}
