/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/writer.h"
#include "binary/hot_part.h"
#include "binary/hottest.h"
#include "codec/record.h"
#include "output/escape.h"
#include "support/memory.h"
#include "support/text.h"
#include "views/dot.h"

enum {
	UNSELECTED_FUNCTIONS = 3
};

struct printer {
	struct doc *doc;
	struct binary *binary;
	struct pgo_count top;
	struct code_writer *writer;

	size_t number; /* of the function, to tell its nodes from the others' */
	const struct pgo_function *function;
	const struct pgo_record *record;
	struct pgo_graph graph;
	bool *shown;
	double total_frequency, top_frequency;
	struct pgo_writer text;
};

static enum heat heat_at(const struct printer *p, const struct pgo_block *block, double share)
{
	struct pgo_count count = pgo_function_block_count(p->function, p->record, block);

	count.value = (uint64_t)fmin((double)count.value * share + 0.5, (double)INT64_MAX);
	return heat_of(&p->binary->inventory->summary, heat_trusted_count(p->function, count));
}

static void print_node_name(const struct printer *p, uint32_t index)
{
	pgo_out_printf(p->doc->out, "f%zu_b%u", p->number, p->record->blocks[index].id);
}

static void print_instruction(struct printer *p, const struct instruction *instruction)
{
	char buffer[PGO_OUT_MIN_BUFFER];
	struct pgo_out text =
		pgo_out_over(buffer, sizeof(buffer), pgo_out_drain_to_writer, &p->text);

	p->text.bytes.count = 0;
	code_write_instruction(p->writer, &text, instruction);
	pgo_out_char(&text, '\0');
	must(pgo_out_flush(&text));

	char *line = (char *)p->text.bytes.items;

	for (char *tab = line; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	escape_dot(p->doc->out, line);
	/* Graphviz takes a string in pieces, and limits the length of each. */
	pgo_out_text(p->doc->out, "\\l\"\n\t\t\t+ \"");
}

static void print_instructions(struct printer *p, const struct pgo_block *block)
{
	uint32_t section = p->record->ranges[block->range].section;
	uint64_t at = pgo_block_address(p->record, block), end = at + block->size;
	struct instruction instruction;

	for (; at < end && decode_instruction(p->writer->decoder, section, at, &instruction);
	     at += instruction.bytes.size)
		print_instruction(p, &instruction);
}

static bool leads_to_shown(const struct printer *p, uint32_t edge)
{
	uint32_t target = p->graph.targets.items[edge];

	return target != PGO_NO_INDEX && p->shown[target];
}

static void print_hidden_exits(const struct printer *p, const struct pgo_block *block)
{
	double probability = 0;
	uint32_t hidden = 0;

	for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
		if (!leads_to_shown(p, i)) {
			hidden++;
			probability += p->record->edges[i].probability;
		}
	}
	if (hidden)
		pgo_out_printf(p->doc->out, "%s to %u block%s not shown\\n",
			       SHOW_SHARE(probability / PGO_PROBABILITY_ONE), hidden,
			       plural(hidden));
}

static void print_node(struct printer *p, uint32_t index)
{
	const struct pgo_block *block = &p->record->blocks[index];
	struct pgo_out *out = p->doc->out;

	pgo_out_text(out, "\t\t");
	print_node_name(p, index);
	pgo_out_text(out, " [label=\"");
	code_write_block_name(out, block->id);
	pgo_out_printf(out, "%s%s\\n", index ? "" : " (entry)",
		       block->flags & PGO_BLOCK_RETURN ? " (returns)" : "");
	if (pgo_record_has(p->record, PGO_FEATURE_FREQUENCIES)) {
		code_write_block_weight(out, p->function, p->record, block, p->total_frequency,
					NULL);
		pgo_out_text(out, "\\n");
	}
	if (p->writer)
		print_instructions(p, block);
	print_hidden_exits(p, block);
	pgo_out_text(out, p->writer ? "\", fontname=monospace" : "\"");
	dot_node_style(out, heat_at(p, block, 1));
	pgo_out_text(out, "]\n");
}

