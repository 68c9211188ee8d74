/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/cell.h"

#include <inttypes.h>
#include <stdio.h>

#include "output/escape.h"

static void put_grouped(char *to, uint64_t number)
{
	char digits[24];
	size_t count = (size_t)(pgo_put_decimal(digits, number) - digits);

	for (size_t i = 0; i < count; i++) {
		if (i && (count - i) % 3 == 0)
			*to++ = ',';
		*to++ = digits[i];
	}
	*to = '\0';
}

/* Rounding never turns "some" into none or "nearly all" into all. */
static const char *display_share(double share, struct cell_buffer *buffer)
{
	if (share > 0 && share < 0.0005)
		return "<0.1%";
	if (share < 1 && share >= 0.9995)
		return ">99.9%";
	if (share < 0 || share > 1) {
		snprintf(buffer->text, sizeof(buffer->text), "%.1f%%", share * 100);
		return buffer->text;
	}

	uint64_t tenths = (uint64_t)lround(share * 1000);
	char *at = pgo_put_decimal(buffer->text, tenths / 10);

	*at++ = '.';
	*at++ = (char)('0' + tenths % 10);
	memcpy(at, "%", sizeof("%"));
	return buffer->text;
}

const char *cell_display(struct cell cell, struct cell_buffer *buffer)
{
	char *text = buffer->text;

	switch (cell.kind) {
	case CELL_UNKNOWN:
		return "?";
	case CELL_NONE:
		return "-";
	case CELL_TEXT:
	case CELL_SYMBOL:
		return cell.text;
	case CELL_BOOL:
		return cell.number ? "yes" : "no";
	case CELL_SHARE:
		return display_share(cell.real, buffer);
	case CELL_NUMBER:
		put_grouped(text, cell.number);
		if (cell.suspect)
			memcpy(text + strlen(text), " (suspect)", sizeof(" (suspect)"));
		break;
	case CELL_ID:
		*pgo_put_decimal(text, cell.number) = '\0';
		break;
	case CELL_SIGNED:
		snprintf(text, sizeof(buffer->text), "%" PRId64, cell.signed_number);
		break;
	case CELL_HEX:
		*pgo_put_hex(stpcpy(text, "0x"), cell.number, 1) = '\0';
		break;
	case CELL_REAL:
		snprintf(text, sizeof(buffer->text), fabs(cell.real) < 1e15 ? "%.3f" : "%.3g",
			 cell.real);
		break;
	}
	return text;
}

void cell_write_json(struct pgo_json *json, const char *key, struct cell cell)
{
	switch (cell.kind) {
	case CELL_UNKNOWN:
	case CELL_NONE:
		pgo_json_null(json, key);
		break;
	case CELL_TEXT:
	case CELL_SYMBOL:
		pgo_json_string(json, key, cell.text);
		break;
	case CELL_NUMBER:
	case CELL_ID:
		pgo_json_uint(json, key, cell.number);
		break;
	case CELL_SIGNED:
		pgo_json_int(json, key, cell.signed_number);
		break;
	case CELL_HEX:
		pgo_json_hex(json, key, cell.number);
		break;
	case CELL_REAL:
	case CELL_SHARE:
		pgo_json_real(json, key, cell.real);
		break;
	case CELL_BOOL:
		pgo_json_bool(json, key, cell.number);
		break;
	}
}

void cell_write_csv(struct pgo_out *out, struct cell cell)
{
	switch (cell.kind) {
	case CELL_UNKNOWN:
	case CELL_NONE:
		break;
	case CELL_TEXT:
	case CELL_SYMBOL:
		escape_csv(out, cell.text);
		break;
	case CELL_NUMBER:
	case CELL_ID:
		pgo_out_decimal(out, cell.number);
		break;
	case CELL_SIGNED:
	case CELL_HEX:
		pgo_out_text(out, SHOW_CELL(cell));
		break;
	case CELL_REAL:
	case CELL_SHARE:
		pgo_out_printf(out, PGO_REAL_FORMAT, cell.real);
		break;
	case CELL_BOOL:
		pgo_out_text(out, cell.number ? "true" : "false");
		break;
	}
}
