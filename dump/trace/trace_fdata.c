/* SPDX-License-Identifier: GPL-3.0-or-later */
/* BOLT's .fdata: transfers between offsets in symbols, from its instrumentation or perf2bolt. */
#include "io/scan.h"
#include "support/intern.h"
#include "support/memory.h"
#include "trace/trace_formats.h"

enum location_kind {
	IN_OBJECT,
	IN_SYMBOL,
	IN_LOCAL_SYMBOL,
	FIRST_MEMORY_KIND,
	LAST_MEMORY_KIND = 5
};

struct reader {
	struct lines *lines;
	struct trace *trace;
	struct pgo_error *err;
	uint32_t object;
};

/* Takes a name and undoes its backslashes in place. */
static uint32_t scan_symbol(struct trace *trace, char **at)
{
	char *name = skip_blanks(*at), *end = name;

	for (*at = name; **at && !is_blank(**at); ++*at) {
		if (**at == '\\' && (*at)[1])
			++*at;
		*end++ = **at;
	}
	return intern_part(&trace->symbols, name, (size_t)(end - name));
}

static bool scan_location(struct trace *trace, char **at, uint64_t *ret)
{
	uint64_t kind, offset;

	if (!scan_decimal_word(at, &kind) || kind >= FIRST_MEMORY_KIND)
		return false;

	uint32_t symbol = scan_symbol(trace, at);

	if (!scan_hex_word(at, &offset))
		return false;
	*ret = kind == IN_OBJECT || offset > UINT32_MAX
		       ? TRACE_ELSEWHERE
		       : trace_symbol_position(symbol, (uint32_t)offset);
	return true;
}

static bool read_line(void *user, char *line)
{
	struct reader *reader = user;
	char *at = skip_blanks(line);
	uint64_t from, to, mispredictions, count;

	if (*at == '#' ||
	    (*at >= '0' + FIRST_MEMORY_KIND && *at <= '0' + LAST_MEMORY_KIND && is_blank(at[1])))
		return true;
	if (scan_text(&at, "boltedcollection"))
		return trace_fail(reader, "this profile is of a binary that BOLT rewrote, "
					  "which the block map no longer describes");
	if (scan_text(&at, "no_lbr"))
		return trace_fail(
			reader, "this profile has no branches (no_lbr), so it measures time "
				"and not executions; use branch stacks or BOLT's instrumentation");
	if (!scan_location(reader->trace, &at, &from) || !scan_location(reader->trace, &at, &to) ||
	    !scan_decimal_word(&at, &mispredictions) || !scan_decimal_word(&at, &count) || *at)
		return trace_fail(reader,
				  "the trace is truncated or damaged: expected "
				  "'KIND NAME OFFSET KIND NAME OFFSET MISPREDICTIONS COUNT'");
	/* BOLT ends every line, and a cut count would pass for a smaller one. */
	if (reader->lines->unended)
		return trace_fail(reader, "the trace is truncated: its last line has no line end");
	/* Only hardware knows of mispredictions. */
	if (mispredictions)
		reader->trace->precision = TRACE_SAMPLED;
	trace_add(reader->trace, reader->object, TRACE_TRANSFERS, from, to, count);
	return true;
}

bool trace_fdata_read(struct lines *lines, struct trace *trace, struct pgo_error *err)
{
	struct reader reader = { lines, trace, err, trace_object(trace, 0, "") };

	trace->addressing = TRACE_SYMBOL_OFFSETS;
	trace->precision = TRACE_UNSTATED;
	trace->partial = true;
	trace->lists_fall_through = true;
	return lines_each(lines, read_line, &reader, err);
}
