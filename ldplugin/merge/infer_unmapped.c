/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/infer_unmapped.h"

#include "merge/hashes.h"
#include "rules/findings.h"
#include "rules/lost_functions.h"

enum {
	/* Fewer calls than this need not make a function hot, even if none is called more. */
	HOT_CALLS = 1000
};

struct search {
	const struct merge_inference *inference;
	struct pgo_inventory *inventory;
	struct merge_evidence *evidence;
	struct pgo_map callers; /* a name's hash -> whether its object has hot code */
	struct pgo_map listed;	/* the hashes of the callees that were held against their object */
	uint64_t heaviest;	/* of the calls */
	bool has_hot_code;
};

static enum pgo_status status_of(const struct merge_input *input)
{
	const uint64_t *placed = input->placed_bytes;

	if (input->facts.tally.has_call_graph || placed[PGO_PLACED_AS_HOT])
		return PGO_STATUS_PROFILED;
	if (!placed[PGO_PLACED_AS_UNLIKELY])
		return PGO_STATUS_NO_METADATA;
	/* Even without a profile, a function that is declared cold goes to .text.unlikely. */
	if (placed[PGO_PLACED_PLAINLY])
		return placed[PGO_PLACED_AS_UNLIKELY] > placed[PGO_PLACED_PLAINLY]
			       ? PGO_STATUS_PROFILED
			       : PGO_STATUS_NO_METADATA;
	return PGO_STATUS_COLD;
}

static bool observe_object(struct search *s, const struct merge_input *input)
{
	struct merge_evidence *evidence = &s->evidence[input->number];
	bool hot = input->placed_bytes[PGO_PLACED_AS_HOT];

	s->has_hot_code |= hot;
	if (!merge_inference_is_unmapped(s->inference, input))
		return true;
	evidence->status = status_of(input);
	/* Link-time optimisation that lacks the map's flags has a finding of its own. */
	if (evidence->status == PGO_STATUS_NO_METADATA && input->placed_bytes[PGO_PLACED_PLAINLY] &&
	    !input->generated) {
		evidence->suspicion.whole = true;
		evidence->suspicion.unmapped = s->inference->any_counted && !input->copies.count;
		evidence->suspicion.bytes = input->placed_bytes[PGO_PLACED_PLAINLY];
	}
	for (size_t i = 0; i < input->inventory.calls.count; i++) {
		const char *caller = input->inventory.calls.items[i].caller;

		if (caller && !pgo_map_insert(&s->callers, merge_name_hash(caller), 0, hot))
			return false;
	}
	return true;
}

/* Every profile has hot code, and what its hottest code calls most is hot too. */
static bool should_be_hot(const struct search *s, const struct pgo_call *call)
{
	const uint64_t *hot_caller = pgo_map_find(&s->callers, merge_name_hash(call->caller), 0);
	const struct pgo_function *caller =
		pgo_inventory_function(s->inventory, call->caller_function);

	if (call->weight < HOT_CALLS || call->weight < s->heaviest / 2)
		return false;
	if (caller && caller->max_count.known)
		return !pgo_function_is_suspect(caller) &&
		       call->weight > s->inventory->summary.max_count / 2;
	return (hot_caller && *hot_caller) ||
	       (!s->has_hot_code && merge_output_is_executable(s->inference->link->output));
}

static bool judge_callee(struct search *s, const char *name, const struct pgo_call *call)
{
	uint64_t hash = merge_name_hash(name);
	const struct merge_input *input;
	const struct merge_definition *callee =
		merge_prevailing(s->inference->link->resolution, hash, &input);

	if (!callee || !callee->plain || callee->weak ||
	    !merge_inference_is_unmapped(s->inference, input) ||
	    pgo_map_find(&s->callers, hash, 0) || pgo_map_find(&s->listed, hash, 0))
		return true;

	struct pgo_suspicion *suspicion = &s->evidence[input->number].suspicion;

	/* An object that missed the map's flags was compiled otherwise, so any call tells. */
	if (suspicion->unmapped ? call && !pgo_call_is_sure(s->inventory, call, true)
				: !call || !should_be_hot(s, call))
		return true;
	pgo_suspicion_add_callee(suspicion, name, call ? call->weight : 1);
	return pgo_map_insert(&s->listed, hash, 0, 0) &&
	       (suspicion->whole ||
		pgo_vec_push(&s->inventory->lost,
			     (struct pgo_lost_function){ name, .input = suspicion->input }));
}

