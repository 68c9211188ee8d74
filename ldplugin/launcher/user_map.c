/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/user_map.h"

#include <stdio.h>
#include <sys/stat.h>

#include "launcher/linker_map.h"

static bool write_stream(FILE *stream, struct pgo_bytes bytes)
{
	return fwrite(bytes.data, 1, bytes.size, stream) == bytes.size && fflush(stream) == 0;
}

/* ld.bfd takes a directory, or a name in which '%' stands for the output. */
static const char *map_path(struct link_command *command, struct pgo_bytes map)
{
	const char *path = command->user_map, *percent = strchr(path, '%');
	struct stat status;

	if (linker_map_over(map).layout != MAP_GNU)
		return path;
	if (percent)
		return pgo_arena_printf(&command->arena, "%.*s%s%s", (int)(percent - path), path,
					command->output, percent[1] ? percent + 1 : ".map");
	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return pgo_arena_printf(&command->arena, "%s/%s.map", path,
					basename(command->output));
	return path;
}

static bool write_file(const char *path, struct pgo_bytes map, struct pgo_error *err)
{
	FILE *stream = fopen(path, "we");
	bool written = stream && write_stream(stream, map);

	if (stream && fclose(stream) == 0 && written)
		return true;
	pgo_fail_errno(err, "cannot write the map");
	return pgo_fail_within(err, "%s", path);
}

/* Without a map the table would have gone to standard output. */
static struct pgo_bytes cross_references(struct pgo_bytes map)
{
	static const char heading[] = "\nCross Reference Table\n";
	const uint8_t *start = memmem(map.data, map.size, heading, strlen(heading));

	if (!start)
		return (struct pgo_bytes){ map.data, 0 };
	return (struct pgo_bytes){ start, map.size - (size_t)(start - map.data) };
}

bool user_map_deliver(struct link_command *command, struct pgo_bytes map, struct pgo_error *err)
{
	bool to_file = command->user_map && strcmp(command->user_map, "-") != 0;

	if (to_file) {
		const char *path = map_path(command, map);

		if (path ? !write_file(path, map, err) : !pgo_fail_nomem(err))
			return false;
	}
	if (command->prints_map || (command->user_map && !to_file))
		return write_stream(stdout, map) || pgo_fail_errno(err, "cannot print the map");
	if (command->prints_cross_references && !to_file)
		return write_stream(stdout, cross_references(map)) ||
		       pgo_fail_errno(err, "cannot print the cross references");
	return true;
}
