/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/trace_place.h"

#include "base/fail.h"
#include "support/memory.h"
#include "trace/direct_branch.h"
#include "trace/trace_symbols.h"
#include "trace/transfer.h"

enum {
	SMALLEST_PAGE = 4096,
	/* In the search for a renamed binary. Each try reads all of a program's unplaced counts. */
	MAX_TRIED_BIASES = 256
};

struct placer {
	const struct trace *trace;
	const struct cfg *cfg;
	uint64_t *symbol_addresses;
	struct pgo_count bias; /* of the object at hand */
	/* Both are keyed by (program, bias), and are about that program's unplaced counts. */
	struct pgo_map scores, added;
};

static uint64_t address_of_offset(const struct pgo_object *obj, uint64_t offset)
{
	for (size_t i = 0; i < obj->code.count; i++) {
		const struct pgo_section *section = &obj->sections[obj->code.items[i]];

		if (offset - section->offset < section->size)
			return section->address + (offset - section->offset);
	}
	return TRACE_ELSEWHERE;
}

static uint64_t translate(const struct placer *placer, uint64_t position)
{
	if (position == TRACE_ELSEWHERE)
		return position;
	if (position & TRACE_RUN_TIME)
		return placer->bias.known ? (position - placer->bias.value) & ~TRACE_RUN_TIME
					  : TRACE_ELSEWHERE;
	if (placer->trace->addressing == TRACE_FILE_OFFSETS)
		return address_of_offset(placer->cfg->binary->file, position);
	if (placer->trace->addressing == TRACE_SYMBOL_OFFSETS)
		return pgo_add_sat(placer->symbol_addresses[position >> 32], (uint32_t)position);
	return position;
}

static uint64_t link_address(const struct placer *placer, uint64_t position)
{
	uint64_t address = translate(placer, position);

	return pgo_code_section_at(placer->cfg->binary->file, address) ? address : TRACE_ELSEWHERE;
}

/* A direct call whose source is a link-time and whose target a run-time address gives it away. */
static struct pgo_count infer_bias(const struct pgo_object *obj, const struct pgo_map *transfers)
{
	struct pgo_count bias = { 0 };
	uint64_t most = 0;

	for (size_t i = 0; i < transfers->capacity; i++) {
		const struct pgo_map_slot *slot = &transfers->slots[i];
		struct direct_branch branch;

		if (!pgo_map_slot_is_used(transfers, i) || slot->value < most ||
		    slot->b == TRACE_ELSEWHERE || !(slot->b & TRACE_RUN_TIME) ||
		    !direct_branch_at(obj, slot->a, &branch))
			continue;

		uint64_t difference = (slot->b & ~TRACE_RUN_TIME) - branch.target;

		/* A tie must not be left to the table's order. */
		if (difference % SMALLEST_PAGE == 0 &&
		    (slot->value > most || difference < bias.value)) {
			bias = pgo_known(difference);
			most = slot->value;
		}
	}
	return bias;
}

static struct pgo_count find_bias(const struct placer *placer, const struct trace_object *object)
{
	const struct pgo_object *obj = placer->cfg->binary->file;

	if (object->load_bias.known)
		return object->load_bias;
	if (obj->type == ET_EXEC)
		return pgo_known(0);

	struct pgo_count bias = infer_bias(obj, &object->counts[TRACE_TRANSFERS]);

	return bias.known || !pgo_section_named(obj, ".interp") ? bias
								: placer->trace->executable_bias;
}

