/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the call instructions of a linked file, and the blocks that hold them. */
#include "binary/counted_blocks.h"
#include "elf/symbols.h"
#include "samples/call_sites.h"
#include "support/memory.h"

/* Where ranges overlap, the later source wins. */
enum range_source {
	FROM_DWARF,
	FROM_MAP,
	FROM_SYMBOL
};

struct scanner {
	struct binary *binary;
	struct source_map *map;
	struct decoder *decoder;

	source_ranges functions;
	PGO_VEC(const char *) names; /* by a range's owner; NULL if unknown */
	struct call_sites sites;
};

static void add_range(struct scanner *s, uint64_t start, uint64_t size, const char *name,
		      enum range_source source)
{
	vec_push(&s->functions, (struct source_range){ start, pgo_add_sat(start, size),
						       (uint32_t)s->names.count, .depth = source });
	vec_push(&s->names, name);
}

static void add_dwarf_ranges(struct scanner *s)
{
	const struct source_scope *last = NULL;

	SOURCE_FOR_EACH_ROW(row, s->map, 0, UINT64_MAX)
	{
		const struct source_scope *scope = source_outermost(row);

		if (scope && scope == last &&
		    s->functions.items[s->functions.count - 1].end == row->start)
			s->functions.items[s->functions.count - 1].end = row->end;
		else if (scope)
			add_range(s, row->start, row->end - row->start, scope->function,
				  FROM_DWARF);
		last = scope;
	}
}

static void find_functions(struct scanner *s)
{
	const struct pgo_object *obj = s->binary->obj;
	const struct pgo_inventory *inventory = s->binary->inventory;

	for (uint32_t i = 0; i < obj->symbols.count; i++) {
		const struct pgo_symbol *symbol = &obj->symbols.items[i];

		if (symbol->size && symbol->defined && pgo_symbol_at(obj, 0, symbol->value) == i)
			add_range(s, symbol->value, symbol->size, symbol->name, FROM_SYMBOL);
	}
	for (size_t i = 0; i < inventory->extents.count; i++) {
		struct pgo_extent extent = inventory->extents.items[i];
		const char *name = inventory->functions.items[extent.function].name;

		if (!name)
			name = source_function_at(s->map, extent.address);
		add_range(s, extent.address, extent.size, name, FROM_MAP);
	}
	if (pgo_object_is_stripped(obj))
		add_dwarf_ranges(s);
	source_flatten(&s->functions);
}

static int range_before(const void *range, const void *address)
{
	return ((const struct source_range *)range)->end <= *(const uint64_t *)address ? -1 : 1;
}

static const struct source_range *function_at(const struct scanner *s, uint64_t address)
{
	size_t i = pgo_vec_lower_bound(&s->functions, &address, range_before);

	return i < s->functions.count && s->functions.items[i].start <= address
		       ? &s->functions.items[i]
		       : NULL;
}

/* The length of a name without what the compiler adds for a part that it split off. */
static size_t whole_name_length(const char *name)
{
	const char *part = strstr(name, ".__part.");

	if (part)
		return (size_t)(part - name);
	return pgo_ends_with(name, ".cold") || pgo_ends_with(name, ".eh")
		       ? (size_t)(strrchr(name, '.') - name)
		       : strlen(name);
}

static bool are_parts_of_one(const char *a, const char *b)
{
	return a && b && whole_name_length(a) == whole_name_length(b) &&
	       memcmp(a, b, whole_name_length(a)) == 0;
}

/* Sets the callee of a direct call or jump, and returns whether it enters another function. */
static bool resolve_callee(const struct scanner *s, const struct source_range *from,
			   struct call_site *site)
{
	const struct source_range *to = function_at(s, site->target);
	uint32_t symbol = pgo_symbol_at(s->binary->obj, 0, site->target);

	if (to)
		site->callee = s->names.items[to->owner];
	else if (symbol != PGO_NO_INDEX)
		site->callee = s->binary->obj->symbols.items[symbol].name;
	return (to ? to != from && to->start == site->target : site->callee != NULL) &&
	       !are_parts_of_one(site->caller, site->callee);
}

static void add_site(struct scanner *s, const struct source_range *function,
		     const struct instruction *instruction)
{
	struct call_site site = { .address = instruction->address,
				  .end = instruction->address + instruction->bytes.size,
				  .caller = s->names.items[function->owner],
				  .kind = CALL_INDIRECT,
				  .tail = instruction->kind == INSTRUCTION_JUMP };

	if (instruction->reference.present && instruction->reference.import.name) {
		site.kind = CALL_EXTERNAL;
		site.target = instruction->reference.address;
		site.callee = instruction->reference.import.name;
	} else if (instruction->direct) {
		site.kind = CALL_DIRECT;
		site.target = instruction->reference.address;
		if (!resolve_callee(s, function, &site) && site.tail)
			return;
	}
	site.row = source_row_at(s->map, site.address);
	/*
	 * An indirect jump is as likely to be a switch's, so it has no copies until a probe
	 * or its block says that it is a call.
	 */
	if (site.kind == CALL_INDIRECT && site.tail) {
		struct pgo_probe_discriminator probe;

		site.copies =
			site.row && s->map->encoding == PGO_ENCODING_PROBE &&
			pgo_discriminator_decode_probe(site.row->position.discriminator, &probe);
	} else {
		site.copies = 1;
	}
	vec_push(&s->sites.list, site);
}

static void scan_function(struct scanner *s, const struct source_range *function)
{
	struct instruction instruction;

	for (uint64_t at = function->start;
	     at < function->end && decode_instruction(s->decoder, 0, at, &instruction);
	     at += instruction.bytes.size)
		if (instruction.kind != INSTRUCTION_OTHER)
			add_site(s, function, &instruction);
}

static int site_before(const void *site, const void *address)
{
	return PGO_COMPARE(((const struct call_site *)site)->address, *(const uint64_t *)address);
}

static void count_block(void *user, const struct pgo_block *block, uint64_t start,
			struct pgo_count count, enum pgo_count_quality quality)
{
	struct scanner *s = user;

	for (size_t i = pgo_vec_lower_bound(&s->sites.list, &start, site_before);
	     i < s->sites.list.count && s->sites.list.items[i].address - start < block->size; i++) {
		struct call_site *site = &s->sites.list.items[i];

		if (count.known)
			site->block_count =
				pgo_known(pgo_add_sat(site->block_count.value, count.value));
		site->block_quality = PGO_MAX(site->block_quality, quality);
		site->basis = site->block_count.known ? BASIS_BLOCK : BASIS_NO_PROFILE;
		if ((block->flags & PGO_BLOCK_TAIL_CALL) && site->end == start + block->size)
			site->copies = 1;
	}
}

static void drop_mere_jumps(struct call_sites *sites)
{
	size_t kept = 0;

	for (size_t i = 0; i < sites->list.count; i++)
		if (sites->list.items[i].copies)
			sites->list.items[kept++] = sites->list.items[i];
	sites->list.count = kept;
}

struct call_sites call_sites_scan(struct binary *binary, struct source_map *map,
				  struct decoder *decoder)
{
	struct scanner s = { binary, map, decoder };

	find_functions(&s);
	for (size_t i = 0; i < s.functions.count; i++)
		scan_function(&s, &s.functions.items[i]);
	counted_blocks_visit(binary, map, count_block, &s);
	drop_mere_jumps(&s.sites);
	pgo_vec_deinit(&s.functions);
	pgo_vec_deinit(&s.names);
	return s.sites;
}
