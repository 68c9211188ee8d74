/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/clang_profile.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/mapping.h"
#include "base/paths.h"

#define DEFAULT_PROFILE "default.profdata"

enum {
	/* Enough of a sample profile to hold its header and summary, or its hottest functions. */
	SAMPLE_IDENTITY_BYTES = 64 << 10
};

static void read_instrumentation(struct clang_profile *profile, const char *path)
{
	struct pgo_unit_profile *description = &profile->description;
	const struct pgo_profdata *data = &profile->data;
	struct pgo_error err;
	struct stat status;

	if (stat(path, &status) != 0) {
		description->state = PGO_STATE_MISSING;
	} else if (!S_ISREG(status.st_mode)) {
		/* What we read from a pipe, clang would not get. */
		description->state = PGO_STATE_NOT_READ;
	} else if (status.st_size == 0) {
		description->state = PGO_STATE_EMPTY;
	} else if (!pgo_profdata_open(&profile->data, path, &err)) {
		description->state =
			err.fault == PGO_E_VERSION ? PGO_STATE_NEWER : PGO_STATE_DAMAGED;
		description->problem = pgo_arena_strdup(&profile->arena, err.message);
	} else {
		description->state = PGO_STATE_READ;
		description->kind = data->kind;
		description->id = data->id;
		description->total = data->summary.total;
		description->max_count = data->summary.max_count;
		description->functions = data->summary.functions;
	}
}

/* Only clang can match a sample profile to the source, so its functions are not read. */
static void read_samples(struct clang_profile *profile, const char *path)
{
	struct pgo_bytes bytes;
	struct pgo_error err;

	if (!pgo_is_regular_file(path) || !pgo_mapping_open(path, &bytes, &err))
		return;
	if (bytes.size)
		profile->description.id = pgo_hash(
			bytes.data, PGO_MIN(bytes.size, SAMPLE_IDENTITY_BYTES), bytes.size);
	else
		profile->description.state = PGO_STATE_EMPTY;
	pgo_mapping_deinit(&bytes);
}

static const char *locate(struct clang_profile *profile, const struct driver_command *command)
{
	const char *given = command->profile ? command->profile : command->sample_profile;
	const char *path =
		driver_command_path(command, &profile->arena, *given ? given : DEFAULT_PROFILE);
	struct stat status;

	if (path && command->profile && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return pgo_arena_printf(&profile->arena, "%s/" DEFAULT_PROFILE, path);
	return path;
}

void clang_profile_init(struct clang_profile *profile, const struct driver_command *command)
{
	*profile = (struct clang_profile){ 0 };
	if (!command->profile && !command->sample_profile) {
		profile->description.kind = PGO_KIND_NONE;
		return;
	}

	const char *path = locate(profile, command);

	if (!path)
		return;
	profile->description.path = pgo_path_relative(&profile->arena, path);
	if (command->profile) {
		read_instrumentation(profile, path);
	} else {
		profile->description.kind = PGO_KIND_SAMPLE;
		read_samples(profile, path);
	}
}

void clang_profile_deinit(struct clang_profile *profile)
{
	pgo_profdata_deinit(&profile->data);
	pgo_arena_deinit(&profile->arena);
}

const char *clang_profile_static_prefix(const struct clang_profile *profile,
					const struct driver_command *command, const char *source)
{
	const char *whole = driver_command_value(command, "-static-func-full-module-prefix=");
	const char *strip = driver_command_value(command, "-static-func-strip-dirname-prefix=");

	if (profile->description.kind == PGO_KIND_FRONT_END || (whole && strchr("0fF", *whole)))
		return basename(source);
	for (unsigned long left = strip ? strtoul(strip, NULL, 10) : 0; left && strchr(source, '/');
	     left--)
		source = strchr(source, '/') + 1;
	return source;
}
