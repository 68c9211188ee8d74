/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of `perf script`: samples of the last taken branches, and the mappings behind them. */
#include "io/scan.h"
#include "support/memory.h"
#include "trace/address_spaces.h"
#include "trace/trace_formats.h"

enum {
	TALLY_BITS = 13,
	/* perf pads a task's number to at least this width. */
	TASK_WIDTH = 5
};

/* Code that ran straight from `start` to `from`, and jumped to `to`. */
struct tally {
	uint64_t start, from, to;
	address_space space;
	uint64_t count;
};

struct reader {
	struct lines *lines;
	struct trace *trace;
	struct pgo_error *err;
	struct address_spaces spaces;
	address_space space; /* of the sample being read */
	uint64_t repeats;    /* how many samples it stands for */
	bool has_runs;
	/* Samples repeat a few runs over and over, so these are counted before they are placed. */
	struct tally tallies[1 << TALLY_BITS];
};

struct branch {
	uint64_t from, to;
	bool taken;
};

static const char event_mark[] = "PERF_RECORD_";

/* Without mappings, all that can be tried is to take the addresses as they are. */
static struct trace_place locate(struct reader *reader, address_space space, uint64_t address)
{
	if (reader->spaces.mappings.count)
		return address_spaces_locate(&reader->spaces, space, address);
	return (struct trace_place){ trace_unplaced_object(reader->trace, 0),
				     address | TRACE_RUN_TIME };
}

static void settle(struct reader *reader, struct tally *tally)
{
	if (!tally->count)
		return;

	struct trace_place first = locate(reader, tally->space, tally->start);
	struct trace_place last = locate(reader, tally->space, tally->from);

	if (first.object == last.object)
		trace_add(reader->trace, first.object, TRACE_RUNS, first.position, last.position,
			  tally->count);
	trace_add_transfer(reader->trace, last, locate(reader, tally->space, tally->to),
			   tally->count);
	tally->count = 0;
}

static void settle_all(struct reader *reader)
{
	for (size_t i = 0; i < PGO_LENGTH(reader->tallies); i++)
		settle(reader, &reader->tallies[i]);
}

static bool scan_task(struct reader *reader, char **at, char separator, uint64_t *ret)
{
	uint64_t thread;

	if (!scan_decimal(at, ret) || !scan_char(at, separator) || !scan_decimal(at, &thread))
		return false;
	address_spaces_add_thread(&reader->spaces, *ret, thread);
	return true;
}

/* " PID/TID: [0xSTART(0xSIZE) @ OFFSET ...]: PROTECTION PATH" */
static bool read_mapping(struct reader *reader, char *at)
{
	struct file_mapping mapping = { 0 };
	uint64_t process;
	char *end = strstr(at, "]:");

	at = skip_blanks(at);
	if (*at == '-') /* the kernel's */
		return true;
	if (!end || !scan_task(reader, &at, '/', &process) || !scan_text(&at, ": [") ||
	    !scan_hex(&at, &mapping.start) || !scan_char(&at, '(') ||
	    !scan_hex(&at, &mapping.size) || !scan_text(&at, ") @ ") ||
	    !scan_hex(&at, &mapping.file_offset))
		return trace_fail(reader,
				  "the trace is truncated or damaged: cannot read this mapping");

	char *rest = end + strlen("]:");

	if (!strchr(scan_word(&rest), 'x'))
		return true;
	if (!reader->spaces.mappings.count)
		settle_all(reader);
	mapping.object = trace_object(reader->trace, 0, skip_blanks(rest));
	address_spaces_map(&reader->spaces, process, mapping);
	if (scan_text(&at, " <"))
		trace_set_build_id(reader->trace, mapping.object, at, strcspn(at, ">"));
	return true;
}

/* "(PID:TID):(PARENT-PID:PARENT-TID)" */
static bool read_fork(struct reader *reader, char *at)
{
	uint64_t child, parent;

	if (!scan_char(&at, '(') || !scan_task(reader, &at, ':', &child) ||
	    !scan_text(&at, "):(") || !scan_decimal(&at, &parent))
		return trace_fail(reader,
				  "the trace is truncated or damaged: cannot read this fork");
	if (child != parent)
		address_spaces_fork(&reader->spaces, parent, child);
	return true;
}

/* "[ exec]: NAME:PID/TID" */
static bool read_name_change(struct reader *reader, char *at)
{
	char *task = strrchr(at, ':');
	uint64_t process;

	if (!task || !scan_char(&task, ':') || !scan_task(reader, &task, '/', &process))
		return trace_fail(reader,
				  "the trace is truncated or damaged: cannot read this task");
	if (scan_text(&at, " exec"))
		address_spaces_exec(&reader->spaces, process);
	return true;
}

static bool read_event(struct reader *reader, char *at)
{
	if (scan_text(&at, "MMAP2") || scan_text(&at, "MMAP"))
		return read_mapping(reader, at);
	if (scan_text(&at, "FORK"))
		return read_fork(reader, at);
	return !scan_text(&at, "COMM") || read_name_change(reader, at);
}

