/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A streaming JSON emitter. `key` names a member of an object, and is NULL for an element of an
 * array or for the document itself. Each object in an array starts a line.
 */
#ifndef PGOMETA_BASE_JSON_H
#define PGOMETA_BASE_JSON_H

#include "base/out.h"

/* The value of "schema" in every document. */
#define PGO_JSON_SCHEMA 1

struct pgo_json {
	struct pgo_out *out;
	unsigned depth;
	bool has_items; /* in the innermost open object or array */
};

/* Opens the top-level object and writes its "schema". */
void pgo_json_begin_document(struct pgo_json *json, struct pgo_out *out);
/* Without that member, for a format that somebody else has defined. */
void pgo_json_begin_foreign_document(struct pgo_json *json, struct pgo_out *out);
void pgo_json_end_document(struct pgo_json *json);

void pgo_json_begin_object(struct pgo_json *json, const char *key);
void pgo_json_end_object(struct pgo_json *json);
void pgo_json_begin_array(struct pgo_json *json, const char *key);
void pgo_json_end_array(struct pgo_json *json);

void pgo_json_null(struct pgo_json *json, const char *key);
void pgo_json_bool(struct pgo_json *json, const char *key, bool value);
void pgo_json_uint(struct pgo_json *json, const char *key, uint64_t value);
void pgo_json_int(struct pgo_json *json, const char *key, int64_t value);
/* A string such as "0x401000". */
void pgo_json_hex(struct pgo_json *json, const char *key, uint64_t value);
/* These three write null for an unknown count, a number that is not finite, and NULL. */
void pgo_json_count(struct pgo_json *json, const char *key, struct pgo_count count);
void pgo_json_real(struct pgo_json *json, const char *key, double value);
void pgo_json_string(struct pgo_json *json, const char *key, const char *value);

/* Twelve significant digits: enough to recover a probability's numerator over 2^31. */
#define PGO_REAL_FORMAT "%.12g"

#endif
