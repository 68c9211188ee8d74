/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/line_table.h"

#include <dwarf.h>
#include <limits.h>
#include <stdio.h>

#include "base/cursor.h"
#include "support/intern.h"
#include "support/memory.h"

struct line_decoder {
	struct pgo_cursor c;
	const struct line_sections *sections;
	struct pgo_names *paths;
	struct line_table *table;
	const char *unit_directory;
	PGO_VEC(const char *) directories;

	/* The header. */
	size_t offset_size;
	uint64_t version, instruction_size, line_base, line_range, opcode_base;
	struct pgo_bytes operand_counts;

	/* The state machine. `row` is the last one emitted, whose end the next one gives. */
	uint64_t address, file, line, column, discriminator;
	struct source_row row;
	bool in_sequence;
	size_t first_row;
};

static bool malformed(struct line_decoder *d, const char *field, const char *problem)
{
	return pgo_fail_field(d->c.err, PGO_E_MALFORMED, d->c.at, field, "%s", problem);
}

static bool join_path(struct line_decoder *d, const char *directory, const char *name,
		      const char **ret)
{
	char path[PATH_MAX];
	bool alone = name[0] == '/' || !directory || !directory[0];
	int length = snprintf(path, sizeof(path), "%s%s%s", alone ? "" : directory,
			      alone || pgo_ends_with(directory, "/") ? "" : "/", name);

	if (length < 0 || length >= PATH_MAX)
		return pgo_fail(d->c.err, PGO_E_LIMIT,
				"a path is longer than the limit of %d bytes", PATH_MAX - 1);
	*ret = intern_copy(d->paths, path, (size_t)length);
	return true;
}

static bool add_directory(struct line_decoder *d, const char *name, uint64_t unused)
{
	const char *path;

	(void)unused;
	/* The first is the compilation directory itself, and the others are relative to it. */
	if (!join_path(d, d->directories.count ? d->directories.items[0] : NULL, name, &path))
		return false;
	vec_push(&d->directories, path);
	return true;
}

static bool add_file(struct line_decoder *d, const char *name, uint64_t directory)
{
	const char *path;

	if (directory >= d->directories.count)
		return malformed(d, "file", "its directory does not exist");
	if (!join_path(d, d->directories.items[directory], name, &path))
		return false;
	vec_push(&d->table->files, path);
	return true;
}

/* Before version 5, each list ends with an empty name and leaves out its item 0. */
static bool read_old_paths(struct line_decoder *d)
{
	const char *name;
	uint64_t directory, ignored;

	for (name = d->unit_directory; name[0] || !d->directories.count;)
		if (!add_directory(d, name, 0) || !pgo_read_string(&d->c, "directory", &name))
			return false;
	vec_push(&d->table->files, NULL);
	while (pgo_read_string(&d->c, "file", &name)) {
		if (!name[0])
			return true;
		if (!pgo_read_uleb(&d->c, "file's directory", &directory) ||
		    !pgo_read_uleb(&d->c, "file's time", &ignored) ||
		    !pgo_read_uleb(&d->c, "file's size", &ignored) || !add_file(d, name, directory))
			return false;
	}
	return false;
}

static bool read_string_at(struct line_decoder *d, struct pgo_bytes strings, const char **ret)
{
	struct pgo_cursor c = pgo_cursor_over(strings, false, d->c.err);
	uint64_t offset;

	return pgo_read_uint(&d->c, "path", d->offset_size, &offset) &&
	       pgo_seek(&c, "path", offset) && pgo_read_string(&c, "path", ret);
}

static bool read_form(struct line_decoder *d, uint64_t form, const char **text, uint64_t *number)
{
	const char *field = "path entry";
	struct pgo_bytes skipped;

	switch (form) {
	case DW_FORM_string:
		return pgo_read_string(&d->c, field, text);
	case DW_FORM_line_strp:
		return read_string_at(d, d->sections->line_strings, text);
	case DW_FORM_strp:
		return read_string_at(d, d->sections->strings, text);
	case DW_FORM_udata:
		return pgo_read_uleb(&d->c, field, number);
	case DW_FORM_data1:
		return pgo_read_uint(&d->c, field, 1, number);
	case DW_FORM_data2:
		return pgo_read_uint(&d->c, field, 2, number);
	case DW_FORM_data4:
		return pgo_read_uint(&d->c, field, 4, number);
	case DW_FORM_data8:
		return pgo_read_uint(&d->c, field, 8, number);
	case DW_FORM_data16:
		return pgo_read_bytes(&d->c, field, 16, &skipped);
	case DW_FORM_block:
		return pgo_read_uleb(&d->c, field, number) &&
		       pgo_read_bytes(&d->c, field, *number, &skipped);
	default:
		return malformed(d, field, "unknown form");
	}
}

