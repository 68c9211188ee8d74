/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "remarks/remark_stream.h"

#include "remarks/remark_yaml.h"
#include "support/memory.h"

/*
 * Cuts a stream into documents. libyaml is slower than all the rest together and most remarks are
 * of other passes, so it is given only those whose "Pass:" line mentions inlining.
 */
struct splitter {
	struct lines *lines;
	struct remark_log *log;
	enum {
		BETWEEN,
		KEEPING,
		SKIPPING
	} state;
	PGO_VEC(uint8_t) document;
	struct remark_prefilter prefilter;
	uint64_t first_line;
};

static bool keep_line(struct splitter *s, struct line line, struct pgo_error *err)
{
	/* An empty line takes its place, so that messages count lines rightly. */
	if (!remark_prefilter_keeps(&s->prefilter, line.text))
		line.length = 0;
	if (s->document.count + line.length >= MAX_REMARK_BYTES)
		return lines_fail(s->lines, err, "a remark is longer than the limit of %d MiB",
				  MAX_REMARK_BYTES >> 20);
	vec_reserve(&s->document, line.length + 1);
	memcpy(s->document.items + s->document.count, line.text, line.length);
	s->document.count += line.length;
	s->document.items[s->document.count++] = '\n';
	return true;
}

static bool end_document(struct splitter *s, struct pgo_error *err)
{
	struct pgo_bytes document = { s->document.items, s->document.count };
	bool kept = s->state == KEEPING;

	s->log->other_remarks += s->state == SKIPPING;
	s->state = BETWEEN;
	s->document.count = 0;
	return !kept || remark_yaml_read(document, s->first_line, s->log, err);
}

static bool is_comment_or_blank(const char *text)
{
	text += strspn(text, " \t");
	return !*text || *text == '#' || *text == '%';
}

static bool take_line(struct splitter *s, struct line line, struct pgo_error *err)
{
	if (line.text[0] == '.' && strcmp(line.text, "...") == 0)
		return end_document(s, err);
	if (line.text[0] == '-' && pgo_starts_with(line.text, "---")) {
		if (!end_document(s, err))
			return false;
		s->state = KEEPING;
		s->prefilter = (struct remark_prefilter){ 0 };
		s->first_line = s->lines->number;
	}
	if (s->state == BETWEEN && is_comment_or_blank(line.text))
		return true;
	if (s->state == BETWEEN)
		return lines_fail(s->lines, err, "expected a remark, such as \"--- !Passed\"");
	if (s->state == KEEPING && pgo_starts_with(line.text, "Pass: ") &&
	    !strstr(line.text, "inline"))
		s->state = SKIPPING;
	return s->state == SKIPPING || keep_line(s, line, err);
}

bool remark_stream_read(struct lines *lines, enum phase phase, struct remark_log *log,
			struct pgo_error *err)
{
	struct splitter s = { lines, log };
	struct line line;
	enum pgo_step step;

	do
		step = lines_next(lines, &line, err);
	while (step == PGO_STEP_ITEM && take_line(&s, line, err));
	pgo_vec_deinit(&s.document);
	vec_push(&log->files, (struct remark_file){ log->remarks.count, phase });
	if (step != PGO_STEP_END)
		return false;
	if (s.state != BETWEEN)
		return lines_fail(lines, err, "the last remark is cut short: no \"...\" ends it");
	return true;
}
