/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Callgrind's output: instruction counts and jumps, in one or more parts. */
#include <inttypes.h>

#include "io/scan.h"
#include "support/intern.h"
#include "support/memory.h"
#include "trace/trace_formats.h"

enum {
	/* Where valgrind 3.19 loads a position-independent executable on x86-64. */
	VALGRIND_EXECUTABLE_BIAS = 0x108000
};

/* The line after one of these holds the transfer's source. */
enum transfer_kind {
	NO_TRANSFER,
	CALL,
	JUMP
};

struct reader {
	struct lines *lines;
	struct trace *trace;
	struct pgo_error *err;

	struct pgo_map object_paths; /* (callgrind's number, 0) -> number in trace->strings */
	uint32_t program;
	uint32_t object, callee_object, named_object;
	bool unplaced, callee_unplaced;

	size_t position_count; /* 0 unless the first position is the instruction's address */
	uint64_t address;      /* of the last cost line, or source of a transfer */
	uint64_t base;	       /* what relative positions count from */
	enum transfer_kind pending, previous;
	struct trace_place target;
	uint64_t transfer_count;
	uint64_t doubtful_cost; /* see add_cost */

	bool in_part, has_jumps;
	uint64_t part_cost, parts, declared_parts;
};

/* Callgrind files code outside .text under this name, at its run-time address. */
static const char unplaced_name[] = "???";

static struct trace_place place(uint32_t object, bool unplaced, uint64_t address)
{
	return (struct trace_place){ object, unplaced ? address | TRACE_RUN_TIME : address };
}

static struct trace_place here(const struct reader *reader)
{
	return place(reader->object, reader->unplaced, reader->address);
}

/* Only the address matters; the line number that may follow it is skipped. */
static bool scan_position(const struct reader *reader, char **at, uint64_t *ret)
{
	uint64_t distance = 0;
	bool ok;

	*at = skip_blanks(*at);
	if (scan_char(at, '+')) {
		ok = scan_number(at, &distance);
		*ret = reader->base + distance;
	} else if (scan_char(at, '-')) {
		ok = scan_number(at, &distance);
		*ret = reader->base - distance;
	} else {
		*ret = reader->base;
		ok = scan_char(at, '*') || scan_number(at, ret);
	}
	if (!ok || (**at && !is_blank(**at)))
		return trace_fail(reader, "expected an instruction's address");
	for (size_t i = 1; i < reader->position_count && **at; i++)
		*at = skip_word(skip_blanks(*at));
	return true;
}

static bool enter_body(struct reader *reader)
{
	reader->in_part = true;
	if (!reader->position_count)
		return trace_fail(reader,
				  "the trace has no instruction addresses; record it with "
				  "'pgodump record', or --dump-instr=yes --collect-jumps=yes");
	if (reader->object == PGO_NO_INDEX)
		reader->object = trace_object(reader->trace, reader->program, "");
	return true;
}

static void count_executions(struct reader *reader, uint64_t count)
{
	if (count)
		trace_add(reader->trace, reader->object, TRACE_EXECUTIONS, here(reader).position, 0,
			  count);
}

/*
 * With --skip-plt=yes the stub's instructions are charged to the call, on a line of their own after
 * it. A true count on such a line is followed by another transfer from the same instruction.
 */
static void add_cost(struct reader *reader, uint64_t cost, bool same_address)
{
	bool doubtful = same_address && reader->previous == CALL;

	reader->part_cost = pgo_add_sat(reader->part_cost, cost);
	reader->doubtful_cost = doubtful ? cost : 0;
	if (!doubtful)
		count_executions(reader, cost);
}

static void finish_transfer(struct reader *reader, bool same_address)
{
	if (same_address)
		count_executions(reader, reader->doubtful_cost);
	reader->doubtful_cost = 0;
	if (reader->transfer_count)
		trace_add_transfer(reader->trace, here(reader), reader->target,
				   reader->transfer_count);
}

static bool read_cost_line(struct reader *reader, char *at)
{
	uint64_t address, cost = 0;

	if (!enter_body(reader) || !scan_position(reader, &at, &address))
		return false;
	if (*at && !scan_decimal_word(&at, &cost))
		return trace_fail(reader, "expected a count");

	bool same_address = address == reader->address;

	reader->address = address;
	/* A source leaves the base alone, which shows when a call began in an earlier part. */
	if (reader->pending) {
		finish_transfer(reader, same_address);
	} else {
		add_cost(reader, cost, same_address);
		reader->base = address;
	}
	reader->previous = reader->pending;
	reader->pending = NO_TRANSFER;
	return true;
}

static bool read_transfer(struct reader *reader, char *at, enum transfer_kind kind)
{
	uint64_t executed, address;

	if (!enter_body(reader))
		return false;
	if (reader->pending)
		return trace_fail(reader, "the transfer before this one has no source");
	if (!scan_decimal(&at, &reader->transfer_count) ||
	    (scan_char(&at, '/') && !scan_decimal(&at, &executed)))
		return trace_fail(reader, "expected a count");
	if (!scan_position(reader, &at, &address))
		return false;
	if (kind == CALL && reader->callee_object != PGO_NO_INDEX)
		reader->target = place(reader->callee_object, reader->callee_unplaced, address);
	else
		reader->target = place(reader->object, reader->unplaced, address);
	if (kind == CALL)
		reader->callee_object = PGO_NO_INDEX;
	else
		reader->has_jumps = true;
	reader->pending = kind;
	return true;
}

