/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/template.h"

#include "support/memory.h"

struct conditions {
	unsigned depth;
	unsigned skipped_at; /* the depth of the branch that is not taken, or 0 */
};

static void obey(struct conditions *c, const char *mark, const struct template_data *data)
{
	if (pgo_starts_with(mark, "if ")) {
		c->depth++;
		if (!c->skipped_at && !data->holds(data->user, mark + strlen("if ")))
			c->skipped_at = c->depth;
	} else if (strcmp(mark, "else") == 0) {
		if (!c->skipped_at || c->skipped_at == c->depth)
			c->skipped_at = c->skipped_at ? 0 : c->depth;
	} else if (strcmp(mark, "end") == 0) {
		if (c->skipped_at == c->depth--)
			c->skipped_at = 0;
	} else if (!c->skipped_at) {
		data->fill(data->user, mark);
	}
}

void template_write(struct pgo_out *out, const char *text, const struct template_data *data)
{
	struct conditions conditions = { 0 };
	const char *open, *close;

	while ((open = strstr(text, "{{")) && (close = strstr(open, "}}"))) {
		char *mark = must_have(strndup(open + 2, (size_t)(close - open) - 2));

		if (!conditions.skipped_at)
			pgo_out_bytes(out, text, (size_t)(open - text));
		obey(&conditions, mark, data);
		free(mark);
		text = close + 2;
	}
	pgo_out_text(out, text);
}
