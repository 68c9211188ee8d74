/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/table.h"

#include <inttypes.h>

#define CHECK_WIDTH(table) _Static_assert(PGO_##table##_COLUMNS <= PGO_MAX_COLUMNS, #table)
CHECK_WIDTH(IDNT);
CHECK_WIDTH(TOTL);
CHECK_WIDTH(INPT);
CHECK_WIDTH(FUNC);
CHECK_WIDTH(ADDR);
CHECK_WIDTH(NAME);
CHECK_WIDTH(CALL);
CHECK_WIDTH(SUMM);
CHECK_WIDTH(CUTS);
CHECK_WIDTH(FIND);
CHECK_WIDTH(PIDS);
CHECK_WIDTH(LOST);
CHECK_WIDTH(INLD);
CHECK_WIDTH(UNIT);
CHECK_WIDTH(PROF);
CHECK_WIDTH(UFUN);
CHECK_WIDTH(OUTL);
CHECK_WIDTH(ORNG);
CHECK_WIDTH(OCNT);
CHECK_WIDTH(OCAL);

#define TAG(name, tag) tag,
const char *const pgo_table_tags[PGO_TABLE_COUNT] = { PGO_TABLES(TAG) };

bool pgo_table_open(struct pgo_cursor *c, struct pgo_table *ret)
{
	uint64_t rows, record_size, columns, used = 0;
	size_t start = c->at;

	*ret = (struct pgo_table){ 0 };
	if (!pgo_read_uint(c, "row count", 4, &rows) ||
	    !pgo_read_uint(c, "record size", 2, &record_size) ||
	    !pgo_read_uint(c, "column count", 2, &columns))
		return false;
	for (size_t i = 0; i < columns; i++) {
		uint64_t width;

		if (!pgo_read_uint(c, "column width", 1, &width))
			return false;
		if (width > sizeof(uint64_t))
			return pgo_fail_field(c->err, PGO_E_MALFORMED, c->at - 1, "column width",
					      "%" PRIu64 " is more than 8 bytes", width);
		if (i < PGO_MAX_COLUMNS)
			ret->widths[i] = (uint8_t)width;
		used += width;
	}
	/* As a record takes at least a byte, the section's size bounds the number of rows. */
	if (record_size < PGO_MAX(used, 1))
		return pgo_fail_field(c->err, PGO_E_MALFORMED, start + 4, "record size",
				      "%" PRIu64 " is too small for the columns", record_size);
	ret->offset = c->at;
	if (!pgo_read_bytes(c, "records", rows * record_size, &ret->records))
		return false;
	ret->rows = (uint32_t)rows;
	ret->columns = (uint32_t)PGO_MIN(columns, PGO_MAX_COLUMNS);
	ret->record_size = (uint32_t)record_size;
	return true;
}

void pgo_table_row(const struct pgo_table *table, uint32_t row, uint64_t ret[PGO_MAX_COLUMNS])
{
	memset(ret, 0, PGO_MAX_COLUMNS * sizeof(*ret));
	if (row < table->rows)
		pgo_table_values(table, row, ret, table->columns);
}

static size_t width_of(uint64_t value)
{
	size_t width = 0;

	for (; value; value >>= 8)
		width++;
	return width;
}

void pgo_table_write(struct pgo_writer *w, const uint64_t *values, uint32_t rows, size_t columns)
{
	/* The first column is never empty, which gives every record a size. */
	uint64_t bits[PGO_MAX_COLUMNS] = { 1 };
	size_t widths[PGO_MAX_COLUMNS], record_size = 0;

	for (size_t row = 0; row < rows; row++)
		for (size_t i = 0; i < columns; i++)
			bits[i] |= values[row * columns + i];
	for (size_t i = 0; i < columns; i++) {
		widths[i] = width_of(bits[i]);
		record_size += widths[i];
	}
	pgo_write_uint(w, rows, 4);
	pgo_write_uint(w, record_size, 2);
	pgo_write_uint(w, columns, 2);
	for (size_t i = 0; i < columns; i++)
		pgo_write_uint(w, widths[i], 1);
	/* Each value is stored whole, and the next one overwrites its empty bytes. */
	if (w->failed || !pgo_vec_reserve(&w->bytes, rows * record_size + sizeof(*values))) {
		w->failed = true;
		return;
	}

	uint8_t *to = w->bytes.items + w->bytes.count;

	for (size_t row = 0; row < rows; row++)
		for (size_t i = 0; i < columns; to += widths[i++])
			memcpy(to, &(uint64_t){ htole64(*values++) }, sizeof(*values));
	w->bytes.count += rows * record_size;
}
