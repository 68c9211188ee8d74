/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/build_record.h"

#include "base/cursor.h"
#include "binary/debug_file.h"
#include "binary/dwarf_sections.h"
#include "elf/bolt.h"
#include "elf/go_build_info.h"
#include "elf/symbols.h"
#include "support/intern.h"

/* Up to the first NUL. No data gives NULL. */
static const char *keep_bytes(struct pgo_names *strings, struct pgo_bytes bytes)
{
	const char *text = (const char *)bytes.data;

	return text ? intern_copy(strings, text, strnlen(text, bytes.size)) : NULL;
}

static const char *keep_text(struct pgo_names *strings, const char *text)
{
	return text ? intern_copy(strings, text, strlen(text)) : NULL;
}

/*
 * Before version 11, GCC wrote each option as a string of its own, and the linker merged those of
 * all objects. They are joined here into one command line.
 */
static void read_strings(struct pgo_object *obj, const char *section, struct pgo_names *strings,
			 string_list *ret)
{
	struct pgo_error ignored;
	struct pgo_bytes bytes;
	text_buffer options = { 0 };
	const char *text;

	if (!pgo_section_data(obj, pgo_section_named(obj, section), &bytes, &ignored))
		return;
	for (struct pgo_cursor c = pgo_cursor_over(bytes, false, &ignored);
	     pgo_cursor_left(&c) && pgo_read_string(&c, "string", &text);) {
		if (*text == '-')
			text_append(&options, " %s", text);
		else if (*text)
			vec_push(ret, keep_text(strings, text));
	}
	if (options.count)
		vec_push(ret, keep_text(strings, options.items));
	pgo_vec_deinit(&options);
}

/* An object that GCC left for LTO has code, but not yet in a code section. */
static uint64_t code_size(const struct pgo_object *obj)
{
	uint64_t bytes = 0;

	for (uint32_t i = 1; i < obj->section_count; i++)
		if (pgo_section_is_code(&obj->sections[i]) ||
		    pgo_starts_with(obj->sections[i].name, ".gnu.lto_"))
			bytes = pgo_add_sat(bytes, obj->sections[i].size);
	return bytes;
}

static bool is_start_file(const char *name)
{
	return strcmp(name, "crtstuff.c") == 0 || pgo_ends_with(name, "crt1.o");
}

/*
 * The linker merges equal command lines, and an object that records none leaves no gap. So only the
 * symbols that name the source files can show that each has a line. An object's name among them
 * stands for any number of sources, as after clang's LTO.
 */
static bool has_line_for_each_source(struct pgo_object *obj, size_t lines)
{
	struct pgo_error ignored;
	size_t sources = 0;

	if (!lines || !pgo_symbols_load(obj, &ignored))
		return false;
	for (size_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->type != STT_FILE || !*symbol->name || is_start_file(symbol->name))
			continue;
		if (pgo_ends_with(symbol->name, ".o"))
			return false;
		sources++;
	}
	return sources && sources <= lines;
}

static void read_command_lines(struct build_record *record, struct pgo_object *obj,
			       struct pgo_names *strings)
{
	size_t first = record->command_lines.count, lines = 0;

	read_strings(obj, COMMAND_LINE_SECTION, strings, &record->command_lines);
	for (size_t i = first; i < record->command_lines.count; i++)
		lines += strstr(record->command_lines.items[i], " -") != NULL;
	record->lines_may_miss_code |= code_size(obj) && !has_line_for_each_source(obj, lines);
}

static void read_debug_info(struct build_record *record, struct pgo_object *obj,
			    struct pgo_names *strings)
{
	struct dwarf_units *units = &record->units;
	struct pgo_error err;

	if (dwarf_sections_present(obj)) {
		if (dwarf_units_read(units, obj, strings, &err))
			return;
		record->debug_damage = keep_text(strings, err.message);
	}
	units->undescribed_bytes = pgo_add_sat(units->undescribed_bytes, code_size(obj));
}

void build_record_add_headers(struct build_record *record, const struct pgo_object *obj,
			      struct pgo_names *strings)
{
	record->has_dwarf |= dwarf_sections_present(obj);
	record->bolt_section = keep_text(strings, pgo_bolt_section(obj));
	record->bolt_note = keep_bytes(strings, pgo_bolt_note(obj));
}

void build_record_add(struct build_record *record, struct pgo_object *obj,
		      struct pgo_names *strings)
{
	struct pgo_go_build_info go;

	read_strings(obj, COMMENT_SECTION, strings, &record->comments);
	read_command_lines(record, obj, strings);
	build_record_add_headers(record, obj, strings);
	if (pgo_go_build_info_read(obj, &go)) {
		record->go_version = keep_bytes(strings, go.version);
		record->go_pgo = keep_bytes(strings, pgo_go_build_setting(&go, "-pgo"));
		record->go_cover = keep_bytes(strings, pgo_go_build_setting(&go, "-cover"));
	} else {
		/* Go's units are packages, and their producers say nothing of profiles. */
		read_debug_info(record, obj, strings);
	}
}

void build_record_supply(struct build_record *record, struct pgo_bytes debug_str,
			 struct pgo_names *strings)
{
	struct pgo_error err;

	if (!dwarf_units_supply(&record->units, debug_str, strings, &err))
		record->debug_damage = keep_text(strings, err.message);
}

void build_record_find_supplement(struct build_record *record, const char *path,
				  string_list directories, struct pgo_names *strings)
{
	const struct dwarf_units *units = &record->units;

	if (!units->supplement_id)
		return;

	char *found = debug_file_find_supplement(path, units->supplement_path, units->supplement_id,
						 directories);
	struct pgo_error err;
	struct pgo_object *obj = found ? pgo_object_open(found, &err) : NULL;
	struct pgo_bytes debug_str;

	if (obj && pgo_section_data(obj, pgo_section_named(obj, ".debug_str"), &debug_str, &err))
		build_record_supply(record, debug_str, strings);
	else if (found)
		record->debug_damage = keep_text(strings, err.message);
	pgo_object_destroy(obj);
	free(found);
}

void build_record_deinit(struct build_record *record)
{
	pgo_vec_deinit(&record->comments);
	pgo_vec_deinit(&record->command_lines);
	dwarf_units_deinit(&record->units);
}