static void print_edges(const struct printer *p, uint32_t index)
{
	const struct pgo_block *block = &p->record->blocks[index];
	struct pgo_out *out = p->doc->out;

	for (uint32_t i = block->first_edge; i < block->first_edge + block->edge_count; i++) {
		double probability = (double)p->record->edges[i].probability / PGO_PROBABILITY_ONE;

		if (!leads_to_shown(p, i))
			continue;
		pgo_out_text(out, "\t\t");
		print_node_name(p, index);
		pgo_out_text(out, " -> ");
		print_node_name(p, p->graph.targets.items[i]);
		pgo_out_printf(out, " [label=\" %s\"", SHOW_SHARE(probability));
		dot_edge_style(out, heat_at(p, block, probability),
			       (double)block->frequency * probability / p->top_frequency);
		pgo_out_text(out, "]\n");
	}
}

static void print_title(struct printer *p)
{
	struct pgo_out *out = p->doc->out;
	double shown_frequency = 0;
	uint32_t shown = 0;

	p->top_frequency = 0;
	for (uint32_t i = 0; i < p->record->block_count; i++) {
		double frequency = (double)p->record->blocks[i].frequency;

		shown += p->shown[i];
		shown_frequency += p->shown[i] ? frequency : 0;
		p->top_frequency = fmax(p->top_frequency, frequency);
	}
	pgo_out_text(out, "\t\tcolor=gray\n\t\tlabel=\"");
	dot_symbol(p->doc, p->function->name);
	pgo_out_text(out, "\\n");
	code_write_function_weight(out, p->binary->inventory, p->function, NULL);
	if (shown < p->record->block_count)
		pgo_out_printf(out, "\\n%s of %s blocks, %s of the function", SHOW_NUMBER(shown),
			       SHOW_NUMBER(p->record->block_count),
			       SHOW_SHARE(shown_frequency / p->total_frequency));
	pgo_out_text(out, "\"\n");
}

static void print_function(struct printer *p, const struct pgo_function *function)
{
	p->function = function;
	p->record = binary_record(p->binary, function);
	if (!p->record || !p->record->block_count)
		return;
	must(pgo_graph_build(&p->graph, p->record));
	p->shown = hot_part_blocks(&p->graph, p->top);
	p->total_frequency = code_total_frequency(p->record);
	if (p->writer)
		code_writer_enter(p->writer, p->record);
	pgo_out_printf(p->doc->out, "\tsubgraph cluster_%zu {\n", p->number);
	print_title(p);
	for (uint32_t i = 0; i < p->record->block_count; i++)
		if (p->shown[i])
			print_node(p, i);
	for (uint32_t i = 0; i < p->record->block_count; i++)
		if (p->shown[i])
			print_edges(p, i);
	pgo_out_text(p->doc->out, "\t}\n");
	free(p->shown);
	p->number++;
}

static function_list functions_to_draw(const struct binary *binary)
{
	bool unselected = selection_is_all(binary->selection);
	function_list functions = unselected ? hottest_functions(binary) : (function_list){ 0 };

	if (!functions.count)
		for (size_t i = 0; i < binary->selected.count; i++)
			vec_push(&functions, binary_function(binary, i));
	if (unselected)
		functions.count = PGO_MIN(functions.count, UNSELECTED_FUNCTIONS);
	return functions;
}

void dot_print_flow(struct doc *doc, struct binary *binary, struct pgo_count top,
		    struct code_writer *writer)
{
	struct printer p = { doc, binary, top, writer };
	function_list functions = functions_to_draw(binary);

	dot_begin(doc->out, binary);
	for (size_t i = 0; i < functions.count; i++)
		print_function(&p, functions.items[i]);
	if (!p.number)
		pgo_out_printf(doc->out, "\tlabel=\"No blocks to draw%s\"\n",
			       binary->inventory->source == PGO_SOURCE_NOTE
				       ? ": they are in the debug file"
				       : "");
	pgo_out_text(doc->out, "}\n");
	pgo_vec_deinit(&functions);
	pgo_graph_deinit(&p.graph);
	pgo_writer_deinit(&p.text);
}
