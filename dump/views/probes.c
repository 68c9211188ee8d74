/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "views/probes.h"

#include "base/writer.h"
#include "elf/probes.h"
#include "output/table.h"
#include "support/memory.h"
#include "support/text.h"

struct printer {
	struct doc *doc;
	struct binary *binary;
	struct pgo_probes probes;
	bool *shown; /* for each node: it, or a function that it was inlined into, is selected */
	PGO_VEC(const struct pgo_probe_node *) stack; /* of one probe, innermost first */
	struct pgo_writer text;
};

/* Without a descriptor, a function is known by its GUID. */
static struct cell name_of(const struct printer *p, uint64_t guid)
{
	const struct pgo_probed_function *function = pgo_probes_function(&p->probes, guid);

	return cell_symbol(function ? function->name : NULL);
}

static struct cell name_or_guid(const struct printer *p, uint64_t guid)
{
	struct cell name = name_of(p, guid);

	return name.text ? name : cell_hex(guid);
}

static void select_nodes(struct printer *p)
{
	const struct pgo_probe_tree *tree = &p->probes.tree;

	p->shown = memory_array(tree->nodes.count, sizeof(*p->shown));
	for (size_t i = 0; i < tree->nodes.count; i++) {
		const struct pgo_probe_node *node = &tree->nodes.items[i];

		p->shown[i] =
			(node->caller != PGO_NO_INDEX && p->shown[node->caller]) ||
			selection_fits_name(p->binary->selection, name_of(p, node->guid).text);
	}
}

static bool is_shown(const struct printer *p, const struct pgo_probe *probe)
{
	struct pgo_count address = p->binary->selection->address;

	return p->shown[probe->node] &&
	       (!address.known || (probe->placed && probe->address == address.value));
}

static void note_missing_descriptors(const struct printer *p)
{
	const struct pgo_probe_tree *tree = &p->probes.tree;
	struct pgo_map missing = { 0 };

	for (size_t i = 0; i < tree->nodes.count; i++)
		if (!pgo_probes_function(&p->probes, tree->nodes.items[i].guid))
			must(pgo_map_insert(&missing, tree->nodes.items[i].guid, 0, 0));
	doc_field(p->doc, "missing_probe_descriptors", NULL, cell_number(missing.count));
	if (missing.count)
		doc_heading(p->doc,
			    "The section " PGO_PROBE_DESCRIPTOR_SECTION
			    " is missing or lacks %s descriptor%s, so those functions are shown by "
			    "their GUIDs.",
			    SHOW_NUMBER(missing.count), plural(missing.count));
	pgo_map_deinit(&missing);
}

static void print_descriptors(struct printer *p)
{
	static const struct column columns[] = { { "name" },
						 { "guid", "GUID" },
						 { "checksum", "CHECKSUM" },
						 { NULL, "FUNCTION", ALIGN_NAME } };
	struct table table;

	TABLE_BEGIN(&table, p->doc, "probe_descriptors", columns);
	for (size_t i = 0; i < p->probes.functions.count; i++) {
		const struct pgo_probed_function *function = &p->probes.functions.items[i];

		if (p->binary->selection->address.known ||
		    !selection_fits_name(p->binary->selection, function->name))
			continue;
		if (!table.rows)
			doc_heading(p->doc, "Pseudo probe descriptors:");
		p->binary->matched = true;
		TABLE_ROW(&table, cell_symbol(function->name), cell_hex(function->guid),
			  cell_hex(function->checksum), cell_symbol(function->name));
	}
	table_end(&table);
}

static void find_stack(struct printer *p, const struct pgo_probe *probe)
{
	p->stack.count = 0;
	for (uint32_t node = probe->node; node != PGO_NO_INDEX;
	     node = p->probes.tree.nodes.items[node].caller)
		vec_push(&p->stack, &p->probes.tree.nodes.items[node]);
}

static void add_text(struct printer *p, const char *text)
{
	pgo_write_bytes(&p->text, text, strlen(text));
}

