/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check_inputs.h"

#include "base/map.h"
#include "elf/stored.h"
#include "rules/findings.h"
#include "rules/instrumentation.h"
#include "rules/profile_fit.h"
#include "support/intern.h"
#include "support/memory.h"

const char *check_inputs_keep(struct check_inputs *inputs, const char *text)
{
	return text ? must_have(pgo_arena_strdup(&inputs->arena, text)) : NULL;
}

struct file_name check_inputs_keep_name(struct check_inputs *inputs, const char *path,
					const char *shown)
{
	return (struct file_name){ check_inputs_keep(inputs, path),
				   check_inputs_keep(inputs, shown) };
}

static void keep_finding(struct check_inputs *inputs, const struct pgo_finding *finding)
{
	struct pgo_finding copy = *finding;

	must(pgo_finding_copy_strings(&copy, &inputs->arena));
	vec_push(&inputs->findings, copy);
}

static bool has_code(const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->code.count; i++)
		if (obj->sections[obj->code.items[i]].type != SHT_NOBITS)
			return true;
	return obj->section_count <= 1;
}

static enum metadata_level metadata_level_of(const struct pgo_object *obj,
					     const struct pgo_inventory *inventory)
{
	if (inventory->source == PGO_SOURCE_MAP)
		return obj->maps.count ? METADATA_MAP : METADATA_NONE;
	return inventory->source == PGO_SOURCE_NOTE ? METADATA_NOTE : METADATA_STORED;
}

/* These tie a stripped file to the .pgometa in its debug file. */
static struct pgo_count code_hash_of(struct pgo_object *obj, enum metadata_level metadata)
{
	struct pgo_error ignored;
	struct pgo_meta meta = { 0 };
	bool known = metadata == METADATA_STORED
			     ? pgo_stored_open(obj, false, &meta, &ignored) != PGO_STORED_UNREADABLE
			     : metadata == METADATA_NOTE &&
				       pgo_identity_of(obj, true, &meta.identity, &ignored);

	return (struct pgo_count){ meta.identity.code_hash, known && meta.identity.code_size };
}

/* Where only .pgometa was removed, the map is read, but the note still has the link's verdict. */
static void read_link_verdict(const struct pgo_object *obj, struct pgo_totals *totals)
{
	struct pgo_bytes note = pgo_object_note(obj, PGO_NOTE_OWNER, PGO_NOTE_TYPE);
	struct pgo_error ignored;
	struct pgo_totals noted;

	if (note.data && !pgo_section_named(obj, PGO_META_SECTION) &&
	    pgo_note_decode(note, &noted, &ignored)) {
		totals->verdict = noted.verdict;
		totals->errors = noted.errors;
		totals->warnings = noted.warnings;
	}
}

static struct build_record *new_record(struct check_inputs *inputs)
{
	struct build_record *record =
		must_have(pgo_arena_alloc(&inputs->arena, 1, sizeof(*record)));

	vec_push(&inputs->records, record);
	return record;
}

static struct weights *new_weights(struct check_inputs *inputs)
{
	struct weights *weights = must_have(pgo_arena_alloc(&inputs->arena, 1, sizeof(*weights)));

	vec_push(&inputs->weights, weights);
	return weights;
}

/* Files arrive in any order, and one inside a package is gone once it has been examined. */
static void keep_if_supplement(struct check_inputs *inputs, struct pgo_object *obj)
{
	struct pgo_error ignored;
	struct pgo_bytes bytes;

	if (obj->code.count || !*obj->build_id ||
	    !pgo_section_data(obj, pgo_section_named(obj, ".debug_str"), &bytes, &ignored) ||
	    !bytes.size)
		return;
	bytes.data =
		must_have(pgo_arena_text(&inputs->arena, (const char *)bytes.data, bytes.size));
	vec_push(&inputs->supplements,
		 (struct supplement){ intern_copy(&inputs->recorded_strings, obj->build_id,
						  strlen(obj->build_id)),
				      bytes });
}

/* Only what the policy asks of the functions is kept. */
static void find_functions(struct check_inputs *inputs, const struct pgo_inventory *inventory,
			   struct checked_file *file)
{
	if (!inputs->policy || !inputs->policy->function_rules)
		return;
	if (!file->ran)
		file->ran = must_have(pgo_arena_alloc(
			&inputs->arena, inputs->policy->function_rules, sizeof(*file->ran)));
	pgo_policy_find_functions(inputs->policy, inventory, file->ran);
}

void check_inputs_examine(struct check_inputs *inputs, struct pgo_object *obj,
			  struct checked_file *file)
{
	struct pgo_error err;
	struct pgo_inventory *inventory = must_have(pgo_inventory_load(obj, PGO_LOAD_CHECK, &err));