/* A list of version 5, which begins by describing its entries. */
static bool read_paths(struct line_decoder *d,
		       bool (*add)(struct line_decoder *, const char *, uint64_t))
{
	uint64_t contents[UINT8_MAX], forms[UINT8_MAX], fields;
	uint32_t count;

	if (!pgo_read_uint(&d->c, "path format", 1, &fields))
		return false;
	for (size_t i = 0; i < fields; i++)
		if (!pgo_read_uleb(&d->c, "path format", &contents[i]) ||
		    !pgo_read_uleb(&d->c, "path format", &forms[i]))
			return false;
	if (!pgo_read_count(&d->c, "path count", PGO_MAX(fields, 1), &count))
		return false;
	while (count--) {
		const char *name = "", *other_text;
		uint64_t directory = 0, other_number;

		for (size_t i = 0; i < fields; i++)
			if (!read_form(d, forms[i],
				       contents[i] == DW_LNCT_path ? &name : &other_text,
				       contents[i] == DW_LNCT_directory_index ? &directory
									      : &other_number))
				return false;
		if (!add(d, name, directory))
			return false;
	}
	return true;
}

/* Reads the table's length and confines the cursor to it. */
static bool enter_table(struct line_decoder *d)
{
	uint64_t length;

	if (!pgo_read_uint(&d->c, "table length", 4, &length))
		return false;
	d->offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4;
	if (d->offset_size == 8 && !pgo_read_uint(&d->c, "table length", 8, &length))
		return false;
	if (length > pgo_cursor_left(&d->c))
		return malformed(d, "table length", "reaches past the section");
	d->c.size = d->c.at + length;
	d->table->size = length;
	return true;
}

static bool read_header(struct line_decoder *d)
{
	struct pgo_cursor *c = &d->c;
	uint64_t length, ignored;

	if (!enter_table(d) || !pgo_read_uint(c, "version", 2, &d->version))
		return false;
	if (d->version < 2 || d->version > 5)
		return pgo_fail(c->err, PGO_E_VERSION, "version %u is not supported",
				(unsigned)d->version);
	if (!pgo_read_uint(c, "address size", d->version >= 5 ? 2 : 0, &ignored) ||
	    !pgo_read_uint(c, "header length", d->offset_size, &length))
		return false;

	uint64_t program = pgo_add_sat(c->at, length);

	if (!pgo_read_uint(c, "instruction size", 1, &d->instruction_size) ||
	    !pgo_read_uint(c, "defaults", d->version >= 4 ? 2 : 1, &ignored) ||
	    !pgo_read_uint(c, "line base", 1, &d->line_base) ||
	    !pgo_read_uint(c, "line range", 1, &d->line_range) ||
	    !pgo_read_uint(c, "opcode base", 1, &d->opcode_base))
		return false;
	if (!d->line_range || !d->opcode_base)
		return malformed(d, "line range and opcode base", "must not be 0");
	return pgo_read_bytes(c, "operand counts", d->opcode_base - 1, &d->operand_counts) &&
	       (d->version >= 5 ? read_paths(d, add_directory) && read_paths(d, add_file)
				: read_old_paths(d)) &&
	       pgo_seek(c, "header length", program);
}

static void begin_sequence(struct line_decoder *d)
{
	d->address = d->column = d->discriminator = 0;
	d->file = d->line = 1;
	d->in_sequence = false;
	d->first_row = d->table->rows.count;
}

/* Of several rows for one address, only the last describes code. */
static void emit_row(struct line_decoder *d)
{
	if (d->in_sequence && d->address > d->row.start) {
		d->row.end = d->address;
		vec_push(&d->table->rows, d->row);
	}
	if (!d->in_sequence || d->address > d->row.start)
		d->row.start = d->address;
	d->row.position =
		(struct source_position){ line_table_file(d->table, d->file), (uint32_t)d->line,
					  (uint32_t)d->column, (uint32_t)d->discriminator };
	d->in_sequence = true;
	d->discriminator = 0;
}

