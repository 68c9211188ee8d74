/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "check/check_inputs.h"

#include "elf/stored.h"
#include "rules/findings.h"
#include "rules/instrumentation.h"
#include "support/intern.h"
#include "support/memory.h"

const char *shipment_keep(struct shipment *shipment, const char *text)
{
	return text ? must_have(pgo_arena_strdup(&shipment->arena, text)) : NULL;
}

struct file_name shipment_keep_name(struct shipment *shipment, const char *path, const char *shown)
{
	return (struct file_name){ shipment_keep(shipment, path), shipment_keep(shipment, shown) };
}

static void keep_finding(struct shipment *shipment, const struct pgo_finding *finding)
{
	struct pgo_finding copy = *finding;

	must(pgo_finding_copy_strings(&copy, &shipment->arena));
	vec_push(&shipment->findings, copy);
}

static bool has_code(const struct pgo_object *obj)
{
	for (size_t i = 0; i < obj->code.count; i++)
		if (obj->sections[obj->code.items[i]].type != SHT_NOBITS)
			return true;
	return obj->section_count <= 1;
}

static enum evidence_level evidence_of(const struct pgo_object *obj,
				       const struct pgo_inventory *inventory)
{
	if (inventory->source == PGO_SOURCE_MAP)
		return obj->maps.count ? EVIDENCE_MAP : EVIDENCE_NONE;
	return inventory->source == PGO_SOURCE_NOTE ? EVIDENCE_NOTE : EVIDENCE_STORED;
}

/* These tie a stripped file to the .pgometa in its debug file. */
static struct pgo_count code_hash_of(struct pgo_object *obj, enum evidence_level evidence)
{
	struct pgo_error ignored;
	struct pgo_meta meta = { 0 };
	bool known = evidence == EVIDENCE_STORED
			     ? pgo_stored_open(obj, false, &meta, &ignored) != PGO_STORED_UNREADABLE
			     : evidence == EVIDENCE_NOTE &&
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

void shipment_examine(struct shipment *shipment, struct pgo_object *obj, struct shipped_file *file)
{
	struct pgo_error err;
	struct pgo_inventory *inventory = must_have(pgo_inventory_load(obj, PGO_LOAD_CHECK, &err));

	file->is_linked = !pgo_object_is_relocatable(obj);
	file->has_code = has_code(obj);
	file->evidence = evidence_of(obj, inventory);
	file->totals = inventory->totals;
	file->build_id = shipment_keep(shipment, obj->build_id);
	file->code_hash = code_hash_of(obj, file->evidence);
	if (file->evidence == EVIDENCE_MAP)
		read_link_verdict(obj, &file->totals);
	/* A training link is silent, so what it stored is no guide. */
	if ((inventory->source != PGO_SOURCE_MAP ||
	     file->totals.status == PGO_STATUS_INSTRUMENTED) &&
	    !pgo_find_instrumentation(obj, &file->instrumentation, &err))
		must(pgo_finding_add_damage(inventory, NULL, &err));
	file->first_finding = shipment->findings.count;
	/* That a file has no metadata is known only once its debug file has been looked for. */
	for (size_t i = 0; i < inventory->findings.count; i++)
		if (file->evidence == EVIDENCE_STORED ||
		    !pgo_finding_is(&inventory->findings.items[i], PGO_TAG_NO_METADATA))
			keep_finding(shipment, &inventory->findings.items[i]);
	file->finding_count = shipment->findings.count - file->first_finding;
	pgo_inventory_destroy(inventory);
}

/* An archive takes the status of its member that ranks highest. */
static int rank_of(enum pgo_status status)
{
	static const int ranks[] = { [PGO_STATUS_NO_METADATA] = 0, [PGO_STATUS_UNPROFILED] = 1,
				     [PGO_STATUS_COLD] = 2,	   [PGO_STATUS_STALE] = 3,
				     [PGO_STATUS_PROFILED] = 4,	   [PGO_STATUS_INSTRUMENTED] = 5 };

	return ranks[status];
}

static void begin_member(const struct shipment *shipment, struct shipped_file *archive)
{
	if (!archive->is_archive)
		archive->first_finding = shipment->findings.count;
	archive->is_archive = true;
	archive->build_id = "";
}

void shipment_note_bitcode(struct shipment *shipment, struct shipped_file *archive)
{
	begin_member(shipment, archive);
	archive->has_code = archive->has_bitcode = true;
}

void shipment_examine_member(struct shipment *shipment, struct pgo_object *obj, const char *member,
			     struct shipped_file *archive)
{
	struct pgo_coverage *coverage = &archive->totals.coverage;
	struct shipped_file file = { 0 };

	begin_member(shipment, archive);
	shipment_examine(shipment, obj, &file);
	archive->has_code |= file.has_code;
	archive->finding_count += file.finding_count;
	archive->evidence = PGO_MAX(archive->evidence, file.evidence);
	if (rank_of(file.totals.status) > rank_of(archive->totals.status))
		archive->totals.status = file.totals.status;
	for (size_t i = 0; i < PGO_PROFILE_COUNT; i++) {
		coverage->functions[i] += file.totals.coverage.functions[i];
		coverage->bytes[i] = pgo_add_sat(coverage->bytes[i], file.totals.coverage.bytes[i]);
	}
	for (size_t i = file.first_finding; i < shipment->findings.count; i++)
		shipment->findings.items[i].input = shipment_keep(shipment, member);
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

static void copy_file(struct shipment *shipment, struct file_index *index, struct file_name from,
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

	struct shipped_file copy = shipment->files.items[index->files.items[found]];

	copy.name = to;
	vec_push(&shipment->files, copy);
	index_file(index, to.shown, shipment->files.count - 1);
}

static void note_if_withheld(struct shipment *shipment, const struct hard_link *link)
{
	static const char message[] =
		"cannot be read: it is a hard link, and the name that has its contents is excluded";

	if (pgo_names_find(&shipment->withheld, link->first.shown, strlen(link->first.shown)) !=
	    PGO_NO_INDEX)
		vec_push(&shipment->unreadable, (struct unreadable){ link->name.shown, message });
}

/* tar stores the contents with a file's first name, and cpio with its last. */
void shipment_expand_links(struct shipment *shipment)
{
	const struct hard_link *links = shipment->hard_links.items;
	struct file_index index = { 0 };

	for (size_t i = 0; i < shipment->files.count; i++)
		index_file(&index, shipment->files.items[i].name.shown, i);
	for (size_t i = 0; i < shipment->hard_links.count; i++)
		copy_file(shipment, &index, links[i].name, links[i].first,
			  links[i].first_is_excluded);
	for (size_t i = 0; i < shipment->hard_links.count; i++) {
		copy_file(shipment, &index, links[i].first, links[i].name, false);
		note_if_withheld(shipment, &links[i]);
	}
	pgo_names_free(&index.names);
	pgo_vec_free(&index.files);
}

void shipment_free(struct shipment *shipment)
{
	pgo_vec_free(&shipment->files);
	pgo_vec_free(&shipment->findings);
	pgo_vec_free(&shipment->hard_links);
	pgo_names_free(&shipment->withheld);
	pgo_vec_free(&shipment->unreadable);
	pgo_arena_free(&shipment->arena);
}