static bool judge_calls(struct search *s)
{
	const struct pgo_inventory *inventory = s->inventory;

	for (size_t i = 0; i < inventory->calls.count; i++)
		s->heaviest = PGO_MAX(s->heaviest, inventory->calls.items[i].weight);
	for (size_t i = 0; i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (call->callee_function == PGO_NO_INDEX && !judge_callee(s, call->callee, call))
			return false;
	}
	return judge_callee(s, "main", NULL);
}

/* Without entry counts, only the loss of a heavily called global function shows. */
static bool explain_limits(const struct search *s)
{
	const struct merge_link *link = s->inference->link;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (s->evidence[i].status == PGO_STATUS_PROFILED &&
		    merge_inference_is_unmapped(s->inference, input) &&
		    !merge_is_collected(link, input))
			return pgo_finding_add_doubt(
				s->inventory,
				s->inference->any_counted ? s->evidence[i].suspicion.input : NULL,
				NULL,
				"without a block map, a function that lost its profile shows only "
				"if "
				"it is global and called very often",
				"compile with pgometa-cc to judge every function");
	}
	return true;
}

bool merge_infer_unmapped(const struct merge_inference *inference, struct pgo_inventory *inventory,
			  struct merge_evidence *evidence)
{
	const merge_input_list *objects = &inference->link->selection->objects;
	struct search s = { inference, inventory, evidence };
	bool ok = true;

	for (size_t i = 0; ok && i < objects->count; i++)
		ok = observe_object(&s, objects->items[i]);
	ok = ok && judge_calls(&s) && explain_limits(&s);
	pgo_map_deinit(&s.callers);
	pgo_map_deinit(&s.listed);
	return ok;
}

static void add_object(const struct merge_inference *inference, const struct merge_input *input,
		       enum pgo_status status, double bytes[PGO_PROFILE_COUNT])
{
	double hot = (double)input->placed_bytes[PGO_PLACED_AS_HOT];
	double cold = (double)input->placed_bytes[PGO_PLACED_AS_UNLIKELY];
	double all = (double)input->code_bytes;

	if (input->copies.count) {
		bytes[PGO_PROFILE_NONE] += (double)input->unmapped_bytes;
	} else if (pgo_status_shows_profile(status)) {
		bytes[PGO_PROFILE_RAN] += hot;
		bytes[PGO_PROFILE_COLD] += cold;
		bytes[PGO_PROFILE_UNKNOWN] += all - hot - cold;
	} else if (status == PGO_STATUS_NO_METADATA &&
		   (input->generated || input->facts.recorded ||
		    (!inference->any_counted && merge_inference_is_unmapped(inference, input)))) {
		bytes[PGO_PROFILE_UNKNOWN] += all;
	} else {
		bytes[PGO_PROFILE_NONE] += all;
	}
}

/* The bytes of the output's code that its block map does not cover. */
static double room_left(const struct pgo_object *obj, const struct pgo_inventory *inventory)
{
	double room = 0;

	for (size_t i = 0; i < obj->code.count; i++)
		room += (double)obj->sections[obj->code.items[i]].size;
	for (size_t i = 0; i < inventory->extents.count; i++)
		room -= inventory->extents.items[i].size;
	return PGO_MAX(room, 0);
}

void merge_measure_unmapped(const struct merge_inference *inference,
			    struct pgo_inventory *inventory)
{
	const struct merge_link *link = inference->link;
	double bytes[PGO_PROFILE_COUNT] = { 0 }, sum = 0;

	for (size_t i = 0; i < link->selection->objects.count; i++) {
		const struct merge_input *input = link->selection->objects.items[i];

		if (!input->runtime && (input->unmapped_bytes || !input->copies.count) &&
		    !merge_is_collected(link, input))
			add_object(inference, input, inventory->inputs.items[i].status, bytes);
	}
	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++)
		sum += bytes[i];

	/* The linker has dropped unused code, and all but one copy of each inline function. */
	double room = room_left(link->output->obj, inventory), kept = sum > room ? room / sum : 1;

	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++)
		inventory->unmapped[i] = (uint64_t)PGO_MIN(PGO_MAX(bytes[i] * kept, 0), 0x1p62);
}
