/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/binary.h"

#include <pgometa/layout.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/mapping.h"
#include "binary/debug_file.h"
#include "binary/debug_info.h"
#include "binary/disassembler.h"
#include "binary/dwarf_sections.h"
#include "io/identify.h"
#include "support/memory.h"

bool binary_open_image(struct binary *ret, const char *path, const char *member,
		       struct pgo_bytes image, string_list debug_directories, struct pgo_error *err)
{
	static const struct selection everything;

	*ret = (struct binary){ path, member, &everything, debug_directories };
	if (!pgo_is_elf(image))
		return identify_refuse(image, FILE_ELF, err);
	ret->obj = ret->file = pgo_object_create(image.data, image.size, err);
	if (!ret->file)
		return false;
	if (ret->file->type == ET_CORE)
		return pgo_fail(err, PGO_E_FORMAT,
				"is a core dump; name the program that it came from");
	return true;
}

bool binary_open(struct binary *ret, const char *path, string_list debug_directories,
		 struct pgo_error *err)
{
	struct pgo_bytes mapping;

	*ret = (struct binary){ 0 };
	if (!pgo_mapping_open(path, &mapping, err))
		return false;

	bool ok = binary_open_image(ret, path, NULL, mapping, debug_directories, err);

	ret->mapping = mapping;
	ret->is_mapped = true;
	return ok;
}

void binary_deinit(struct binary *binary)
{
	if (binary->evidence)
		build_evidence_deinit(binary->evidence);
	free(binary->evidence);
	pgo_names_deinit(&binary->evidence_strings);
	disassembler_destroy(binary->decoder);
	debug_info_destroy(binary->debug_info);
	pgo_reader_destroy(binary->reader);
	pgo_vec_deinit(&binary->selected);
	pgo_inventory_destroy(binary->inventory);
	pgo_object_destroy(binary->debug_file);
	free(binary->debug_path);
	pgo_object_destroy(binary->file);
	pgo_mapping_deinit(&binary->mapping);
}

/* NULL if there is none. */
static struct pgo_object *debug_file_of(struct binary *binary)
{
	struct pgo_error err;

	if (binary->debug_file_sought || binary->member)
		return binary->debug_file;
	binary->debug_file_sought = true;
	binary->debug_path = debug_file_find(binary->path, binary->file, binary->debug_directories);
	if (!binary->debug_path)
		return NULL;
	binary->debug_file = pgo_object_open(binary->debug_path, &err);
	if (!binary->debug_file) {
		pgo_error_prefix(&err, "%s", binary->debug_path);
		binary_fail(binary, &err);
	}
	return binary->debug_file;
}

const struct build_evidence *binary_evidence(struct binary *binary)
{
	if (binary->evidence)
		return binary->evidence;

	struct build_record record = { 0 }, debug = { 0 };
	struct pgo_names *strings = &binary->evidence_strings;

	build_record_add(&record, binary->file, strings);
	build_record_find_supplement(&record, binary->path, binary->debug_directories, strings);
	if (!record.has_dwarf && debug_file_of(binary)) {
		build_record_add(&debug, binary->debug_file, strings);
		build_record_find_supplement(&debug, binary->debug_path, binary->debug_directories,
					     strings);
	}
	binary->evidence = memory_array(1, sizeof(*binary->evidence));
	build_evidence_init(binary->evidence, &record, &debug, strings);
	build_record_deinit(&record);
	build_record_deinit(&debug);
	return binary->evidence;
}

static bool has_section(const struct pgo_object *obj, const char *name)
{
	return pgo_section_named(obj, name) != 0;
}

/* .pgometa knows the functions' names, so with it and the map the symbols are not missed. */
static bool may_have_lost_something(const struct pgo_object *file)
{
	if (pgo_object_is_relocatable(file))
		return false;
	return !file->maps.count ||
	       (pgo_object_is_stripped(file) && !has_section(file, PGO_META_SECTION));
}

static bool says_more(const struct pgo_object *debug, const struct pgo_object *file)
{
	if (debug->maps.count)
		return true;
	return pgo_object_is_stripped(file) && !file->maps.count &&
	       !has_section(file, PGO_NOTE_SECTION) && !has_section(file, PGO_META_SECTION);
}

/* A listing takes the blocks from one file and the bytes from the other, by section number. */
static bool has_same_code_sections(const struct pgo_object *debug, const struct pgo_object *file)
{
	for (size_t i = 0; i < debug->code.count; i++) {
		uint32_t index = debug->code.items[i];

		if (index >= file->section_count ||
		    file->sections[index].address != debug->sections[index].address)
			return false;
	}
	return true;
}

bool binary_use_debug_file(struct binary *binary)
{
	if (!binary->inventory && may_have_lost_something(binary->file)) {
		struct pgo_object *debug = debug_file_of(binary);

		if (debug && says_more(debug, binary->file) &&
		    has_same_code_sections(debug, binary->file))
			binary->obj = debug;
	}
	return binary->obj != binary->file;
}

struct source_map *binary_source(struct binary *binary, struct pgo_error *err)
{
	struct pgo_error ignored;

	if (binary->debug_info)
		return debug_info_map(binary->debug_info);
	if (!err)
		err = &ignored;
	if (!dwarf_sections_present(binary->file) && debug_file_of(binary)) {
		binary->debug_info = debug_info_open(binary->debug_file, binary->debug_path, err);
		if (!binary->debug_info)
			pgo_error_prefix(err, "%s", binary->debug_path);
		else if (debug_info_map(binary->debug_info)->error.fault)
			pgo_error_prefix(&debug_info_map(binary->debug_info)->error, "%s",
					 binary->debug_path);
	} else {
		binary->debug_info =
			debug_info_open(binary->file, binary->member ? NULL : binary->path, err);
	}
	return debug_info_map(binary->debug_info);
}

struct decoder *binary_decoder(struct binary *binary, const char *options, struct pgo_error *err)
{
	if (!binary->decoder)
		binary->decoder = disassembler_open(binary->file, options, err);
	return binary->decoder;
}

void binary_drop_pages(const struct binary *binary, struct pgo_bytes bytes)
{
	struct pgo_bytes image = binary->file->image;
	uintptr_t offset = (uintptr_t)bytes.data - (uintptr_t)image.data;
	size_t into_page = (uintptr_t)bytes.data % (size_t)getpagesize();

	if (binary->is_mapped && offset < image.size && bytes.size <= image.size - offset)
		madvise((void *)(bytes.data - into_page), into_page + bytes.size, MADV_DONTNEED);
}

void binary_fail(struct binary *binary, const struct pgo_error *err)
{
	if (!binary->failure.fault)
		binary->failure = *err;
}

const struct pgo_error *binary_damage(const struct binary *binary)
{
	const struct source_map *source = debug_info_map(binary->debug_info);

	if (binary->failure.fault)
		return &binary->failure;
	if (source && source->error.fault)
		return &source->error;
	if (binary->decoder && binary->decoder->error.fault)
		return &binary->decoder->error;
	return NULL;
}

bool binary_check_intact(const struct binary *binary, struct pgo_error *err)
{
	const struct pgo_error *damage = binary_damage(binary);

	if (binary->inventory && binary->inventory->damaged)
		return pgo_fail(err, PGO_E_MALFORMED,
				"its metadata is damaged; pgodump check tells how");
	if (damage)
		*err = *damage;
	return !damage;
}
