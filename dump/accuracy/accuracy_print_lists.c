/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The scores of functions and branches: the worst for people, and all of them in JSON. */
#include "accuracy/accuracy_print_parts.h"
#include "accuracy/scorecard_fill.h"
#include "binary/inline_stack.h"
#include "output/table.h"
#include "support/memory.h"

static const struct column function_columns[] = {
	{ "loss_share", "LOSS" },
	{ NULL, "ESTIMATED" },
	{ "true_count", "TRUE" },
	{ "scale", "SCALE" },
	{ "local_overlap", "SHAPE" },
	{ "cause", "CAUSE", ALIGN_LEFT },
	{ "name", "FUNCTION", ALIGN_NAME },
	{ NULL, "SOURCE", ALIGN_LEFT },
	{ "file" },
	{ "line" },
	{ "address" },
	{ "entry_count" },
	{ "true_entry_count" },
	{ "max_count" },
	{ "heat" },
	{ "profile" },
	{ "estimate" },
	{ "loss" },
	{ "branch_executions" },
	{ "misplaced" },
	{ "count_quality" },
};

static const struct column branch_columns[] = {
	{ "error_share", "ERROR" },
	{ "executions", "EXECUTIONS" },
	{ "predicted", "PREDICTED" },
	{ "actual", "ACTUAL" },
	{ "block", "BLOCK" },
	{ "successor", "TO" },
	{ NULL, "SOURCE", ALIGN_LEFT },
	{ "function" },
	{ "address" },
	{ "file" },
	{ "line" },
	{ "misplaced" },
};

/* "FILE:LINE", to be freed. */
static char *short_position(const struct doc *doc, const char *file, uint32_t line)
{
	if (!file)
		return memory_printf("?");
	file = doc->wide ? file : basename(file);
	return line ? memory_printf("%s:%u", file, line) : memory_printf("%s", file);
}

static void add_function(struct table *table, const struct accuracy *accuracy, uint32_t index)
{
	const struct function_score *score = &accuracy->functions[index];
	struct card_function function =
		scorecard_describe_function(accuracy->cfg, index, score, accuracy->source);
	uint64_t address = accuracy->cfg->functions.items[index].address;
	uint32_t line = source_position_of_function(accuracy->source, address).line;
	char *position = short_position(table->doc, function.file, line);
	double estimate = score->scored ? score->estimate : NAN;

	TABLE_ROW(table, cell_share(function.loss / accuracy->loss), cell_rounded(estimate),
		  cell_rounded(function.actual), cell_real(score->scale),
		  cell_real(function.local_overlap),
		  score->cause ? cell_text(accuracy_cause_name(score->cause)) : cell_none(),
		  cell_symbol(function.name), cell_text(position), cell_text(function.file),
		  cell_line(line), cell_hex(address), cell_number(function.entry_count),
		  cell_count(accuracy->observed->flow.entries[index]),
		  cell_count(scorecard_max_count(&function)),
		  cell_text(scorecard_heat_name(&function)),
		  cell_text(pgo_profile_name(function.profile)), cell_real(estimate),
		  cell_real(function.loss), cell_rounded(function.branch_executions),
		  cell_real(function.misplaced),
		  cell_text(pgo_count_quality_name(function.count_quality)));
	free(position);
}

void accuracy_print_worst_functions(struct doc *doc, const struct accuracy *accuracy, size_t top)
{
	size_t count = PGO_MIN(top, accuracy->worst_functions.count);
	struct table table;

	if (count)
		doc_heading(doc, "Worst functions, by their share of the lost overlap:");
	TABLE_BEGIN(&table, doc, "worst_functions", function_columns);
	for (size_t i = 0; i < count; i++)
		add_function(&table, accuracy, accuracy->worst_functions.items[i]);
	table_end(&table);
}

/* "FILE:LINE in FUNCTION" after `lead`, to be freed. */
static char *describe_frame(struct doc *doc, const char *lead, const struct source_frame *frame)
{
	char *position = short_position(doc, frame->position.file, frame->position.line);
	char *text = memory_printf("%s%s in %s", lead, position,
				   frame->function ? doc_name(doc, frame->function) : "?");

	free(position);
	return text;
}

/* People see each caller on a row of its own. */
static void add_caller_rows(struct table *table, const source_stack *stack)
{
	for (size_t i = 1; i < stack->count; i++) {
		struct cell cells[PGO_LENGTH(branch_columns)];
		char *text = describe_frame(table->doc, "  inlined at ", &stack->items[i]);

		for (size_t c = 0; c < PGO_LENGTH(cells); c++)
			cells[c] = cell_text(branch_columns[c].key ? "" : text);
		table_row(table, cells, PGO_LENGTH(cells));
		free(text);
	}
}

static void add_branch(struct table *table, const struct accuracy *accuracy,
		       const struct branch_score *branch, source_stack *stack)
{
	const struct cfg *cfg = accuracy->cfg;
	const struct cfg_block *block = &cfg->blocks.items[branch->block];
	struct source_frame frame = { cfg_function_of(cfg, branch->block)->name };
	struct cell function = cell_text(frame.function);

	source_stack_of(branch->source, stack);
	if (stack->count)
		frame = stack->items[0];

	char *text = describe_frame(table->doc, "", &frame);

	table_open_row(table,
		       CELLS(cell_share(branch->misplaced / accuracy->misplaced),
			     cell_rounded(branch->executions), cell_share(branch->predicted),
			     cell_share(branch->actual), cell_id(block->id),
			     cell_id(cfg_successor_id(cfg, branch->edge)), cell_text(text),
			     function, cell_hex(block->address), cell_text(frame.position.file),
			     cell_line(frame.position.line), cell_real(branch->misplaced)));
	free(text);
	if (table->doc->format == FORMAT_JSON)
		inline_stack_print(table->doc, stack);
	else
		add_caller_rows(table, stack);
	doc_end_object(table->doc);
}

static void print_branches(struct doc *doc, const char *key, const struct accuracy *accuracy,
			   size_t count)
{
	source_stack stack = { 0 };
	struct table table;

	TABLE_BEGIN(&table, doc, key, branch_columns);
	for (size_t i = 0; i < count; i++)
		add_branch(&table, accuracy, &accuracy->branches.items[i], &stack);
	table_end(&table);
	pgo_vec_deinit(&stack);
}

void accuracy_print_worst_branches(struct doc *doc, const struct accuracy *accuracy, size_t top)
{
	size_t count = PGO_MIN(top, accuracy->wrong_branches);

	if (count)
		doc_heading(doc, "Worst branches, by their share of the probability error:");
	print_branches(doc, "worst_branches", accuracy, count);
	if (count && !accuracy->source)
		doc_line(doc, "Build with -g to see source lines, and what inlining did.");
}

void accuracy_print_scores(struct doc *doc, const struct accuracy *accuracy, const bool *selected)
{
	struct table table;

	TABLE_BEGIN(&table, doc, "functions", function_columns);
	for (uint32_t i = 0; i < accuracy->cfg->functions.count; i++)
		if (!selected || selected[i])
			add_function(&table, accuracy, i);
	table_end(&table);
	print_branches(doc, "branches", accuracy, accuracy->branches.count);
}