	if (inputs->profile && !pgo_profile_fit_check(inputs->profile, obj, inventory, &err))
		must(pgo_finding_add_damage(inventory, NULL, &err));
	if (!file->weights)
		file->weights = new_weights(inputs);
	weights_add(file->weights, inventory);
	if (!file->record)
		file->record = new_record(inputs);
	if (inputs->skips_evidence) {
		build_record_add_headers(file->record, obj, &inputs->recorded_strings);
	} else {
		build_record_add(file->record, obj, &inputs->recorded_strings);
		keep_if_supplement(inputs, obj);
	}
	file->is_linked = !pgo_object_is_relocatable(obj);
	file->has_code = has_code(obj);
	file->metadata = metadata_level_of(obj, inventory);
	file->totals = inventory->totals;
	find_functions(inputs, inventory, file);
	file->build_id = check_inputs_keep(inputs, obj->build_id);
	file->code_hash = code_hash_of(obj, file->metadata);
	if (file->metadata == METADATA_MAP)
		read_link_verdict(obj, &file->totals);
	/* A training link is silent, so what it stored is no guide. */
	if ((inventory->source != PGO_SOURCE_MAP ||
	     file->totals.status == PGO_STATUS_INSTRUMENTED) &&
	    !pgo_instrumentation_find(obj, &file->instrumentation, &err))
		must(pgo_finding_add_damage(inventory, NULL, &err));
	file->first_finding = inputs->findings.count;
	/* That a file has no metadata is known only once its debug file has been looked for. */
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (file->metadata == METADATA_STORED ||
		    !pgo_finding_is(&inventory->findings.items[i], PGO_TAG_NO_METADATA))
			keep_finding(inputs, &inventory->findings.items[i]);
	file->finding_count = inputs->findings.count - file->first_finding;
	pgo_inventory_destroy(inventory);
}

/* An archive takes the status of its member that ranks highest. */
static int rank_of(enum pgo_status status)
{
	static const int ranks[] = { [PGO_STATUS_NO_METADATA] = 0, [PGO_STATUS_UNPROFILED] = 1,
				     [PGO_STATUS_UNTRAINED] = 2,   [PGO_STATUS_COLD] = 3,
				     [PGO_STATUS_STALE] = 4,	   [PGO_STATUS_PROFILED] = 5,
				     [PGO_STATUS_INSTRUMENTED] = 6 };

	return ranks[status];
}

static void begin_member(struct check_inputs *inputs, struct checked_file *archive)
{
	if (!archive->is_archive) {
		archive->first_finding = inputs->findings.count;
		archive->record = new_record(inputs);
		archive->weights = new_weights(inputs);
	}
	archive->is_archive = true;
	archive->build_id = "";
}

void check_inputs_note_bitcode(struct check_inputs *inputs, struct checked_file *archive)
{
	begin_member(inputs, archive);
	archive->has_code = archive->has_bitcode = true;
}

/* No link has chosen among the copies of an inline function, so each counts. */
static void add_weights(struct pgo_totals *sum, const struct pgo_totals *member)
{
	if (sum->profile_kind <= PGO_KIND_NONE)
		sum->profile_kind = PGO_MAX(sum->profile_kind, member->profile_kind);
	sum->weighed |= member->weighed;
	sum->accepted_weight = pgo_add_sat(sum->accepted_weight, member->accepted_weight);
	sum->discarded_weight = pgo_add_sat(sum->discarded_weight, member->discarded_weight);
	sum->unverified_weight =
		pgo_add_sat(sum->unverified_weight,
			    member->weighed ? member->unverified_weight : member->executions.value);
	sum->lost_functions += member->lost_functions;
	sum->executions.known |= member->executions.known;
	sum->executions.value = pgo_add_sat(sum->executions.value, member->executions.value);
}

