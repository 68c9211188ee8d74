/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/go_build_info.h"

#include <stdio.h>

#include "base/cursor.h"

#define MAGIC "\xff Go buildinf:"

enum {
	FLAGS_OFFSET = 15,
	HEADER_SIZE = 32,
	/* The strings follow the header. Before Go 1.18 it pointed at them, and had no settings. */
	FLAG_INLINE = 2
};

static bool read_text(struct pgo_cursor *c, const char *field, struct pgo_bytes *ret)
{
	uint64_t size;

	return pgo_read_uleb(c, field, &size) && pgo_read_bytes(c, field, size, ret);
}

static bool decode(struct pgo_bytes bytes, struct pgo_go_build_info *ret)
{
	struct pgo_error ignored;
	struct pgo_cursor c = pgo_cursor_over(bytes, false, &ignored);
	uint64_t flags;

	return pgo_bytes_start_with(bytes, MAGIC) && pgo_seek(&c, "flags", FLAGS_OFFSET) &&
	       pgo_read_uint(&c, "flags", 1, &flags) && (flags & FLAG_INLINE) &&
	       pgo_seek(&c, "version", HEADER_SIZE) && read_text(&c, "version", &ret->version) &&
	       read_text(&c, "module", &ret->module);
}

/* Go's runtime holds the magic number as a string too, so the first match may not be the one. */
static bool search(struct pgo_bytes image, struct pgo_go_build_info *ret)
{
	const uint8_t *end = image.data + image.size;

	for (const uint8_t *at = image.data;
	     (at = memmem(at, (size_t)(end - at), MAGIC, strlen(MAGIC))); at++)
		if (decode((struct pgo_bytes){ at, (size_t)(end - at) }, ret) &&
		    pgo_bytes_start_with(ret->version, "go1."))
			return true;
	return false;
}

bool pgo_go_build_info_read(const struct pgo_object *obj, struct pgo_go_build_info *ret)
{
	struct pgo_error ignored;
	struct pgo_bytes bytes;

	if (obj->section_count <= 1)
		return search(obj->image, ret);
	return pgo_section_stored_data(obj, pgo_section_named(obj, PGO_GO_SECTION), &bytes,
				       &ignored) &&
	       decode(bytes, ret);
}

struct pgo_bytes pgo_go_build_setting(const struct pgo_go_build_info *info, const char *name)
{
	char key[64];
	size_t length = (size_t)snprintf(key, sizeof(key), "\nbuild\t%s=", name);
	const uint8_t *end = info->module.data + info->module.size;
	const uint8_t *line = memmem(info->module.data, info->module.size, key, length);

	if (!line)
		return (struct pgo_bytes){ 0 };

	const uint8_t *value = line + length, *newline = memchr(value, '\n', (size_t)(end - value));

	return (struct pgo_bytes){ value, (size_t)((newline ? newline : end) - value) };
}
