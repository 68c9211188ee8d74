/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/units.h"

#include <limits.h>
#include <unistd.h>

#include "elf/dynamic.h"
#include "merge/input_names.h"
#include "merge/lto_sources.h"
#include "rules/findings.h"
#include "toolchain/runtimes.h"

/* Here, false means that memory ran out. */
struct listing {
	const struct merge_link *link;
	struct pgo_inventory *inventory;
	struct merge_units *units;
	const char *directory; /* the working directory, or NULL */
};

/* Units whose functions reach the linker in other objects, or mixed in one. */
struct group {
	struct pgo_unit_index index;
	size_t first; /* in the list of all units */
};

static bool add_row(struct listing *l, const char *name, const char *producer, uint32_t *ret)
{
	*ret = (uint32_t)l->inventory->inputs.count;
	return name && pgo_vec_push(&l->inventory->inputs, (struct pgo_input){ name, producer });
}

static const char *source_of(const struct pgo_unit *unit)
{
	return unit->source ? unit->source : "?";
}

/* GCC's instrumentation leaves no trace in an object without counters, such as one of data. */
static bool is_instrumented(const struct pgo_unit *unit, const struct pgo_status_tally *own)
{
	if (own && (own->instrumentation || unit->compiler == PGO_COMPILER_GCC))
		return own->instrumentation;
	return unit->flags & PGO_UNIT_INSTRUMENTED;
}

static bool add_unit(struct listing *l, const struct merge_input *input,
		     const struct pgo_unit *unit, const char *name, bool has_code)
{
	uint32_t row = input->number;
	const struct pgo_status_tally *tally = &input->facts.tally;
	bool alone = input->facts.recorded && input->facts.units.count == 1;
	bool is_object = row != PGO_NO_INDEX;

	if (!alone)
		name = pgo_arena_printf(&l->inventory->arena, "%s(%s)", name, source_of(unit));
	if ((!alone || !is_object) && !add_row(l, name, input->producer, &row))
		return false;

	struct pgo_linked_unit linked = {
		.unit = unit,
		.name = name,
		.archive = input->member ? input->path : NULL,
		.instrumented = is_instrumented(unit, alone ? tally : NULL),
		.has_code = has_code,
		.counted = alone && tally->counted,
		.ran = alone && (tally->ran || tally->has_call_graph),
	};

	if ((unit->flags & PGO_UNIT_COMPLETE) && !unit->functions.count)
		linked.has_code = false;
	l->inventory->inputs.items[row].profile_kind = unit->profile.kind;
	l->inventory->inputs.items[row].profile_id = unit->profile.id;
	return pgo_vec_push(&l->units->list, linked) && pgo_vec_push(&l->units->rows, row);
}

/* `group` may be NULL. */
static bool add_units(struct listing *l, const struct merge_input *input, const char *name,
		      struct group *group)
{
	if (!input->facts.units.count)
		return true;

	bool has_code = input->number == PGO_NO_INDEX ||
			(input->code_bytes && !merge_is_collected(l->link, input));

	for (size_t i = 0; i < input->facts.units.count; i++) {
		const struct pgo_unit *unit = &input->facts.units.items[i];

		if (unit->flags & PGO_UNIT_PARTITION)
			continue;
		if (!add_unit(l, input, unit, name, has_code) ||
		    (group && !pgo_unit_index_add(&group->index, unit)))
			return false;
	}
	return true;
}

static void remove_from_row(struct pgo_inventory *inventory, const struct pgo_function *function)
{
	struct pgo_input *row = &inventory->inputs.items[function->input];
	uint64_t *count = &row->coverage.functions[function->profile];
	uint64_t *bytes = &row->coverage.bytes[function->profile];

	*count -= *count != 0;
	*bytes -= PGO_MIN(*bytes, function->size);
	row->code_bytes -= PGO_MIN(row->code_bytes, function->size);
}

static void add_to_row(struct pgo_inventory *inventory, const struct pgo_function *function)
{
	struct pgo_input *row = &inventory->inputs.items[function->input];

	row->coverage.functions[function->profile]++;
	row->coverage.bytes[function->profile] += function->size;
	row->code_bytes += function->size;
}

/* Gives a function the outcome that the group's records state, and its source's row. */
static void assign(struct listing *l, const struct group *group, struct pgo_function *function,
		   bool covered)
{
	struct pgo_unit_match match = pgo_unit_index_find(&group->index, function, covered);

	if (function->input != PGO_NO_INDEX)
		remove_from_row(l->inventory, function);
	pgo_function_set_outcome(function, match.outcome);
	if (match.unit != PGO_NO_INDEX && l->units->list.items) {
		struct pgo_linked_unit *linked = &l->units->list.items[group->first + match.unit];

		linked->counted |= function->entry_count.known;
		linked->ran |= function->entry_count.value != 0;
		function->input = l->units->rows.items[group->first + match.unit];
		function->attribution = PGO_ATTRIBUTION_INFERRED;
	}
	if (function->input != PGO_NO_INDEX)
		add_to_row(l->inventory, function);
}

