/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/trace.h"

#include "support/intern.h"
#include "support/memory.h"

/* In the place of a path's string, in the key of an unplaced object. */
static const uint64_t unplaced_key = UINT64_MAX;

void trace_set_build_id(struct trace *trace, uint32_t index, const char *id, size_t length)
{
	struct trace_object *object = &trace->objects.items[index];
	const char *given = intern_copy(&trace->strings, id, length);

	object->several_builds |= object->build_id && strcasecmp(object->build_id, given) != 0;
	object->build_id = given;
}

static uint32_t find_or_add(struct trace *trace, uint32_t program, uint64_t key, const char *path)
{
	const uint64_t *index = must_have(
		pgo_map_insert(&trace->object_numbers, program, key, trace->objects.count));

	if (*index == trace->objects.count)
		vec_push(&trace->objects,
			 (struct trace_object){ .path = path, .program = program });
	return (uint32_t)*index;
}

uint32_t trace_object(struct trace *trace, uint32_t program, const char *path)
{
	uint32_t string = intern(&trace->strings, path);

	return find_or_add(trace, program, string, pgo_names_text(&trace->strings, string));
}

uint32_t trace_unplaced_object(struct trace *trace, uint32_t program)
{
	return find_or_add(trace, program, unplaced_key, "");
}

const struct trace_object *trace_find_unplaced(const struct trace *trace, uint32_t program)
{
	const uint64_t *index = pgo_map_find(&trace->object_numbers, program, unplaced_key);

	return index ? &trace->objects.items[*index] : NULL;
}

void trace_add(struct trace *trace, uint32_t object, enum trace_kind kind, uint64_t a, uint64_t b,
	       uint64_t count)
{
	if (object == PGO_NO_INDEX)
		return;

	uint64_t *sum =
		must_have(pgo_map_insert(&trace->objects.items[object].counts[kind], a, b, 0));

	*sum = pgo_add_sat(*sum, count);
}

void trace_add_transfer(struct trace *trace, struct trace_place from, struct trace_place to,
			uint64_t count)
{
	/* A run-time position means the same under any object, so such a transfer stays whole. */
	if (from.object == to.object || (to.position & TRACE_RUN_TIME)) {
		trace_add(trace, from.object, TRACE_TRANSFERS, from.position, to.position, count);
	} else if (from.position & TRACE_RUN_TIME) {
		trace_add(trace, to.object, TRACE_TRANSFERS, from.position, to.position, count);
	} else {
		trace_add(trace, from.object, TRACE_TRANSFERS, from.position, TRACE_ELSEWHERE,
			  count);
		trace_add(trace, to.object, TRACE_TRANSFERS, TRACE_ELSEWHERE, to.position, count);
	}
}

void trace_deinit(struct trace *trace)
{
	for (size_t i = 0; i < trace->objects.count; i++)
		for (size_t kind = 0; kind < TRACE_KIND_COUNT; kind++)
			pgo_map_deinit(&trace->objects.items[i].counts[kind]);
	pgo_vec_deinit(&trace->objects);
	pgo_names_deinit(&trace->symbols);
	pgo_names_deinit(&trace->strings);
	pgo_map_deinit(&trace->object_numbers);
	*trace = (struct trace){ 0 };
}
