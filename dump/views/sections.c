/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/sections.h"

#include "base/escape.h"
#include "codec/probes.h"
#include "elf/callgraph.h"
#include "output/table.h"
#include "support/memory.h"

enum {
	BYTES_PER_LINE = 16,
	BYTES_PER_GROUP = 4,
	MIN_ADDRESS_DIGITS = 4
};

/* What a section holds, or NULL if it has nothing to do with PGO. */
static const char *kind_of(const struct pgo_section *section)
{
	static const struct {
		const char *prefix, *kind;
	} kinds[] = {
		{ PGO_GCC_SECTION, "gcc-count-qualities" },
		{ PGO_META_SECTION, "link-metadata" },
		{ PGO_NOTE_SECTION, "link-verdict" },
		{ PGO_PROBE_DESCRIPTOR_SECTION, "probe-descriptors" },
		{ PGO_PROBE_SECTION, "probes" },
		{ ".llvm.callgraph", "static-call-graph" },
		{ ".llvm_jump_table_sizes", "jump-table-sizes" },
		{ "__llvm_prf_", "instrumentation" },
		{ "__llvm_cov", "instrumentation" },
		{ ".gcov_info", "instrumentation" },
	};

	if (section->type == SHT_LLVM_BB_ADDR_MAP || section->type == SHT_LLVM_BB_ADDR_MAP_V0)
		return "block-map";
	if (pgo_section_is_call_graph(section))
		return "call-graph";
	for (size_t i = 0; i < PGO_LENGTH(kinds); i++)
		if (pgo_starts_with(section->name, kinds[i].prefix))
			return kinds[i].kind;
	return NULL;
}

bool sections_include(const struct pgo_section *section, string_list names)
{
	for (size_t i = 0; i < names.count; i++)
		if (strcmp(section->name, names.items[i]) == 0)
			return true;
	return false;
}

static bool is_wanted(const struct pgo_section *section, string_list names)
{
	return names.count ? sections_include(section, names) : kind_of(section) != NULL;
}

void sections_print_headers(struct doc *doc, const struct binary *binary, string_list names)
{
	static const struct column columns[] = {
		{ "index", "INDEX" },
		{ "name", "NAME", ALIGN_LEFT },
		{ "size", "BYTES" },
		{ "offset", "OFFSET" },
		{ "type" },
		{ "compressed" },
		{ "kind", "HOLDS", ALIGN_LEFT },
	};
	struct table table;

	doc_heading(doc, "Sections:");
	TABLE_BEGIN(&table, doc, "sections", columns);
	for (uint32_t i = 1; i < binary->file->section_count; i++) {
		const struct pgo_section *section = &binary->file->sections[i];

		if (is_wanted(section, names))
			TABLE_ROW(&table, cell_id(i), cell_text(section->name),
				  cell_number(section->size), cell_hex(section->offset),
				  cell_hex(section->type),
				  cell_bool(section->flags & SHF_COMPRESSED),
				  kind_of(section) ? cell_text(kind_of(section)) : cell_none());
	}
	table_end(&table);
	if (!table.rows)
		doc_line(doc, "  none");
}

static void write_line(struct pgo_out *out, const uint8_t *bytes, size_t count)
{
	for (size_t i = 0; i < BYTES_PER_LINE; i++) {
		if (i % BYTES_PER_GROUP == 0)
			pgo_out_char(out, ' ');
		if (i < count)
			pgo_out_hex(out, bytes[i], 2);
		else
			pgo_out_spaces(out, 2);
	}
	pgo_out_spaces(out, 2);
	for (size_t i = 0; i < count; i++)
		pgo_out_char(out, (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.'));
	pgo_out_spaces(out, BYTES_PER_LINE - count);
	pgo_out_char(out, '\n');
}

static void write_hex_dump(struct doc *doc, const struct pgo_section *section,
			   struct pgo_bytes bytes)
{
	char last[24];
	unsigned digits = (unsigned)(pgo_put_hex(last, section->address + bytes.size - 1,
						 MIN_ADDRESS_DIGITS) -
				     last);

	doc_line(doc, "Contents of section %s:", section->name);
	for (size_t at = 0; at < bytes.size; at += BYTES_PER_LINE) {
		pgo_out_char(doc->out, ' ');
		pgo_out_hex(doc->out, section->address + at, digits);
		write_line(doc->out, bytes.data + at, PGO_MIN(bytes.size - at, BYTES_PER_LINE));
	}
}

static void add_contents_row(struct table *table, uint32_t index, const char *name,
			     struct pgo_bytes bytes)
{
	char *hex = text_hex(bytes);

	TABLE_ROW(table, cell_id(index), cell_text(name), cell_text(hex));
	free(hex);
}

bool sections_print_contents(struct doc *doc, const struct binary *binary, string_list names,
			     struct pgo_error *err)
{
	static const struct column columns[] = { { "index" }, { "name" }, { "hex" } };
	struct table table;
	bool ok = true;

	if (doc->started)
		doc_blank_line(doc);
	TABLE_BEGIN(&table, doc, "contents", columns);
	for (uint32_t i = 1; i < binary->file->section_count; i++) {
		const struct pgo_section *section = &binary->file->sections[i];
		struct pgo_bytes bytes;

		if (!is_wanted(section, names))
			continue;
		if (!pgo_section_stored_data(binary->file, i, &bytes, err))
			ok = false;
		else if (!doc_is_for_people(doc))
			add_contents_row(&table, i, section->name, bytes);
		else if (bytes.size)
			write_hex_dump(doc, section, bytes);
	}
	table_end(&table);
	return ok;
}