static void add_counts(const struct placer *placer, const struct trace_object *object,
		       struct placed_trace *placed)
{
	for (enum trace_kind kind = 0; kind < TRACE_KIND_COUNT; kind++) {
		const struct pgo_map *map = &object->counts[kind];
		bool two_addresses = kind == TRACE_TRANSFERS || kind == TRACE_RUNS;

		for (size_t i = 0; i < map->capacity; i++) {
			const struct pgo_map_slot *slot = &map->slots[i];

			if (!pgo_map_slot_is_used(map, i))
				continue;

			struct placed_count item = { link_address(placer, slot->a),
						     two_addresses ? link_address(placer, slot->b)
								   : slot->b,
						     slot->value };

			if (item.a != TRACE_ELSEWHERE ||
			    (two_addresses && item.b != TRACE_ELSEWHERE))
				vec_push(&placed->counts[kind], item);
		}
	}
}

/* Makes it the object at hand. Gives the unplaced object that may hold more of it, or NULL. */
static const struct trace_object *select_object(struct placer *placer,
						const struct trace_object *object)
{
	const struct trace_object *unplaced = trace_find_unplaced(placer->trace, object->program);

	placer->bias = find_bias(placer, object);
	return unplaced != object && placer->bias.known ? unplaced : NULL;
}

static void add_object(struct placer *placer, const struct trace_object *object,
		       struct placed_trace *placed)
{
	const struct trace_object *unplaced = select_object(placer, object);
	uint64_t *uses =
		must_have(pgo_map_insert(&placer->added, object->program, placer->bias.value, 0));

	add_counts(placer, object, placed);
	if (unplaced && ++*uses == 1)
		add_counts(placer, unplaced, placed);
}

/* How well a traced object matches the binary, from the worst to the best. */
enum object_match {
	OTHER_FILE,
	OTHER_BUILD, /* the same name, but another build ID */
	UNKNOWN_FILE,
	SAME_NAME,
	SAME_PATH,
	SAME_BUILD_ID
};

static enum object_match match_object(const struct trace_object *object, const char *path,
				      const char *build_id)
{
	bool same_name = strcmp(basename(object->path), basename(path)) == 0;

	if (object->build_id && *build_id) {
		/* perf pads a short ID with zeros, and cuts a long one. */
		size_t length = PGO_MIN(strlen(build_id), strlen(object->build_id));

		if (length && strncasecmp(object->build_id, build_id, length) == 0)
			return SAME_BUILD_ID;
		return same_name ? OTHER_BUILD : OTHER_FILE;
	}
	if (strcmp(object->path, path) == 0)
		return SAME_PATH;
	return same_name ? SAME_NAME : UNKNOWN_FILE;
}

/* Positive if more of the object's transfers make sense in the binary than do not. */
static int64_t score_transfers(const struct placer *placer, const struct trace_object *object)
{
	struct placed_trace placed = { 0 };
	const placed_counts *transfers = &placed.counts[TRACE_TRANSFERS];
	int64_t score = 0;

	add_counts(placer, object, &placed);
	for (size_t i = 0; i < transfers->count; i++) {
		enum transfer_role role =
			transfer_explain(placer->cfg, transfers->items[i].a, transfers->items[i].b)
				.role;

		score += (role == TRANSFER_EDGE || role == TRANSFER_ENTRY) -
			 (role == TRANSFER_STRAY);
	}
	trace_place_deinit(&placed);
	return score;
}

static int64_t fitness(struct placer *placer, const struct trace_object *object)
{
	const struct trace_object *unplaced = select_object(placer, object);
	uint64_t *shared = pgo_map_find(&placer->scores, object->program, placer->bias.value);

	if (unplaced && !shared && placer->scores.count < MAX_TRIED_BIASES)
		shared = must_have(pgo_map_insert(&placer->scores, object->program,
						  placer->bias.value,
						  (uint64_t)score_transfers(placer, unplaced)));
	return score_transfers(placer, object) + (unplaced && shared ? (int64_t)*shared : 0);
}

