/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/identify.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <elf.h>

#include "base/bytes.h"
#include "base/fail.h"
#include "support/memory.h"

struct file_type {
	size_t offset;
	const char *magic;
	size_t size;
	const char *name;
	const char *advice; /* or NULL */
	enum file_kind kind;
	enum container container;
	int (*enable)(struct archive *); /* for a container, which has no magic number here */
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

#define BY_LIBARCHIVE(what, ...) { 0, NULL, 0, __VA_ARGS__, archive_read_support_##what }

/* The first that libarchive recognises counts, so those with the weakest signs come last. */
static const struct file_type containers[] = {
	BY_LIBARCHIVE(format_ar, "a Debian package", PACKAGE, CONTAINER_DEBIAN),
	BY_LIBARCHIVE(format_tar, "a tar file", PACKAGE, CONTAINER_TAR),
	BY_LIBARCHIVE(format_cpio, "a cpio archive", PACKAGE, CONTAINER_CPIO),
	BY_LIBARCHIVE(format_zip_streamable, "a zip file", PACKAGE, CONTAINER_ZIP),
	BY_LIBARCHIVE(format_7zip, "a 7z file", PACKAGE, CONTAINER_7Z),
	BY_LIBARCHIVE(filter_rpm, "an RPM package", PACKAGE, CONTAINER_RPM),
	BY_LIBARCHIVE(filter_gzip, "compressed with gzip", COMPRESSED),
	BY_LIBARCHIVE(filter_xz, "compressed with xz", COMPRESSED),
	BY_LIBARCHIVE(filter_zstd, "compressed with zstd", COMPRESSED),
	BY_LIBARCHIVE(filter_bzip2, "compressed with bzip2", COMPRESSED),
	BY_LIBARCHIVE(filter_lz4, "compressed with lz4", COMPRESSED),
	BY_LIBARCHIVE(filter_lzip, "compressed with lzip", COMPRESSED),
	BY_LIBARCHIVE(filter_compress, "compressed with compress", COMPRESSED),
	BY_LIBARCHIVE(filter_lzma, "compressed with lzma", COMPRESSED),
};

/* The first that fits counts. */
static const struct file_type types[] = {
	AT(0, ELFMAG, "an ELF file", NULL, FILE_ELF),
	AT(0, "!<arch>\n", "an archive", "name its members, or the linked program"),
	AT(0, "!<thin>\n", "an archive", "name its members, or the linked program"),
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
	AT(1, "\xfa\xed\xfe", "a Mach-O file"),
	AT(0, "\xca\xfe\xba\xbe", "a universal Mach-O file or a Java class"),
	AT(0, "MZ", "a Windows program"),
	AT(0, "\x64\x86", "a Windows object"),
	AT(0, "\0asm", "a WebAssembly module"),
	AT(0, "#!", "a script", "name the program that it runs"),
};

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
static bool has_cpio_digits(struct pgo_bytes head)
{
	size_t digits = 0;

	while (digits < PGO_MIN(head.size, SHORTEST_CPIO_HEADER) && isxdigit(head.data[digits]))
		digits++;
	return digits == SHORTEST_CPIO_HEADER;
}

static bool begins_with_member(struct archive *archive, const char *name)
{
	struct archive_entry *entry;

	return archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
	       strcmp(archive_entry_pathname(entry), name) == 0;
}

/* Most files are no container, and one reader that knows all of them shows that soonest. */
static bool is_raw_data(struct pgo_bytes head)
{
	struct archive *archive = must_have(archive_read_new());
	struct archive_entry *entry;

	for (size_t i = 0; i < PGO_LENGTH(containers); i++)
		containers[i].enable(archive);
	archive_read_support_format_raw(archive);

	bool is_raw = archive_read_open_memory(archive, head.data, head.size) == ARCHIVE_OK &&
		      archive_filter_count(archive) == 1 &&
		      archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
		      archive_format(archive) == ARCHIVE_FORMAT_RAW;

	archive_read_free(archive);
	return is_raw;
}

static bool libarchive_recognises(struct pgo_bytes head, const struct file_type *type)
{
	bool is_filter =
		type->container == CONTAINER_COMPRESSED || type->container == CONTAINER_RPM;
	struct archive *archive = must_have(archive_read_new());

	type->enable(archive);
	if (is_filter)
		archive_read_support_format_raw(archive);

	bool fits = archive_read_open_memory(archive, head.data, head.size) == ARCHIVE_OK;

	/* Raw data opens unless a filter has taken it, and run out of input. */
	if (is_filter)
		fits = !fits || archive_filter_count(archive) > 1;
	else if (type->container == CONTAINER_DEBIAN)
		fits = fits && begins_with_member(archive, "debian-binary");
	else if (type->container == CONTAINER_CPIO)
		fits = fits && has_cpio_digits(head);
	else if (type->container == CONTAINER_TAR)
		fits = fits && head.data[0]; /* any block of zeros would do for an empty one */
	archive_read_free(archive);
	return fits;
}

static const struct file_type *find_container(struct pgo_bytes file)
{
	struct pgo_bytes head = { file.data, PGO_MIN(file.size, IDENTIFY_BYTES) };

	if (!head.size || pgo_bytes_start_with(head, ELFMAG) || is_raw_data(head))
		return NULL;
	for (size_t i = 0; i < PGO_LENGTH(containers); i++)
		if (libarchive_recognises(head, &containers[i]))
			return &containers[i];
	return NULL;
}

const struct file_type *identify_file(struct pgo_bytes file)
{
	const struct file_type *container = find_container(file);

	for (size_t i = 0; !container && i < PGO_LENGTH(types); i++)
		if (has_magic(file, &types[i]))
			return &types[i];
	return container;
}

enum container identify_container(struct pgo_bytes file)
{
	const struct file_type *type = find_container(file);

	return type ? type->container : CONTAINER_NONE;
}

bool identify_is_guess(struct pgo_bytes file)
{
	const struct file_type *type = find_container(file);

	return type && (type->enable == archive_read_support_filter_compress ||
			type->enable == archive_read_support_filter_lzma);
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
