/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/debuggable.h"

#include "base/fail.h"
#include "base/mapping.h"
#include "binary/disassembler.h"
#include "elf/archive.h"
#include "io/identify.h"

/* Says what the file is, if it is not ELF. */
static struct pgo_object *open_object(const char *path, struct pgo_error *err)
{
	struct pgo_object *obj = pgo_object_open(path, err);
	struct pgo_bytes file;

	if (obj || !pgo_mapping_open(path, &file, err))
		return obj;
	if (!pgo_is_elf(file))
		pgo_error_set(err, PGO_E_FORMAT, "%s",
			      pgo_archive_has_magic(file)
				      ? "is an archive; give its members, or the linked program"
				      : identify_other_file(file));
	pgo_mapping_deinit(&file);
	return NULL;
}

static bool open_parts(struct debuggable *ret, const char *path, string_list directories,
		       bool needs_debug_info, struct pgo_error *err)
{
	static const struct selection everything;

	*ret = (struct debuggable){ { path, NULL, open_object(path, err), &everything } };
	if (!ret->binary.obj)
		return false;
	ret->debug = debug_info_open(path, directories, err);
	if ((!ret->debug && (needs_debug_info || err->fault != PGO_E_FORMAT)) ||
	    !binary_load_inventory(&ret->binary, 0, err) ||
	    !pgo_symbols_index(ret->binary.obj, err))
		return false;
	ret->map = debug_info_map(ret->debug);
	ret->decoder = disassembler_open(ret->binary.obj, NULL, err);
	return ret->decoder || err->fault == PGO_E_FORMAT;
}

bool debuggable_open(struct debuggable *ret, const char *path, string_list directories,
		     struct pgo_error *err)
{
	return open_parts(ret, path, directories, true, err);
}

bool debuggable_open_any(struct debuggable *ret, const char *path, string_list directories,
			 struct pgo_error *err)
{
	return open_parts(ret, path, directories, false, err);
}

static bool is_clear(const struct pgo_error *met, struct pgo_error *err)
{
	if (met->fault != PGO_OK)
		*err = *met;
	return met->fault == PGO_OK;
}

bool debuggable_check_intact(const struct debuggable *file, struct pgo_error *err)
{
	const struct pgo_inventory *inventory = file->binary.inventory;

	if (inventory->damaged)
		return pgo_fail(err, PGO_E_MALFORMED,
				"its metadata is damaged; pgodump check tells how");
	return is_clear(&file->binary.failure, err) &&
	       (!file->map || is_clear(&file->map->error, err)) &&
	       (!file->decoder || is_clear(&file->decoder->error, err));
}

void debuggable_close(struct debuggable *file)
{
	disassembler_destroy(file->decoder);
	debug_info_destroy(file->debug);
	binary_deinit(&file->binary);
	pgo_object_destroy(file->binary.obj);
}
