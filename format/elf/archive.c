/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/archive.h"

#include <ar.h>
#include <limits.h>

#include "base/bytes.h"
#include "base/mapping.h"

#define THIN_MAGIC "!<thin>\n"
#define BSD_LONG_NAME "#1/"
#define BSD_INDEX "__.SYMDEF"

#define FIELD_SIZE(field) sizeof(((struct ar_hdr *)NULL)->field)

struct header {
	char name[FIELD_SIZE(ar_name) + 1];
	uint64_t size;
};

bool pgo_archive_has_magic(struct pgo_bytes bytes)
{
	return pgo_bytes_start_with(bytes, ARMAG) || pgo_bytes_start_with(bytes, THIN_MAGIC);
}

struct pgo_archive pgo_archive_open(const char *path, struct pgo_bytes bytes)
{
	return (struct pgo_archive){ .path = path,
				     .bytes = bytes,
				     .at = SARMAG,
				     .thin = pgo_bytes_start_with(bytes, THIN_MAGIC) };
}

void pgo_archive_deinit(struct pgo_archive *archive)
{
	pgo_mapping_deinit(&archive->mapping);
	pgo_arena_deinit(&archive->arena);
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool read_header(struct pgo_cursor *c, struct header *ret)
{
	char size[FIELD_SIZE(ar_size) + 1] = "";
	size_t start = c->at;
	struct pgo_bytes raw;

	if (!pgo_read_bytes(c, "archive member header", sizeof(struct ar_hdr), &raw))
		return false;
	*ret = (struct header){ 0 };
	memcpy(ret->name, raw.data, FIELD_SIZE(ar_name));
	memcpy(size, raw.data + offsetof(struct ar_hdr, ar_size), FIELD_SIZE(ar_size));
	if (!is_digit(size[0]) ||
	    memcmp(raw.data + offsetof(struct ar_hdr, ar_fmag), ARFMAG, FIELD_SIZE(ar_fmag)) != 0)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, start, "archive member header",
				      "it lacks its size or its end mark");
	ret->size = strtoull(size, NULL, 10);
	return true;
}

/* "/OFFSET" refers to the name table; ":HEADER" follows for a member of a nested archive. */
static bool find_long_name(const struct pgo_archive *archive, const struct header *header,
			   struct pgo_member *member, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct pgo_bytes table = archive->long_names;
	char *rest;
	uint64_t offset = strtoull(header->name + 1, &rest, 10);
	const uint8_t *end = NULL;

	if (offset < table.size)
		end = memchr(table.data + offset, '\n', PGO_MIN(table.size - offset, PATH_MAX));
	if (!end)
		return pgo_fail(err, PGO_E_MALFORMED,
				"no member's name starts at byte %llu of the name table",
				(unsigned long long)offset);
	if (archive->thin && *rest == ':')
		member->nested_header = strtoull(rest + 1, NULL, 10);
	*ret = (struct pgo_bytes){ table.data + offset, (size_t)(end - table.data) - offset };
	return true;
}

static bool read_name(struct pgo_archive *archive, const struct header *header,
		      struct pgo_bytes data, struct pgo_member *member, struct pgo_error *err)
{
	struct pgo_bytes name = { (const uint8_t *)header->name, strlen(header->name) };

	if (header->name[0] == '/') {
		if (!find_long_name(archive, header, member, &name, err))
			return false;
	} else if (pgo_starts_with(header->name, BSD_LONG_NAME) &&
		   is_digit(header->name[strlen(BSD_LONG_NAME)])) {
		struct pgo_cursor c = pgo_cursor_over(data, false, err);

		if (!pgo_read_bytes(&c, "archive member name",
				    strtoull(header->name + strlen(BSD_LONG_NAME), NULL, 10),
				    &name))
			return false;
		member->offset += name.size;
		member->size -= name.size;
	}
	while (name.size && name.data[name.size - 1] == ' ')
		name.size--;
	if (name.size && name.data[name.size - 1] == '/')
		name.size--;
	member->name = pgo_arena_text(&archive->arena, (const char *)name.data, name.size);
	if (!member->name)
		return pgo_fail_nomem(err);
	return true;
}