static bool add_object(struct listing *l, const struct merge_input *input)
{
	const char *name = merge_input_name(l->link, input);
	struct group group = { .first = l->units->list.count };

	if (input->generated)
		return true;
	l->units->covered[input->number] = input->facts.recorded;
	if (!input->facts.units.count || (input->facts.recorded && input->facts.units.count == 1))
		return add_units(l, input, name, NULL);

	bool ok = add_units(l, input, name, &group);

	for (uint32_t i = 0; ok && i < input->copies.count; i++) {
		uint32_t function = merge_destination(l->link->attribution, input, i).function;

		if (function != PGO_NO_INDEX)
			assign(l, &group, &l->inventory->functions.items[function],
			       input->facts.recorded);
	}
	pgo_unit_index_deinit(&group.index);
	return ok;
}

static bool add_ir_input(struct listing *l, const struct merge_input *input, struct group *group)
{
	struct pgo_inventory *inventory = l->inventory;

	if (!input->facts.units.count && !input->inventory.damaged)
		return true;

	const char *name = merge_stored_name(input, l->directory, &inventory->arena);

	if (!name)
		return false;
	for (size_t i = 0; i < input->inventory.findings.count; i++) {
		struct pgo_finding finding = input->inventory.findings.items[i];

		finding.input = name;
		if (pgo_finding_is_damage(&finding) && !pgo_vec_push(&inventory->findings, finding))
			return false;
	}
	return add_units(l, input, name, group);
}

static bool assign_generated(struct listing *l, const struct group *group)
{
	const struct merge_selection *selection = l->link->selection;
	enum merge_lto_source *sources = merge_lto_sources(selection);

	if (!sources)
		return false;
	for (size_t i = 0; i < selection->objects.count; i++)
		l->units->covered[i] |= sources[i] == MERGE_LTO_SOURCE_RECORDED;
	for (size_t i = 0; i < l->inventory->functions.count; i++) {
		const struct merge_origin *origin = &l->link->attribution->origins[i];
		struct pgo_function *function = &l->inventory->functions.items[i];

		if (origin->unseen)
			assign(l, group, function, l->units->lto_covered);
		else if (origin->input != PGO_NO_INDEX &&
			 selection->objects.items[origin->input]->generated &&
			 sources[origin->input] != MERGE_LTO_SOURCE_UNRECORDED)
			assign(l, group, function, l->units->covered[origin->input]);
	}
	free(sources);
	return true;
}

static bool add_ir(struct listing *l)
{
	const merge_input_list *ir = &l->link->selection->ir;
	struct group group = { .first = l->units->list.count };
	bool ok = true;

	l->units->lto_covered = ir->count != 0;
	for (size_t i = 0; ok && i < ir->count; i++) {
		l->units->lto_covered &= ir->items[i]->facts.recorded;
		ok = add_ir_input(l, ir->items[i], &group);
	}
	ok = ok && (!group.index.units.count || assign_generated(l, &group));
	pgo_unit_index_deinit(&group.index);
	return ok;
}

static bool mark_called(struct listing *l)
{
	const struct pgo_inventory *inventory = l->inventory;
	bool *called = calloc(inventory->inputs.count + 1, sizeof(*called));

	if (!called)
		return false;
	for (size_t i = 0; i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (call->weight && call->callee_function != PGO_NO_INDEX &&
		    inventory->functions.items[call->callee_function].input != PGO_NO_INDEX)
			called[inventory->functions.items[call->callee_function].input] = true;
	}
	for (size_t i = 0; i < l->units->list.count; i++)
		l->units->list.items[i].called = called[l->units->rows.items[i]];
	free(called);
	return true;
}

static bool needs_only_runtimes(struct pgo_object *obj)
{
	const char *library;

	for (size_t at = 0; (library = pgo_dynamic_next_string(obj, DT_NEEDED, &at));)
		if (!toolchain_is_runtime_library(library))
			return false;
	return true;
}

bool merge_list_units(const struct merge_link *link, struct pgo_inventory *inventory,
		      struct merge_units *ret)
{
	const merge_input_list *objects = &link->selection->objects;
	char directory[PATH_MAX];
	struct listing l = { link, inventory, ret, getcwd(directory, sizeof(directory)) };

	*ret = (struct merge_units){ .list.is_executable =
					     merge_output_is_executable(link->output) };
	ret->list.is_whole_program =
		ret->list.is_executable && needs_only_runtimes(link->output->obj);
	ret->covered = calloc(objects->count + 1, sizeof(*ret->covered));
	if (!ret->covered)
		return false;
	for (size_t i = 0; i < objects->count; i++)
		if (!add_object(&l, objects->items[i]))
			return false;
	return add_ir(&l) && mark_called(&l);
}

void merge_units_deinit(struct merge_units *units)
{
	pgo_vec_deinit(&units->list);
	pgo_vec_deinit(&units->rows);
	free(units->covered);
}
