/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * This folder writes text, JSON, CSV and Markdown. Start here: a printer describes its report once,
 * as headings, prose, fields and tables (table.h) of typed values (cell.h), and the document writes
 * the parts that its format has.
 */
#ifndef PGOMETA_OUTPUT_DOC_H
#define PGOMETA_OUTPUT_DOC_H

#include "output/cell.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_MARKDOWN,
	/* Printers of the following write to `out` themselves. */
	FORMAT_DOT,
	FORMAT_LLVM,
	FORMAT_JUNIT,
	FORMAT_SARIF,
	FORMAT_FOLDED,
	FORMAT_COUNT
};

const char *doc_format_name(enum format format);

struct doc {
	struct pgo_out *out;
	enum format format;
	bool demangle;
	bool color;	      /* text may use terminal colours */
	bool wide;	      /* text shows long names whole */
	struct pgo_json json; /* between doc_begin and doc_end, if the format is JSON */

	/* If not NULL, CSV rows begin with this in a "path" column. */
	const char *csv_file;

	bool started; /* something is written, so a heading needs a blank line */
	const struct column *csv_columns; /* the last header written, not to be repeated */
	char *demangled;
};

/* Begin only once the inputs are read, so that a failed command prints no half document. */
void doc_begin(struct doc *doc);
void doc_end(struct doc *doc);

static inline bool doc_is_for_people(const struct doc *doc)
{
	return doc->format == FORMAT_TEXT || doc->format == FORMAT_MARKDOWN;
}

/* For people only. The whole result is escaped, so arguments may come from inputs. */
void doc_heading(struct doc *doc, const char *format, ...) PGO_PRINTF(2, 3);
void doc_line(struct doc *doc, const char *format, ...) PGO_PRINTF(2, 3);
void doc_blank_line(struct doc *doc);
/* After a list of `count` rows that was cut to `top`: says how to see the others. */
void doc_rest(struct doc *doc, size_t count, size_t top);

/* For JSON only. */
void doc_begin_object(struct doc *doc, const char *key);
void doc_end_object(struct doc *doc);
void doc_begin_array(struct doc *doc, const char *key);
void doc_end_array(struct doc *doc);

/* A member named `key` in JSON, a line headed `label` for people. Either may be NULL. */
void doc_field(struct doc *doc, const char *key, const char *label, struct cell value);

/* `symbol`, demangled if the user asked. Valid until the next call; NULL stays NULL. */
const char *doc_symbol(struct doc *doc, const char *symbol);
/* The same for a sentence or a label. People see a long name abbreviated, unless `wide` is set. */
const char *doc_name(struct doc *doc, const char *symbol);
/* `message` with doc_name applied to the mangled symbols in it. To be freed. */
char *doc_message(struct doc *doc, const char *message);
/* The cell with doc_symbol applied, if it is a symbol. */
struct cell doc_resolve(struct doc *doc, struct cell cell);

#endif