/* As sample profiles spell a context: "main:3 @ parse:7", and then the probe's own function. */
static const char *describe_stack(struct printer *p)
{
	p->text.bytes.count = 0;
	for (size_t i = p->stack.count; i-- > 0;) {
		add_text(p,
			 SHOW_CELL(doc_resolve(p->doc, name_or_guid(p, p->stack.items[i]->guid))));
		if (i) {
			add_text(p, ":");
			add_text(p, SHOW_CELL(cell_id(p->stack.items[i - 1]->call_index)));
			add_text(p, " @ ");
		}
	}
	pgo_write_uint(&p->text, 0, 1);
	must(!p->text.failed);
	return (const char *)p->text.bytes.items;
}

static void write_json_stack(const struct printer *p)
{
	doc_begin_array(p->doc, "inlined_at");
	for (size_t i = p->stack.count; i-- > 1;) {
		doc_begin_object(p->doc, NULL);
		doc_field(p->doc, "function", NULL, name_of(p, p->stack.items[i]->guid));
		doc_field(p->doc, "guid", NULL, cell_hex(p->stack.items[i]->guid));
		doc_field(p->doc, "index", NULL, cell_id(p->stack.items[i - 1]->call_index));
		doc_end_object(p->doc);
	}
	doc_end_array(p->doc);
}

static const struct column probe_columns[] = {
	{ "function" },		  { "guid" },
	{ "checksum" },		  { "section" },
	{ "address", "ADDRESS" }, { "index" },
	{ NULL, "PROBE" },	  { "type", "TYPE", ALIGN_LEFT },
	{ "discriminator" },	  { "context", "FUNCTION", ALIGN_LEFT },
};

static void add_row(struct printer *p, struct table *table, const struct pgo_probe *probe)
{
	static const char *const types[] = { [PGO_PROBE_CALL_BLOCK] = "block",
					     [PGO_PROBE_CALL_INDIRECT] = "indirect-call",
					     [PGO_PROBE_CALL_DIRECT] = "direct-call" };
	const struct pgo_object *obj = p->binary->obj;
	uint64_t guid = p->probes.tree.nodes.items[probe->node].guid;
	const struct pgo_probed_function *function = pgo_probes_function(&p->probes, guid);
	uint32_t section = probe->section || !probe->placed
				   ? probe->section
				   : pgo_code_section_at(obj, probe->address);
	char label[32] = "";
	char *end = pgo_put_decimal(label, probe->index);

	if (probe->discriminator)
		pgo_put_decimal(stpcpy(end, "."), probe->discriminator);
	find_stack(p, probe);
	table_open_row(table,
		       CELLS(name_of(p, guid), cell_hex(guid),
			     function ? cell_hex(function->checksum) : cell_unknown(),
			     cell_text(section ? obj->sections[section].name : NULL),
			     probe->placed ? cell_hex(probe->address) : cell_unknown(),
			     cell_id(probe->index), cell_text(label), cell_text(types[probe->type]),
			     cell_id(probe->discriminator), cell_text(describe_stack(p))));
	write_json_stack(p);
	doc_end_object(p->doc);
}

static void print_table(struct printer *p)
{
	const struct pgo_probe_tree *tree = &p->probes.tree;
	struct table table;
	bool any = false;

	TABLE_BEGIN(&table, p->doc, "probes", probe_columns);
	for (size_t i = 0; i < tree->probes.count; i++) {
		if (!is_shown(p, &tree->probes.items[i]))
			continue;
		if (!any)
			doc_heading(p->doc,
				    "Pseudo probes (CALLER:PROBE @ CALLEE is an inlined call):");
		any = p->binary->matched = true;
		add_row(p, &table, &tree->probes.items[i]);
	}
	table_end(&table);
	if (!any && tree->probes.count)
		doc_heading(p->doc, "No pseudo probe is selected.");
}

void probes_print(struct doc *doc, struct binary *binary)
{
	struct printer p = { doc, binary };
	struct pgo_error err;

	if (!pgo_probes_load(binary->obj, &p.probes, &err))
		binary_fail(binary, &err);
	else if (!p.probes.functions.count && !p.probes.tree.probes.count)
		doc_heading(doc, "No pseudo probes: clang adds them with "
				 "-fpseudo-probe-for-profiling");
	note_missing_descriptors(&p);
	select_nodes(&p);
	/* CSV is for one table, whose rows hold what the descriptors say. */
	if (doc->format != FORMAT_CSV)
		print_descriptors(&p);
	print_table(&p);
	free(p.shown);
	pgo_vec_deinit(&p.stack);
	pgo_writer_deinit(&p.text);
	pgo_probes_deinit(&p.probes);
}
