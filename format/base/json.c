/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/json.h"

#include <math.h>

#include "base/escape.h"

static void start_value(struct pgo_json *json, const char *key, bool on_new_line)
{
	if (json->has_items)
		pgo_out_char(json->out, ',');
	if (on_new_line || json->depth == 1) {
		pgo_out_char(json->out, '\n');
		pgo_out_spaces(json->out, json->depth);
	} else if (json->has_items) {
		pgo_out_char(json->out, ' ');
	}
	json->has_items = true;
	if (key) {
		pgo_escape_json(json->out, key);
		pgo_out_text(json->out, ": ");
	}
}

static void open_container(struct pgo_json *json, char bracket)
{
	pgo_out_char(json->out, bracket);
	json->depth++;
	json->has_items = false;
}

static void close_container(struct pgo_json *json, char bracket)
{
	pgo_out_char(json->out, bracket);
	json->depth--;
	json->has_items = true;
}

void pgo_json_begin_foreign_document(struct pgo_json *json, struct pgo_out *out)
{
	*json = (struct pgo_json){ .out = out };
	open_container(json, '{');
}

void pgo_json_begin_document(struct pgo_json *json, struct pgo_out *out)
{
	pgo_json_begin_foreign_document(json, out);
	pgo_json_uint(json, "schema", PGO_JSON_SCHEMA);
}

void pgo_json_end_document(struct pgo_json *json)
{
	pgo_out_text(json->out, "\n}\n");
}

void pgo_json_begin_object(struct pgo_json *json, const char *key)
{
	start_value(json, key, !key);
	open_container(json, '{');
}

void pgo_json_end_object(struct pgo_json *json)
{
	close_container(json, '}');
}

void pgo_json_begin_array(struct pgo_json *json, const char *key)
{
	start_value(json, key, false);
	open_container(json, '[');
}

void pgo_json_end_array(struct pgo_json *json)
{
	close_container(json, ']');
}

void pgo_json_null(struct pgo_json *json, const char *key)
{
	start_value(json, key, false);
	pgo_out_text(json->out, "null");
}

void pgo_json_bool(struct pgo_json *json, const char *key, bool value)
{
	start_value(json, key, false);
	pgo_out_text(json->out, value ? "true" : "false");
}

void pgo_json_uint(struct pgo_json *json, const char *key, uint64_t value)
{
	start_value(json, key, false);
	pgo_out_decimal(json->out, value);
}

void pgo_json_int(struct pgo_json *json, const char *key, int64_t value)
{
	start_value(json, key, false);
	if (value < 0)
		pgo_out_char(json->out, '-');
	pgo_out_decimal(json->out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void pgo_json_hex(struct pgo_json *json, const char *key, uint64_t value)
{
	start_value(json, key, false);
	pgo_out_text(json->out, "\"0x");
	pgo_out_hex(json->out, value, 1);
	pgo_out_char(json->out, '"');
}

void pgo_json_count(struct pgo_json *json, const char *key, struct pgo_count count)
{
	if (count.known)
		pgo_json_uint(json, key, count.value);
	else
		pgo_json_null(json, key);
}

void pgo_json_real(struct pgo_json *json, const char *key, double value)
{
	if (!isfinite(value)) {
		pgo_json_null(json, key);
		return;
	}
	start_value(json, key, false);
	pgo_out_printf(json->out, PGO_REAL_FORMAT, value);
}

void pgo_json_string(struct pgo_json *json, const char *key, const char *value)
{
	if (!value) {
		pgo_json_null(json, key);
		return;
	}
	start_value(json, key, false);
	pgo_escape_json(json->out, value);
}
