/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/plugin_events.h"

#include "preload/protocol.h"

static bool remember_claim(struct plugin_events *events, const struct preload_event *event,
			   const char *path)
{
	uint32_t number = pgo_names_add(&events->paths, path, strlen(path));
	uint64_t *path_slot = pgo_map_insert(&events->claimed_paths, event->handle, 0, 0);
	uint64_t *offset_slot = pgo_map_insert(&events->claimed_offsets, event->handle, 0, 0);

	if (number == PGO_NO_INDEX || !path_slot || !offset_slot)
		return false;
	*path_slot = number;
	*offset_slot = event->offset;
	return true;
}

static bool recall_claim(const struct plugin_events *events, uint64_t handle,
			 struct merge_source *ret)
{
	const uint64_t *path = pgo_map_find(&events->claimed_paths, handle, 0);

	if (!path)
		return false;
	ret->path = pgo_names_text(&events->paths, (uint32_t)*path);
	ret->offset = *pgo_map_find(&events->claimed_offsets, handle, 0);
	return true;
}

/* False if memory ran out. */
static bool take_event(struct plugin_events *events, const struct preload_event *event,
		       const char *path)
{
	struct merge_source source = { .path = path,
				       .offset = event->offset,
				       .role = MERGE_LINKED };

	switch (event->kind) {
	case PRELOAD_OFFERED:
		source.role = merge_role_of_shown_file(events->is_gold, event->offset);
		break;
	case PRELOAD_LINKED:
		/* The copies that the plugin kept are added instead. */
		if (pgo_names_find(&events->generated_paths, path, strlen(path)) != PGO_NO_INDEX)
			return true;
		break;
	case PRELOAD_CLAIMED:
		if (!remember_claim(events, event, path))
			return false;
		source.role = MERGE_PREFETCHED;
		source.claimed = true;
		break;
	case PRELOAD_RESOLVED:
		if (!recall_claim(events, event->handle, &source))
			return true;
		break;
	case PRELOAD_GENERATED:
		events->generated++;
		return pgo_names_add(&events->generated_paths, path, strlen(path)) != PGO_NO_INDEX;
	default:
		return true;
	}
	merge_add_input(events->merge, &source);
	return true;
}

size_t plugin_events_take(struct plugin_events *events, struct pgo_bytes bytes)
{
	struct preload_event event;
	size_t at = 0;

	while (bytes.size - at >= sizeof(event)) {
		const char *path = (const char *)bytes.data + at + sizeof(event);

		memcpy(&event, bytes.data + at, sizeof(event));
		if (bytes.size - at - sizeof(event) < event.path_size)
			break;
		at += sizeof(event) + event.path_size;
		events->count++;
		if (!events->failed && event.path_size && !path[event.path_size - 1])
			events->failed = !take_event(events, &event, path);
	}
	return at;
}

void plugin_events_deinit(struct plugin_events *events)
{
	pgo_names_deinit(&events->paths);
	pgo_names_deinit(&events->generated_paths);
	pgo_map_deinit(&events->claimed_paths);
	pgo_map_deinit(&events->claimed_offsets);
}
