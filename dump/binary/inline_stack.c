/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/inline_stack.h"

#include "output/table.h"

void inline_stack_print(struct doc *doc, const source_stack *stack)
{
	static const struct column columns[] = {
		{ "function" }, { "function_line" }, { "file" }, { "line" }, { "column" },
	};
	struct table table;

	TABLE_BEGIN(&table, doc, "inline_stack", columns);
	for (const struct source_frame *frame = stack->items; table.rows < stack->count; frame++)
		TABLE_ROW(&table, cell_symbol(frame->function), cell_line(frame->decl_line),
			  cell_text(frame->position.file), cell_line(frame->position.line),
			  cell_line(frame->position.column));
	table_end(&table);
}
