/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/escape.h"
#include "base/names.h"
#include "elf/callgraph.h"
#include "elf/symbols.h"
#include "support/intern.h"
#include "support/memory.h"
#include "views/llvm.h"

static void print_end(struct doc *doc, const char *label, const char *name, uint32_t symbol)
{
	pgo_out_text(doc->out, label);
	pgo_escape_text(doc->out, name ? doc_symbol(doc, name) : "");
	pgo_out_text(doc->out, " (");
	pgo_out_decimal(doc->out, symbol);
	pgo_out_text(doc->out, ")\n");
}

/* A weight whose relocations are lost has no names. */
static void print_call(struct doc *doc, const struct pgo_call *call, struct pgo_symbol_call symbols)
{
	pgo_out_text(doc->out, "  CGProfileEntry {\n");
	if (call->caller || call->callee) {
		print_end(doc, "    From: ", call->caller, symbols.caller);
		print_end(doc, "    To: ", call->callee, symbols.callee);
	}
	pgo_out_text(doc->out, "    Weight: ");
	pgo_out_decimal(doc->out, call->weight);
	pgo_out_text(doc->out, "\n  }\n");
}

static const char *symbol_name(const struct pgo_object *obj, uint32_t symbol)
{
	return symbol ? obj->symbols.items[symbol].name : NULL;
}

static void print_section(struct doc *doc, struct binary *binary, uint32_t section)
{
	pgo_symbol_calls calls = { 0 };
	struct pgo_error err;

	if (!pgo_call_graph_read(binary->obj, section, &calls, &err))
		binary_fail(binary, &err);
	pgo_out_text(doc->out, "CGProfile [\n");
	for (size_t i = 0; i < calls.count; i++) {
		struct pgo_call call = { symbol_name(binary->obj, calls.items[i].caller),
					 symbol_name(binary->obj, calls.items[i].callee),
					 calls.items[i].weight };

		if (binary_selects_call(binary, &call)) {
			print_call(doc, &call, calls.items[i]);
			binary->matched = true;
		}
	}
	pgo_out_text(doc->out, "]\n");
	pgo_vec_deinit(&calls);
}

struct symbol_finder {
	struct pgo_names names;
	PGO_VEC(uint32_t) first_symbols; /* for each name */
};

static uint32_t find_symbol(const struct symbol_finder *finder, const char *name)
{
	uint32_t number = name ? pgo_names_find(&finder->names, name, strlen(name)) : PGO_NO_INDEX;

	return number < finder->first_symbols.count ? finder->first_symbols.items[number] : 0;
}

static void print_stored(struct doc *doc, struct binary *binary)
{
	const struct pgo_inventory *inventory = binary->inventory;
	struct symbol_finder finder = { 0 };
	struct pgo_error err;

	if (!pgo_symbols_load(binary->obj, &err))
		binary_fail(binary, &err);
	for (uint32_t i = 1; i < binary->obj->symbols.count; i++) {
		const char *name = symbol_name(binary->obj, i);

		if (intern(&finder.names, name) == finder.first_symbols.count)
			vec_push(&finder.first_symbols, i);
	}
	pgo_out_text(doc->out, "CGProfile [\n");
	for (size_t i = 0; i < inventory->calls.count; i++) {
		const struct pgo_call *call = &inventory->calls.items[i];

		if (binary_selects_call(binary, call))
			print_call(doc, call,
				   (struct pgo_symbol_call){ find_symbol(&finder, call->caller),
							     find_symbol(&finder, call->callee) });
	}
	pgo_out_text(doc->out, "]\n");
	pgo_names_deinit(&finder.names);
	pgo_vec_deinit(&finder.first_symbols);
}

void llvm_print_call_graph(struct doc *doc, struct binary *binary)
{
	for (uint32_t i = 1; i < binary->obj->section_count; i++)
		if (pgo_section_is_call_graph(&binary->obj->sections[i]))
			print_section(doc, binary, i);
	if (binary->inventory && binary->inventory->source == PGO_SOURCE_STORED &&
	    binary->inventory->calls.count)
		print_stored(doc, binary);
}
