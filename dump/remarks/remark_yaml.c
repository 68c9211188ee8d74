/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_yaml.h"

#include <inttypes.h>
#include <yaml.h>

#include "base/fail.h"
#include "io/scan.h"
#include "support/memory.h"

enum {
	/* Of values that we do not know. LLVM's own nest four deep. */
	MAX_NESTING = 32
};

struct parser {
	yaml_parser_t yaml;
	yaml_event_t event; /* the current one */
	uint64_t first_line;
	struct pgo_error *err;
	struct remark_log *log;
	struct remark remark;
	bool in_callee;	   /* the current argument is the callee */
	bool before_frame; /* the next string names a function of the inline stack */
};

struct location {
	remark_text file;
	uint32_t line, column;
};

/* Reads the value, which is the current event, of a mapping's `key`. */
typedef bool member_reader(struct parser *p, const char *key, void *target);

static bool fail_at(struct parser *p, yaml_mark_t mark, const char *problem, const char *subject)
{
	return pgo_fail(p->err, PGO_E_MALFORMED, "line %" PRIu64 ": %s%s",
			p->first_line + mark.line, subject, problem);
}

static bool fail(struct parser *p, const char *subject, const char *problem)
{
	return fail_at(p, p->event.start_mark, problem, subject);
}

static bool advance(struct parser *p)
{
	yaml_event_delete(&p->event);
	if (yaml_parser_parse(&p->yaml, &p->event))
		return true;
	must(p->yaml.error != YAML_MEMORY_ERROR);
	return fail_at(p, p->yaml.problem_mark, p->yaml.problem, "invalid YAML: ");
}

static const char *scalar(const struct parser *p)
{
	return p->event.type == YAML_SCALAR_EVENT ? (const char *)p->event.data.scalar.value : NULL;
}

static bool skip_value(struct parser *p)
{
	for (int depth = 0; depth <= MAX_NESTING;) {
		yaml_event_type_t type = p->event.type;

		depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
		depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
		if (!depth)
			return true;
		if (!advance(p))
			return false;
	}
	return fail(p, "a value", " is nested too deeply");
}

static bool read_mapping(struct parser *p, const char *what, member_reader *read, void *target)
{
	if (p->event.type != YAML_MAPPING_START_EVENT)
		return fail(p, what, " is not a mapping");
	while (advance(p)) {
		/* Longer than any key that we know. */
		char key[16] = "";

		if (p->event.type == YAML_MAPPING_END_EVENT)
			return true;
		if (!scalar(p))
			return fail(p, "a key", " is not text");
		memcpy(key, scalar(p), strnlen(scalar(p), sizeof(key) - 1));
		if (!advance(p) || !read(p, key, target))
			return false;
	}
	return false;
}

static bool read_text(struct parser *p, const char *key, remark_text *ret)
{
	if (!scalar(p))
		return fail(p, key, " is not text");
	*ret = remark_log_intern(p->log, scalar(p));
	return true;
}

static bool read_number(struct parser *p, const char *key, uint64_t limit, uint64_t *ret)
{
	const char *text = scalar(p);

	if (!text || !scan_const_decimal(&text, ret) || *text || *ret > limit)
		return fail(p, key, " is not a number in range");
	return true;
}

/* Other passes have a cost too, which need not be a number. */
static bool read_cost(struct parser *p, struct remark_cost *ret)
{
	const char *text = scalar(p) ? scalar(p) : "";
	bool negative = text[0] == '-';
	uint64_t magnitude;

	text += negative;
	if (scan_const_decimal(&text, &magnitude) && !*text && magnitude <= INT32_MAX)
		*ret = (struct remark_cost){ (int32_t)magnitude * (negative ? -1 : 1), true };
	return skip_value(p);
}

static bool read_location_member(struct parser *p, const char *key, void *target)
{
	struct location *location = target;
	bool is_line = strcmp(key, "Line") == 0;
	uint64_t number = 0;

	if (strcmp(key, "File") == 0)
		return read_text(p, key, &location->file);
	if (!is_line && strcmp(key, "Column") != 0)
		return skip_value(p);
	if (!read_number(p, key, UINT32_MAX, &number))
		return false;
	*(is_line ? &location->line : &location->column) = (uint32_t)number;
	return true;
}

/* The message of an inlined call ends " at callsite f:1:2 @ g:3:4;", one piece to an argument. */
static const char first_frame_mark[] = " at callsite ", next_frame_mark[] = " @ ";

static void read_message_piece(struct parser *p, const char *text)
{
	if (p->before_frame) {
		vec_push(&p->log->stacks, remark_log_intern(p->log, text));
		p->remark.frame_count++;
	}
	p->before_frame = strcmp(text, first_frame_mark) == 0 || strcmp(text, next_frame_mark) == 0;
}