/* A relative name starts from the archive's directory. */
static bool locate_thin_member(struct pgo_archive *archive, struct pgo_member *member,
			       struct pgo_error *err)
{
	const char *slash = strrchr(archive->path, '/');
	int directory = slash && member->name[0] != '/' ? (int)(slash + 1 - archive->path) : 0;

	member->offset = 0;
	member->path =
		pgo_arena_printf(&archive->arena, "%.*s%s", directory, archive->path, member->name);
	if (!member->path)
		return pgo_fail_nomem(err);
	return true;
}

/* Reads what is at archive->at. The archive's own tables are left without a name. */
static bool read_entry(struct pgo_archive *archive, struct pgo_member *ret, struct pgo_error *err)
{
	struct pgo_cursor c = pgo_cursor_over(archive->bytes, false, err);
	struct pgo_bytes data;
	struct header header;

	if (!pgo_seek(&c, "archive member header", archive->at) || !read_header(&c, &header))
		return false;
	*ret = (struct pgo_member){ .offset = c.at, .size = header.size };

	bool is_table = header.name[0] == '/' && !is_digit(header.name[1]);

	if (!pgo_read_bytes(&c, "archive member", archive->thin && !is_table ? 0 : header.size,
			    &data))
		return false;
	archive->at = c.at + c.at % 2;
	if (is_table) {
		if (header.name[1] == '/')
			archive->long_names = data;
		return true;
	}
	return read_name(archive, &header, data, ret, err) &&
	       (!archive->thin || locate_thin_member(archive, ret, err));
}

enum pgo_step pgo_archive_next(struct pgo_archive *archive, struct pgo_member *ret,
			       struct pgo_error *err)
{
	while (archive->at < archive->bytes.size) {
		if (!read_entry(archive, ret, err)) {
			archive->at = archive->bytes.size;
			return PGO_STEP_ERROR;
		}
		if (ret->name && !pgo_starts_with(ret->name, BSD_INDEX))
			return PGO_STEP_ITEM;
	}
	return PGO_STEP_END;
}

static struct pgo_bytes stored_data(const struct pgo_archive *archive,
				    const struct pgo_member *member)
{
	return (struct pgo_bytes){ archive->bytes.data + member->offset, (size_t)member->size };
}

static bool find_nested(struct pgo_archive *nested, uint64_t header, struct pgo_member *ret,
			struct pgo_error *err)
{
	/* The name table comes before the first member. */
	if (pgo_archive_next(nested, ret, err) == PGO_STEP_ERROR)
		return false;
	nested->at = (size_t)PGO_MIN(header, nested->bytes.size);
	if (!read_entry(nested, ret, err))
		return false;
	if (!ret->name)
		return pgo_fail(err, PGO_E_MALFORMED,
				"the nested archive has changed: it has no member at 0x%llx",
				(unsigned long long)header);
	return true;
}

static bool read_nested(struct pgo_archive *archive, struct pgo_member *member,
			struct pgo_bytes *ret, struct pgo_error *err)
{
	if (!pgo_bytes_start_with(archive->mapping, ARMAG))
		return pgo_fail(err, PGO_E_FORMAT, "not an ordinary archive");

	struct pgo_archive nested = pgo_archive_open(member->path, archive->mapping);
	struct pgo_member inner;
	const char *name = NULL;

	if (find_nested(&nested, member->nested_header, &inner, err)) {
		*ret = stored_data(&nested, &inner);
		name = pgo_arena_strdup(&archive->arena, inner.name);
		if (name)
			member->name = name;
		else
			pgo_fail_nomem(err);
	}
	pgo_archive_deinit(&nested);
	return name != NULL;
}

bool pgo_archive_read(struct pgo_archive *archive, struct pgo_member *member, struct pgo_bytes *ret,
		      struct pgo_error *err)
{
	if (!archive->thin) {
		*ret = stored_data(archive, member);
		return true;
	}
	pgo_mapping_deinit(&archive->mapping);
	if (!pgo_mapping_open(member->path, &archive->mapping, err))
		return false;
	*ret = archive->mapping;
	return !member->nested_header || read_nested(archive, member, ret, err);
}