/* "(N) PATH" defines a number, "(N)" uses it, and "PATH" stands alone. NULL on failure. */
static const char *scan_object_path(struct reader *reader, char *at)
{
	struct pgo_names *strings = &reader->trace->strings;
	char *path = at;
	uint64_t number;

	if (!scan_char(&path, '(') || !scan_decimal(&path, &number) || !scan_char(&path, ')'))
		return at;
	path = skip_blanks(path);
	if (*path) {
		*(uint64_t *)must_have(pgo_map_insert(&reader->object_paths, number, 0, 0)) =
			intern(strings, path);
		return path;
	}

	const uint64_t *string = pgo_map_find(&reader->object_paths, number, 0);

	if (!string) {
		(void)trace_fail(reader, "object %" PRIu64 " has not been named", number);
		return NULL;
	}
	return pgo_names_text(strings, (uint32_t)*string);
}

static bool read_object(struct reader *reader, char *at, uint32_t *object, bool *unplaced)
{
	const char *path = scan_object_path(reader, at);

	if (!path)
		return false;
	*unplaced = strcmp(path, unplaced_name) == 0;
	*object = *unplaced ? trace_unplaced_object(reader->trace, reader->program)
			    : trace_object(reader->trace, reader->program, path);
	reader->named_object = *object;
	return true;
}

static void read_positions(struct reader *reader, char *at)
{
	reader->position_count = strcmp(scan_word(&at), "instr") == 0;
	while (reader->position_count && *scan_word(&at))
		reader->position_count++;
}

/* Runs of one program lay their objects out alike, so they can share their sums. */
static void read_command(struct reader *reader, char *at)
{
	const char *program = scan_word(&at);

	reader->program = intern(&reader->trace->strings, program);
}

static bool read_totals(struct reader *reader, char *at)
{
	uint64_t total;

	if (!scan_decimal_word(&at, &total))
		return trace_fail(reader, "expected a count");
	if (total != reader->part_cost || reader->pending)
		return trace_fail(reader,
				  "the trace is truncated or damaged: its counts add up to %" PRIu64
				  ", not %" PRIu64,
				  reader->part_cost, total);
	reader->in_part = false;
	reader->part_cost = 0;
	reader->previous = NO_TRANSFER;
	reader->parts++;
	return true;
}

static void read_comment(struct reader *reader, char *at)
{
	uint64_t parts;

	if (scan_text(&at, CALLGRIND_BUILD_ID) && reader->named_object != PGO_NO_INDEX)
		trace_set_build_id(reader->trace, reader->named_object, at, strlen(at));
	else if (scan_text(&at, CALLGRIND_PARTS) && scan_decimal_word(&at, &parts))
		reader->declared_parts = pgo_add_sat(reader->declared_parts, parts);
}

static bool read_header(struct reader *reader, const char *key, char *value)
{
	if (strcmp(key, "totals") == 0)
		return read_totals(reader, value);
	if (reader->part_cost)
		return trace_fail(
			reader, "the trace is truncated: the part before this line has no totals");
	reader->in_part = true;
	if (strcmp(key, "positions") == 0)
		read_positions(reader, value);
	else if (strcmp(key, "cmd") == 0)
		read_command(reader, value);
	else if (strcmp(key, "events") == 0 && strcmp(scan_word(&value), "Ir") != 0)
		return trace_fail(reader, "the first event must be Ir, the instructions executed");
	return true;
}

/* Names of files and functions say nothing that addresses do not. */
static bool read_assignment(struct reader *reader, const char *key, char *value)
{
	if (strcmp(key, "jcnd") == 0 || strcmp(key, "jump") == 0)
		return read_transfer(reader, value, JUMP);
	if (strcmp(key, "calls") == 0)
		return read_transfer(reader, value, CALL);
	if (strcmp(key, "ob") == 0)
		return read_object(reader, value, &reader->object, &reader->unplaced);
	if (strcmp(key, "cob") == 0)
		return read_object(reader, value, &reader->callee_object, &reader->callee_unplaced);
	if (strcmp(key, "fn") == 0)
		reader->previous = NO_TRANSFER;
	return true;
}

static bool read_line(void *user, char *line)
{
	struct reader *reader = user;
	char *key = skip_blanks(line), *end = key;

	if (*key == '#') {
		read_comment(reader, key);
		return true;
	}
	while (*end >= 'a' && *end <= 'z')
		end++;
	if (end == key)
		return read_cost_line(reader, key);

	char separator = *end;

	if (separator != '=' && separator != ':')
		return trace_fail(reader, "the trace is truncated or damaged: expected '=' or ':'");
	*end++ = '\0';
	return separator == '=' ? read_assignment(reader, key, end) : read_header(reader, key, end);
}

static bool check_end(const struct reader *reader)
{
	if (reader->in_part || !reader->parts)
		return pgo_fail(reader->err, PGO_E_TRUNCATED,
				"the trace is truncated: it ends without a 'totals:' line");
	if (reader->parts < reader->declared_parts)
		return pgo_fail(reader->err, PGO_E_TRUNCATED,
				"the trace is truncated: it has %" PRIu64 " of its %" PRIu64
				" parts",
				reader->parts, reader->declared_parts);
	if (!reader->has_jumps)
		return pgo_fail(reader->err, PGO_E_FORMAT,
				"the trace has no jumps; record it with 'pgodump record', "
				"or --collect-jumps=yes");
	return true;
}

bool trace_callgrind_read(struct lines *lines, struct trace *trace, struct pgo_error *err)
{
	struct reader reader = { .lines = lines,
				 .trace = trace,
				 .err = err,
				 .object = PGO_NO_INDEX,
				 .callee_object = PGO_NO_INDEX,
				 .named_object = PGO_NO_INDEX };

	trace->counts_every_instruction = true;
	trace->executable_bias = pgo_known(VALGRIND_EXECUTABLE_BIAS);

	bool ok = lines_each(lines, read_line, &reader, err) && check_end(&reader);

	pgo_map_deinit(&reader.object_paths);
	return ok;
}