/* A renamed or stripped copy may have run. Failing any sign, the only candidate is it. */
static const char *best_fitting_path(struct placer *placer, const enum object_match *matches)
{
	const struct trace *trace = placer->trace;
	const char *path = NULL, *named = NULL;
	size_t names = 0;
	int64_t best = 0;

	for (size_t i = 0; i < trace->objects.count; i++) {
		const struct trace_object *object = &trace->objects.items[i];
		/* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the trace never grows */
		int64_t score = matches[i] == UNKNOWN_FILE ? fitness(placer, object) : INT64_MIN;

		if (*object->path) {
			named = matches[i] == UNKNOWN_FILE ? object->path : NULL;
			names++;
		}
		/* An object that has a name includes what the unplaced one has. */
		if (score > best || (score == best && path && !*path)) {
			best = score;
			path = object->path;
		}
	}
	if (path || names > 1)
		return path;
	return names ? named : "";
}

static int by_address(const void *left, const void *right)
{
	const struct placed_count *x = left, *y = right;

	return x->a != y->a ? PGO_COMPARE(x->a, y->a) : PGO_COMPARE(x->b, y->b);
}

static bool add_matching(struct placer *placer, const enum object_match *matches,
			 enum object_match best_match, struct placed_trace *placed)
{
	const struct trace *trace = placer->trace;
	bool found = false;

	placed->identified = best_match > UNKNOWN_FILE;

	const char *path = placed->identified ? NULL : best_fitting_path(placer, matches);

	for (size_t i = 0; i < trace->objects.count; i++) {
		const struct trace_object *object = &trace->objects.items[i];

		if (path ? strcmp(object->path, path) == 0
			 : placed->identified && matches[i] == best_match) {
			add_object(placer, object, placed);
			found = true;
		}
	}
	for (enum trace_kind kind = 0; kind < TRACE_KIND_COUNT; kind++)
		pgo_vec_sort(&placed->counts[kind], by_address);
	return found;
}

static bool choose_objects(struct placer *placer, const char *path, struct placed_trace *placed,
			   struct pgo_error *err)
{
	const struct trace *trace = placer->trace;
	const char *build_id = placer->cfg->binary->file->build_id, *other_build_id = NULL;
	enum object_match *matches = memory_array(trace->objects.count, sizeof(*matches));
	enum object_match best_match = OTHER_FILE;
	bool mixed = false;

	for (size_t i = 0; i < trace->objects.count; i++) {
		matches[i] = match_object(&trace->objects.items[i], path, build_id);
		best_match = PGO_MAX(best_match, matches[i]);
		if (matches[i] == OTHER_BUILD)
			other_build_id = trace->objects.items[i].build_id;
		mixed |= matches[i] == SAME_BUILD_ID && trace->objects.items[i].several_builds;
	}

	bool other_build = other_build_id && best_match <= UNKNOWN_FILE;
	bool found = !other_build && add_matching(placer, matches, best_match, placed);

	free(matches);
	if (mixed)
		return pgo_fail(
			err, PGO_E_FORMAT,
			"the trace mixes runs of this build of %s with runs of another build",
			basename(path));
	if (other_build)
		return pgo_fail(err, PGO_E_FORMAT,
				"the trace is of another build: it has build ID %s, and %s has %s",
				other_build_id, basename(path), build_id);
	if (!found)
		return pgo_fail(
			err, PGO_E_FORMAT,
			"the trace is of another build or program: nothing in it matches %s",
			basename(path));
	return true;
}

bool trace_place(const struct trace *trace, const struct cfg *cfg, const char *path,
		 struct placed_trace *ret, struct pgo_error *err)
{
	struct placer placer = { trace, cfg, trace_symbol_addresses(trace, cfg->binary->obj) };

	*ret = (struct placed_trace){ .trace = trace };

	bool ok = choose_objects(&placer, path, ret, err);

	free(placer.symbol_addresses);
	pgo_map_deinit(&placer.scores);
	pgo_map_deinit(&placer.added);
	return ok;
}

void trace_place_deinit(struct placed_trace *placed)
{
	for (enum trace_kind kind = 0; kind < TRACE_KIND_COUNT; kind++)
		pgo_vec_deinit(&placed->counts[kind]);
}