void check_inputs_examine_member(struct check_inputs *inputs, struct pgo_object *obj,
				 const char *member, struct checked_file *archive)
{
	struct pgo_coverage *coverage = &archive->totals.coverage;
	struct checked_file file = { 0 };

	begin_member(inputs, archive);
	file.record = archive->record;
	file.weights = archive->weights;
	file.ran = archive->ran;

	size_t lost = archive->weights->lost.count;

	check_inputs_examine(inputs, obj, &file);
	archive->ran = file.ran;
	add_weights(&archive->totals, &file.totals);
	/* To each member, the others' part of the given profile is unverified. */
	if (inputs->profile && !archive->weights->profile_ids.count)
		archive->totals.unverified_weight =
			pgo_unverified_weight(inputs->profile, &archive->totals);
	for (size_t i = lost; i < archive->weights->lost.count; i++)
		archive->weights->lost.items[i].input = check_inputs_keep(inputs, member);
	archive->has_code |= file.has_code;
	archive->finding_count += file.finding_count;
	archive->metadata = PGO_MAX(archive->metadata, file.metadata);
	if (rank_of(file.totals.status) > rank_of(archive->totals.status))
		archive->totals.status = file.totals.status;
	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++) {
		coverage->functions[i] += file.totals.coverage.functions[i];
		coverage->bytes[i] = pgo_add_sat(coverage->bytes[i], file.totals.coverage.bytes[i]);
	}
	for (size_t i = file.first_finding; i < inputs->findings.count; i++)
		inputs->findings.items[i].input = check_inputs_keep(inputs, member);
}

/* The first file of each shown name. */
struct file_index {
	struct pgo_names names;
	PGO_VEC(size_t) files;
};

static void index_file(struct file_index *index, const char *shown, size_t number)
{
	if (intern(&index->names, shown) == index->files.count)
		vec_push(&index->files, number);
}

static void copy_file(struct check_inputs *inputs, struct file_index *index, struct file_name from,
		      struct file_name to, bool excluded)
{
	uint32_t found = pgo_names_find(&index->names, from.shown, strlen(from.shown));

	if (found >= index->files.count ||
	    pgo_names_find(&index->names, to.shown, strlen(to.shown)) != PGO_NO_INDEX)
		return;
	/* That name only leads the others to the contents. */
	if (excluded) {
		index_file(index, to.shown, index->files.items[found]);
		return;
	}

	struct checked_file copy = inputs->files.items[index->files.items[found]];

	copy.name = to;
	vec_push(&inputs->files, copy);
	index_file(index, to.shown, inputs->files.count - 1);
}

static void note_if_skipped(struct check_inputs *inputs, const struct hard_link *link)
{
	static const char message[] =
		"cannot be read: it is a hard link, and the name that has its contents is excluded";

	if (pgo_names_find(&inputs->skipped, link->first.shown, strlen(link->first.shown)) !=
	    PGO_NO_INDEX)
		vec_push(&inputs->unreadable, (struct unreadable){ link->name.shown, message });
}

/* tar stores the contents with a file's first name, and cpio with its last. */
void check_inputs_expand_links(struct check_inputs *inputs)
{
	const struct hard_link *links = inputs->hard_links.items;
	struct file_index index = { 0 };

	for (size_t i = 0; i < inputs->files.count; i++)
		index_file(&index, inputs->files.items[i].name.shown, i);
	for (size_t i = 0; i < inputs->hard_links.count; i++)
		copy_file(inputs, &index, links[i].name, links[i].first,
			  links[i].first_is_excluded);
	for (size_t i = 0; i < inputs->hard_links.count; i++) {
		copy_file(inputs, &index, links[i].first, links[i].name, false);
		note_if_skipped(inputs, &links[i]);
	}
	pgo_names_deinit(&index.names);
	pgo_vec_deinit(&index.files);
}

void check_inputs_supply_records(struct check_inputs *inputs)
{
	const struct supplement *supplements = inputs->supplements.items;
	struct pgo_map by_id = { 0 };

	for (size_t i = 0; i < inputs->supplements.count; i++)
		must_have(pgo_map_insert(&by_id, (uintptr_t)supplements[i].build_id, 0, i));
	for (size_t i = 0; i < inputs->records.count; i++) {
		struct build_record *record = inputs->records.items[i];
		const uint64_t *found =
			pgo_map_find(&by_id, (uintptr_t)record->units.supplement_id, 0);

		if (found)
			build_record_supply(record, supplements[*found].debug_str,
					    &inputs->recorded_strings);
	}
	pgo_map_deinit(&by_id);
}

void check_inputs_deinit(struct check_inputs *inputs)
{
	for (size_t i = 0; i < inputs->records.count; i++)
		build_record_deinit(inputs->records.items[i]);
	pgo_vec_deinit(&inputs->records);
	for (size_t i = 0; i < inputs->weights.count; i++)
		weights_deinit(inputs->weights.items[i]);
	pgo_vec_deinit(&inputs->weights);
	pgo_vec_deinit(&inputs->supplements);
	pgo_names_deinit(&inputs->recorded_strings);
	pgo_vec_deinit(&inputs->files);
	pgo_vec_deinit(&inputs->findings);
	pgo_vec_deinit(&inputs->hard_links);
	pgo_names_deinit(&inputs->skipped);
	pgo_vec_deinit(&inputs->unreadable);
	pgo_arena_deinit(&inputs->arena);
}
