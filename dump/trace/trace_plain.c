/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Our own text format, for any tracer that can print a line; docs/traces.md specifies it. */
#include <inttypes.h>

#include "io/scan.h"
#include "trace/trace_formats.h"

enum {
	FORMAT_VERSION = 1
};

struct reader {
	struct lines *lines;
	struct trace *trace;
	struct pgo_error *err;
	/* Objects that are listed together share the counts that follow them. */
	uint32_t program;
	bool has_objects;
	uint32_t counts; /* the object that takes them, once there are any */
	uint64_t records, declared_records;
};

static bool read_comment(struct reader *reader, char *at)
{
	uint64_t version;

	if (strcasecmp(scan_word(&at), "pgometa-trace") != 0 ||
	    (scan_decimal_word(&at, &version) && version == FORMAT_VERSION))
		return true;
	return trace_fail(reader, "only version %d of the format is supported", FORMAT_VERSION);
}

static bool read_precision(struct reader *reader, const char *word)
{
	if (strcasecmp(word, "sampled") == 0)
		reader->trace->precision = TRACE_SAMPLED;
	return strcasecmp(word, "sampled") == 0 || strcasecmp(word, "exact") == 0;
}

/* Cuts the last word off `text`; "" if that would leave nothing. */
static char *take_last_word(char *text)
{
	char *end = text + strlen(text), *word = end;

	while (word > text && !is_blank(word[-1]))
		word--;
	if (word == text)
		return end;
	for (char *blank = word - 1; blank >= text && is_blank(*blank); blank--)
		*blank = '\0';
	return word;
}

/* The fields are taken from the right, as the path may hold blanks. */
static bool read_object(struct reader *reader, char *at)
{
	char *path = skip_blanks(at), *bias_text = take_last_word(path);
	uint64_t bias;

	if (read_precision(reader, bias_text))
		bias_text = take_last_word(path);

	const char *build_id = take_last_word(path);

	if (!*build_id || !scan_number(&bias_text, &bias) || *bias_text)
		return trace_fail(reader,
				  "expected 'object PATH BUILD-ID LOAD-BIAS [exact|sampled]'");
	if (reader->counts != PGO_NO_INDEX)
		reader->program++;
	reader->counts = PGO_NO_INDEX;
	reader->has_objects = true;

	uint32_t index = trace_object(reader->trace, reader->program, path);

	reader->trace->objects.items[index].load_bias = pgo_known(bias);
	if (strcmp(build_id, "-") != 0)
		trace_set_build_id(reader->trace, index, build_id, strlen(build_id));
	return true;
}

static bool scan_address(char **at, uint64_t *ret)
{
	if (!scan_hex_word(at, ret))
		return false;
	*ret |= TRACE_RUN_TIME;
	return true;
}

static bool at_end(char *at)
{
	at = skip_blanks(at);
	return !*at || *at == '#';
}

static bool add(struct reader *reader, enum trace_kind kind, uint64_t a, uint64_t b, uint64_t count)
{
	if (!reader->has_objects)
		return trace_fail(reader, "expected an 'object' line before the counts");
	if (reader->counts == PGO_NO_INDEX)
		reader->counts = trace_unplaced_object(reader->trace, reader->program);
	trace_add(reader->trace, reader->counts, kind, a, b, count);
	reader->trace->unended = reader->lines->unended;
	return true;
}

static bool read_edge(struct reader *reader, char *at)
{
	uint64_t from, to, count;

	if (!scan_address(&at, &from) || !scan_address(&at, &to) ||
	    !scan_decimal_word(&at, &count) || !at_end(at))
		return trace_fail(reader, "expected 'edge 0xFROM 0xTO COUNT'");
	return add(reader, TRACE_TRANSFERS, from, to, count);
}

static bool read_condition(struct reader *reader, char *at)
{
	uint64_t address, taken, not_taken;

	if (!scan_address(&at, &address) || !scan_decimal_word(&at, &taken) ||
	    !scan_decimal_word(&at, &not_taken) || !at_end(at))
		return trace_fail(reader, "expected 'cond 0xADDRESS TAKEN NOT-TAKEN'");
	return add(reader, TRACE_OUTCOMES, address, true, taken) &&
	       add(reader, TRACE_OUTCOMES, address, false, not_taken);
}

static bool read_block(struct reader *reader, char *at)
{
	uint64_t address, count;

	if (!scan_address(&at, &address) || !scan_decimal_word(&at, &count) || !at_end(at))
		return trace_fail(reader, "expected 'block 0xADDRESS COUNT'");
	return add(reader, TRACE_EXECUTIONS, address, 0, count);
}

static bool read_record_count(struct reader *reader, char *at)
{
	uint64_t records;

	if (!scan_decimal_word(&at, &records) || !at_end(at))
		return trace_fail(reader, "expected 'records COUNT'");
	reader->declared_records = pgo_add_sat(reader->declared_records, records);
	return true;
}

static bool read_line(void *user, char *line)
{
	struct reader *reader = user;
	char *at = skip_blanks(line);

	if (scan_char(&at, '#'))
		return read_comment(reader, at);

	const char *keyword = scan_word(&at);

	if (strcasecmp(keyword, "object") == 0)
		return read_object(reader, at);
	if (strcasecmp(keyword, "records") == 0)
		return read_record_count(reader, at);
	if (read_precision(reader, keyword) && at_end(at))
		return true;
	reader->records++;
	if (strcasecmp(keyword, "edge") == 0)
		return read_edge(reader, at);
	if (strcasecmp(keyword, "cond") == 0)
		return read_condition(reader, at);
	if (strcasecmp(keyword, "block") == 0)
		return read_block(reader, at);
	return trace_fail(reader, "expected object, edge, cond or block, not '%.40s'", keyword);
}

bool trace_plain_read(struct lines *lines, struct trace *trace, struct pgo_error *err)
{
	struct reader reader = { lines, trace, err, .counts = PGO_NO_INDEX };

	if (!lines_each(lines, read_line, &reader, err))
		return false;
	if (reader.records < reader.declared_records)
		return pgo_fail(err, PGO_E_TRUNCATED,
				"the trace is truncated: it has %" PRIu64 " of its %" PRIu64
				" records",
				reader.records, reader.declared_records);
	return true;
}
