/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "trace/trace_read.h"

#include <regex.h>

#include "io/identify.h"
#include "io/scan.h"
#include "support/memory.h"
#include "trace/trace_formats.h"

enum {
	/* Enough to get past the comments of `perf script --header` on a large machine. */
	HEAD_BYTES = 64 * 1024
};

struct trace_format {
	const char *name;
	const char *signature; /* matches a line near the start */
	bool (*read)(struct lines *lines, struct trace *trace, struct pgo_error *err);
};

static const struct trace_format formats[] = {
	{ "plain", "^[ \t]*# *pgometa-trace", trace_plain_read },
	{ "callgrind", "^(# callgrind format|creator: callgrind|positions:|events:)",
	  trace_callgrind_read },
	{ "fdata",
	  "^[ \t]*(boltedcollection|no_lbr|[0-5] .+ [0-9a-f]+ [0-5] .+ [0-9a-f]+ [0-9]+ "
	  "[0-9]+\\s*$)",
	  trace_fdata_read },
	{ "perf", "PERF_RECORD_|/[PM-]N?/[X-]/[A-]", trace_perf_read },
};

static bool has_signature(const char *head, const struct trace_format *format)
{
	regex_t regex;

	must(!regcomp(&regex, format->signature,
		      REG_EXTENDED | REG_NEWLINE | REG_NOSUB | REG_ICASE));

	bool found = !regexec(&regex, head, 0, NULL, 0);

	regfree(&regex);
	return found;
}

static const char *why_unknown(const char *head, size_t size)
{
	if (!size)
		return "the file is empty: the tracer stopped before it wrote anything";
	if (strlen(head) < size)
		return "not a trace: this is binary data or UTF-16, not UTF-8";
	return "not a trace: expected callgrind's output, branch stacks from 'perf script', "
	       "BOLT's .fdata, or text that begins with '# pgometa-trace 1'";
}

static const struct trace_format *recognise(struct pgo_bytes bytes, struct pgo_error *err)
{
	size_t size = PGO_MIN(bytes.size, (size_t)HEAD_BYTES);
	char *head = memcpy(memory_array(size + 1, 1), bytes.data, size);
	const struct trace_format *format = NULL;

	for (size_t i = 0; i < PGO_LENGTH(formats) && !format; i++)
		if (has_signature(head, &formats[i]))
			format = &formats[i];
	if (!format)
		pgo_error_set(err, PGO_E_FORMAT, "%s", why_unknown(head, size));
	free(head);
	return format;
}

bool trace_read(struct lines *lines, struct trace *ret, struct pgo_error *err)
{
	struct pgo_bytes head;

	*ret = (struct trace){ 0 };
	if (!lines_peek(lines, HEAD_BYTES, &head, err))
		return false;

	const struct trace_format *format = recognise(head, err);

	if (!format)
		return false;
	ret->format = format->name;
	if (format->read(lines, ret, err))
		return true;
	/* A cut can leave any mistake in the last line. */
	if (lines->unended && err->fault == PGO_E_MALFORMED && !strstr(err->message, "truncated"))
		pgo_error_prefix(err, "the trace may be truncated");
	return false;
}

bool trace_read_file(const char *path, struct trace *ret, struct pgo_error *err)
{
	struct lines lines;

	*ret = (struct trace){ 0 };
	if (!lines_open(&lines, path, err))
		return false;

	bool ok = trace_read(&lines, ret, err);

	if (!ok)
		identify_explain(lines.type, FILE_TRACE, err);
	lines_deinit(&lines);
	return ok;
}