static bool read_argument_member(struct parser *p, const char *key, void *target)
{
	struct remark *remark = target;
	struct location location = { 0 };

	if (strcmp(key, "String") == 0 && scalar(p)) {
		read_message_piece(p, scalar(p));
		return true;
	}
	if (strcmp(key, "Callee") == 0) {
		p->in_callee = true;
		return read_text(p, key, &remark->callee);
	}
	if (strcmp(key, "DebugLoc") == 0 && p->in_callee) {
		bool ok = read_mapping(p, key, read_location_member, &location);

		remark->callee_file = location.file;
		return ok;
	}
	if (strcmp(key, "Reason") == 0)
		return read_text(p, key, &remark->reason);
	if (strcmp(key, "Cost") == 0)
		return read_cost(p, &remark->cost);
	if (strcmp(key, "Threshold") == 0)
		return read_cost(p, &remark->threshold);
	return skip_value(p);
}

static bool read_arguments(struct parser *p)
{
	/* The prefilter can leave none. */
	if (scalar(p) && !scalar(p)[0])
		return true;
	if (p->event.type != YAML_SEQUENCE_START_EVENT)
		return fail(p, "Args", " is not a list");
	while (advance(p)) {
		if (p->event.type == YAML_SEQUENCE_END_EVENT)
			return true;
		p->in_callee = false;
		if (!read_mapping(p, "an argument", read_argument_member, &p->remark))
			return false;
	}
	return false;
}

static bool read_remark_member(struct parser *p, const char *key, void *target)
{
	if (strcmp(key, "Pass") == 0)
		return read_text(p, key, &p->remark.pass);
	if (strcmp(key, "Name") == 0)
		return read_text(p, key, &p->remark.name);
	if (strcmp(key, "Function") == 0)
		return read_text(p, key, &p->remark.caller);
	if (strcmp(key, "DebugLoc") == 0)
		return read_mapping(p, key, read_location_member, target);
	if (strcmp(key, "Args") == 0)
		return read_arguments(p);
	if (strcmp(key, "Hotness") != 0)
		return skip_value(p);
	p->remark.hotness.known = true;
	return read_number(p, key, UINT64_MAX, &p->remark.hotness.value);
}

static bool read_outcome(struct parser *p)
{
	const char *tag = p->event.type == YAML_MAPPING_START_EVENT
				  ? (const char *)p->event.data.mapping_start.tag
				  : NULL;

	if (!tag)
		return fail(p, "not a remark", ": it lacks a tag such as !Passed");
	if (strcmp(tag, "!Passed") == 0)
		p->remark.outcome = OUTCOME_INLINED;
	else
		p->remark.outcome = strcmp(tag, "!Missed") == 0 ? OUTCOME_MISSED : OUTCOME_NOTE;
	return true;
}

/* "inline-cost" is left out: it only explains what an inliner then says itself. */
static bool is_inliner(const char *pass)
{
	return strcmp(pass, "inline") == 0 || strcmp(pass, "inline-ml") == 0 ||
	       pgo_ends_with(pass, "-inline");
}

static bool read_remark(struct parser *p)
{
	struct remark *remark = &p->remark;
	struct location location = { 0 };

	/* The stream begins, then the document, then its content. */
	for (int i = 0; i < 3; i++)
		if (!advance(p))
			return false;
	if (!read_outcome(p) || !read_mapping(p, "a remark", read_remark_member, &location))
		return false;
	if (!remark->pass || !remark->name)
		return fail_at(p, (yaml_mark_t){ 0 }, " has no Pass or no Name", "the remark");
	remark->file = location.file;
	remark->line = location.line;
	remark->column = location.column;
	if (is_inliner(remark_log_text(p->log, remark->pass)))
		vec_push(&p->log->remarks, *remark);
	else
		p->log->other_remarks++;
	return true;
}

bool remark_yaml_read(struct pgo_bytes document, uint64_t first_line, struct remark_log *log,
		      struct pgo_error *err)
{
	struct parser p = {
		.first_line = first_line,
		.err = err,
		.log = log,
		.remark.first_frame = (uint32_t)log->stacks.count,
	};

	must(yaml_parser_initialize(&p.yaml));
	yaml_parser_set_input_string(&p.yaml, document.data, document.size);

	bool ok = read_remark(&p);

	yaml_event_delete(&p.event);
	yaml_parser_delete(&p.yaml);
	return ok;
}

static bool is_ignored_argument(struct remark_prefilter *prefilter, const char *argument)
{
	bool is_frame = prefilter->before_frame;

	if (!pgo_starts_with(argument, "String:"))
		return pgo_starts_with(argument, "Line:") || pgo_starts_with(argument, "Column:") ||
		       pgo_starts_with(argument, "Disc:") || pgo_starts_with(argument, "Caller:");
	prefilter->before_frame =
		strstr(argument, first_frame_mark) || strstr(argument, next_frame_mark);
	return !is_frame && !prefilter->before_frame;
}

bool remark_prefilter_keeps(struct remark_prefilter *prefilter, const char *line)
{
	static const char item[] = "  - ";

	if (pgo_starts_with(line, item))
		prefilter->dropping = is_ignored_argument(prefilter, line + strlen(item));
	else if (line[0] && line[0] != ' ')
		prefilter->dropping = false;
	else if (!prefilter->is_miss && pgo_starts_with(line, "    DebugLoc: "))
		prefilter->dropping = true;
	if (line[0] == '-' && strstr(line, "!Missed"))
		prefilter->is_miss = true;
	return !prefilter->dropping;
}
