/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_names.h"

#include <fnmatch.h>

#include "base/mapping.h"
#include "codec/bitcode.h"
#include "elf/object.h"
#include "support/memory.h"

#define RECORD_SUFFIX ".@(yaml|bitstream)?(.gz|.bz2|.xz|.lz4|.zst)"

/* clang's names for the link's records, and that of a ThinLTO module's under any other name. */
static bool is_from_link(const char *name)
{
	return fnmatch("*@(opt.ld|.thin.+([0-9]))" RECORD_SUFFIX, name, FNM_EXTMATCH) == 0;
}

/* An object is bitcode before a link-time optimisation, or holds some beside its code. */
static enum phase phase_of_image(struct pgo_bytes image)
{
	struct pgo_error ignored;

	if (pgo_is_bitcode(image))
		return PHASE_PRELINK;

	struct pgo_object *obj = pgo_object_create(image.data, image.size, &ignored);
	enum phase phase = obj && !pgo_section_named(obj, ".llvm.lto") ? PHASE_MAIN : PHASE_UNKNOWN;

	pgo_object_destroy(obj);
	return phase;
}

/* x.opt.yaml lies beside x.o. */
static enum phase phase_of_object(const char *path, const char *suffix)
{
	char *object = memory_printf("%.*s.o", (int)(suffix - path), path);
	enum phase phase = PHASE_UNKNOWN;
	struct pgo_error ignored;
	struct pgo_bytes image;

	if (pgo_mapping_open(object, &image, &ignored)) {
		phase = phase_of_image(image);
		pgo_mapping_deinit(&image);
	}
	free(object);
	return phase;
}

enum phase remark_names_phase(const char *path)
{
	const char *name = basename(path), *suffix = strstr(name, ".opt.yaml");

	if (is_from_link(name))
		return PHASE_POSTLINK;
	return suffix ? phase_of_object(path, suffix) : PHASE_UNKNOWN;
}

bool remark_names_is_record(const char *name)
{
	return fnmatch("*.opt" RECORD_SUFFIX, name, FNM_EXTMATCH) == 0 || is_from_link(name);
}
