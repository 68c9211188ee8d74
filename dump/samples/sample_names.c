/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_names.h"

#include "binary/debug_info.h"
#include "elf/probes.h"
#include "elf/symbols.h"
#include "samples/sample_rekey.h"
#include "support/intern.h"
#include "support/memory.h"

/* A hash does not tell which suffixes its name had. */
static void add_spellings(void *names, const char *symbol)
{
	intern(names, symbol);
	intern_part(names, symbol, sample_name_length(symbol, true));
	intern_part(names, symbol, sample_name_length(symbol, false));
}

static bool add_object_names(struct pgo_names *names, struct pgo_object *obj, struct pgo_error *err)
{
	pgo_probe_descriptors descriptors = { 0 };
	bool ok = pgo_symbols_load(obj, err) && pgo_probe_descriptors_read(obj, &descriptors, err);

	for (size_t i = 0; i < obj->symbols.count; i++)
		add_spellings(names, obj->symbols.items[i].name);
	for (size_t i = 0; i < descriptors.count; i++) {
		struct pgo_bytes name = descriptors.items[i].name;

		intern_part(names, (const char *)name.data, name.size);
	}
	pgo_vec_deinit(&descriptors);
	return ok;
}

static bool add_binary_names(struct pgo_names *names, struct binary *binary, struct pgo_error *err)
{
	binary_use_debug_file(binary);
	if (!add_object_names(names, binary->obj, err))
		return false;
	/* Without debug information, the symbols still name what was not inlined. */
	if (!binary_source(binary, NULL))
		return true;
	return debug_info_each_function(binary->debug_info, add_spellings, names, err);
}

bool sample_names_recover(struct sample_profile *profile, struct binary *binary,
			  struct pgo_error *err)
{
	if (!sample_profile_unresolved(profile))
		return true;

	struct pgo_names known = { 0 };
	bool ok = !binary || add_binary_names(&known, binary, err);

	if (ok)
		sample_profile_resolve(profile, &known);
	pgo_names_deinit(&known);
	return ok;
}