static void end_sequence(struct line_decoder *d)
{
	const source_rows *rows = &d->table->rows;

	emit_row(d);
	if (rows->count > d->first_row)
		vec_push(&d->table->sequences,
			 (struct source_range){ rows->items[d->first_row].start, d->row.start,
						(uint32_t)d->first_row });
	begin_sequence(d);
}

static bool run_extended(struct line_decoder *d)
{
	uint64_t length, opcode;

	if (!pgo_read_uleb(&d->c, "opcode length", &length))
		return false;
	if (!length)
		return true;

	uint64_t next = pgo_add_sat(d->c.at, length);

	if (!pgo_read_uint(&d->c, "opcode", 1, &opcode))
		return false;
	if (opcode == DW_LNE_end_sequence)
		end_sequence(d);
	if (opcode == DW_LNE_set_address &&
	    !pgo_read_uint(&d->c, "address", PGO_MIN(length - 1, sizeof(uint64_t)), &d->address))
		return false;
	if (opcode == DW_LNE_set_discriminator &&
	    !pgo_read_uleb(&d->c, "discriminator", &d->discriminator))
		return false;
	return pgo_seek(&d->c, "opcode length", next);
}

static void advance_as(struct line_decoder *d, uint64_t special_opcode)
{
	d->address += (uint32_t)(special_opcode - d->opcode_base) / (uint32_t)d->line_range *
		      d->instruction_size;
}

static bool run_standard(struct line_decoder *d, uint64_t opcode)
{
	uint64_t operand = 0;
	int64_t lines = 0;
	bool ok = true;

	switch (opcode) {
	case DW_LNS_copy:
		emit_row(d);
		break;
	case DW_LNS_advance_pc:
		ok = pgo_read_uleb(&d->c, "address step", &operand);
		d->address += operand * d->instruction_size;
		break;
	case DW_LNS_fixed_advance_pc:
		ok = pgo_read_uint(&d->c, "address step", 2, &operand);
		d->address += operand;
		break;
	case DW_LNS_const_add_pc:
		advance_as(d, UINT8_MAX);
		break;
	case DW_LNS_advance_line:
		ok = pgo_read_sleb(&d->c, "line step", &lines);
		d->line += (uint64_t)lines;
		break;
	case DW_LNS_set_file:
		return pgo_read_uleb(&d->c, "file", &d->file);
	case DW_LNS_set_column:
		return pgo_read_uleb(&d->c, "column", &d->column);
	default:
		for (unsigned i = 0; ok && i < d->operand_counts.data[opcode - 1]; i++)
			ok = pgo_read_uleb(&d->c, "operand", &operand);
	}
	return ok;
}

static void run_special(struct line_decoder *d, uint64_t opcode)
{
	advance_as(d, opcode);
	d->line += (uint64_t)(int8_t)d->line_base +
		   (uint32_t)(opcode - d->opcode_base) % (uint32_t)d->line_range;
	emit_row(d);
}

static bool run_program(struct line_decoder *d)
{
	uint64_t opcode;

	begin_sequence(d);
	while (pgo_cursor_left(&d->c) && pgo_read_uint(&d->c, "opcode", 1, &opcode)) {
		if (opcode >= d->opcode_base)
			run_special(d, opcode);
		else if (!(opcode ? run_standard(d, opcode) : run_extended(d)))
			return false;
	}
	return !d->in_sequence || malformed(d, "sequence", "has no end");
}

bool line_table_read(const struct line_sections *sections, uint64_t offset, const char *directory,
		     struct pgo_names *paths, struct line_table *ret, struct pgo_error *err)
{
	struct line_decoder d = {
		.c = pgo_cursor_over(sections->lines, sections->big_endian, err),
		.sections = sections,
		.paths = paths,
		.table = ret,
		.unit_directory = directory ? directory : "",
	};

	*ret = (struct line_table){ 0 };

	bool ok = pgo_seek(&d.c, "line table", offset) && read_header(&d) && run_program(&d);

	pgo_vec_deinit(&d.directories);
	if (!ok)
		return pgo_fail_within(err, ".debug_line");
	return true;
}

void line_table_deinit(struct line_table *table)
{
	pgo_vec_deinit(&table->files);
	pgo_vec_deinit(&table->rows);
	pgo_vec_deinit(&table->sequences);
}
