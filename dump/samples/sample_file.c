/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "samples/sample_file.h"

#include "io/identify.h"
#include "samples/sample_formats.h"

static bool read_binary(struct sample_profile *profile, struct lines *file,
			struct sample_traits *traits, struct pgo_error *err)
{
	struct pgo_bytes whole;

	return lines_whole(file, MAX_SAMPLE_BINARY_GIB, &whole, err) &&
	       sample_binary_read(profile, whole, traits, err);
}

static bool read_any(struct sample_profile *profile, struct lines *file,
		     struct sample_traits *traits, struct pgo_error *err)
{
	struct pgo_bytes head;

	if (!lines_peek(file, IDENTIFY_BYTES, &head, err))
		return false;
	return identify_sample_profile(head) ? read_binary(profile, file, traits, err)
					     : sample_text_read(profile, file, traits, err);
}

static bool check_alike(bool this, bool earlier, const char *kind, struct pgo_error *err)
{
	if (this != earlier)
		return pgo_fail(err, PGO_E_FORMAT,
				"is %s%s, so it cannot be added to a profile that is%s",
				this ? "" : "not ", kind, this ? " not" : "");
	return true;
}

static bool add_traits(struct sample_traits *sum, struct sample_traits traits,
		       struct pgo_error *err)
{
	sum->flow_sensitive |= traits.flow_sensitive;
	sum->partial |= traits.partial;
	sum->preinlined |= traits.preinlined;
	return check_alike(traits.context_sensitive, sum->context_sensitive, "context-sensitive",
			   err) &&
	       check_alike(traits.probe_based, sum->probe_based, "probe-based", err);
}

bool sample_profile_read(struct sample_profile *profile, struct lines *file, struct pgo_error *err)
{
	struct sample_traits traits = { 0 };

	if (!read_any(profile, file, &traits, err))
		return false;
	if (++profile->file_count == 1)
		profile->traits = traits;
	else
		profile->has_stored_summary = false;
	return add_traits(&profile->traits, traits, err) &&
	       sample_profile_check_one_build(profile, err);
}

static bool add_file(struct sample_profile *profile, const char *path, struct pgo_error *err)
{
	struct lines file;

	if (!lines_open(&file, path, err))
		return false;

	bool ok = sample_profile_read(profile, &file, err);

	if (!ok)
		identify_explain(file.type, FILE_SAMPLES, err);
	lines_deinit(&file);
	return ok;
}

bool sample_profile_add_files(struct sample_profile *profile, const char *const *paths,
			      size_t count, struct pgo_error *err)
{
	for (size_t i = 0; i < count; i++)
		if (!add_file(profile, paths[i], err))
			return pgo_fail_within(err, "%s", paths[i]);
	sample_tree_settle(&profile->tree, &profile->names);
	return true;
}

bool sample_profile_load(const char *const *paths, size_t count, struct sample_profile *ret,
			 struct pgo_error *err)
{
	sample_profile_init(ret);
	return sample_profile_add_files(ret, paths, count, err);
}