/* The fields before the branches vary, so any number there that is a known task is the task. */
static void choose_space(struct reader *reader, char *at, const char *end)
{
	for (; at < end; at = skip_blanks(skip_word(at))) {
		uint64_t task;

		if (scan_decimal(&at, &task) && (!*at || is_blank(*at) || *at == '/') &&
		    address_spaces_find(&reader->spaces, task, &reader->space))
			return;
	}
	address_spaces_find(&reader->spaces, ANY_PROCESS, &reader->space);
}

/* "0xADDRESS/" or "0xADDRESS(PATH)/" */
PGO_INLINE bool scan_branch_end(char **at, uint64_t *ret)
{
	if (!scan_hex(at, ret))
		return false;
	if (PGO_UNLIKELY(**at == '(')) {
		char *close = strstr(*at, ")/");

		if (close)
			*at = close + 1;
	}
	return scan_char(at, '/');
}

/* "FROM/TO/PREDICTION/TRANSACTION/ABORT", and whatever newer versions add. */
static bool scan_branch(char **at, struct branch *ret)
{
	if (!scan_branch_end(at, &ret->from) || !scan_branch_end(at, &ret->to) || !**at)
		return false;
	++*at;
	ret->taken = !scan_char(at, 'N');
	if (!scan_char(at, '/') || !**at || (*at)[1] != '/' || !(*at)[2])
		return false;
	*at = skip_blanks(skip_word(*at));
	return true;
}

/*
 * The code from one branch's target to the next branch ran straight through. A branch counts only
 * with the run before it: counting a sample's oldest too would favour taken branches.
 */
static void count_run(struct reader *reader, struct branch older, struct branch newer)
{
	uint64_t hash = pgo_mix(older.to ^ newer.from << 20 ^ newer.to << 40 ^ reader->space);
	struct tally *tally = &reader->tallies[hash >> (64 - TALLY_BITS)];

	/* Some processors repeat an entry. Only a backward branch can truly follow itself. */
	if (older.from == newer.from && older.to == newer.to && newer.to > newer.from)
		return;
	reader->has_runs = true;
	if (tally->start != older.to || tally->from != newer.from || tally->to != newer.to ||
	    tally->space != reader->space) {
		settle(reader, tally);
		*tally = (struct tally){ older.to, newer.from, newer.to, reader->space };
	}
	tally->count = pgo_add_sat(tally->count, reader->repeats);
}

static bool read_branches(struct reader *reader, char *at)
{
	struct branch newer = { 0 }, branch;

	while (*at) {
		if (!scan_branch(&at, &branch))
			return trace_fail(reader, "the trace is truncated or damaged: expected "
						  "branches such as 0x401136/0x401120/P/-/-/0");
		if (!branch.taken)
			continue;
		if (newer.taken)
			count_run(reader, branch, newer);
		newer = branch;
	}
	return true;
}

static bool is_branch(char *word)
{
	uint64_t address;

	return word[0] == '0' && word[1] == 'x' && scan_hex(&word, &address) &&
	       (*word == '/' || *word == '(');
}

/*
 * In llvm-profgen's aggregated form, a number alone on a line is the next sample's repeat count.
 * perf's own text can have a task there, if a sample starts with its call chain.
 */
static bool read_repeats(struct reader *reader, char *line)
{
	char *at = line;
	address_space space;
	uint64_t number;

	if (!scan_decimal(&at, &number) || *at ||
	    (at - line >= TASK_WIDTH && address_spaces_find(&reader->spaces, number, &space)))
		return false;
	reader->repeats = number;
	return true;
}

static bool read_line(void *user, char *line)
{
	struct reader *reader = user;
	char *start = skip_blanks(line), *at = start;

	if (*start == '#' || read_repeats(reader, line))
		return true;
	for (; *at && !is_branch(at); at = skip_blanks(skip_word(at)))
		if (*at == *event_mark && scan_text(&at, event_mark))
			return read_event(reader, at);
	if (!*at && strstr(start, "/-/-"))
		return trace_fail(reader,
				  "the branches have no addresses; ask perf script for the field "
				  "brstack, not brstacksym");
	/* With call chains, indented lines come between a sample's task and its branches. */
	if ((at != start && *line != '\t') || !reader->space)
		choose_space(reader, start, at);
	if (!*at)
		return true;

	bool ok = read_branches(reader, at);

	reader->repeats = 1;
	return ok;
}

bool trace_perf_read(struct lines *lines, struct trace *trace, struct pgo_error *err)
{
	struct reader *reader = memory_array(1, sizeof(*reader));

	reader->lines = lines;
	reader->trace = trace;
	reader->err = err;
	reader->repeats = 1;
	trace->addressing = TRACE_FILE_OFFSETS;
	trace->precision = TRACE_SAMPLED;

	bool ok = lines_each(lines, read_line, reader, err);

	settle_all(reader);
	if (ok && !reader->has_runs)
		ok = pgo_fail(err, PGO_E_FORMAT,
			      "no sample has two or more branches; record with 'perf record -b', "
			      "and ask perf script for the field brstack");
	address_spaces_deinit(&reader->spaces);
	free(reader);
	return ok;
}
