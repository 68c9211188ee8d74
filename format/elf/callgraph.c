/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/callgraph.h"

#include "base/cursor.h"
#include "elf/relocations.h"

static bool read_symbol(struct pgo_cursor *c, const struct pgo_object *obj, const char *field,
			uint32_t *ret)
{
	uint64_t index;

	if (!pgo_read_uint(c, field, 4, &index))
		return false;
	*ret = (uint32_t)index;
	return index < obj->symbols.count || pgo_fail_field(c->err, PGO_E_MALFORMED, c->at - 4,
							    field, "there is no symbol %u", *ret);
}

/* Two relocations at the weight name the caller and then the callee. */
static bool find_symbols(const struct pgo_cursor *c, const pgo_relocations *relocations,
			 struct pgo_symbol_call *call)
{
	if (!relocations->count)
		return true;

	const struct pgo_relocation *pair = pgo_relocation_at(relocations, c->at);

	if (!pair || pair + 1 == relocations->items + relocations->count || pair[1].offset != c->at)
		return pgo_fail_field(c->err, PGO_E_MALFORMED, c->at, "weight",
				      "it lacks its two relocations");
	call->caller = pair[0].symbol;
	call->callee = pair[1].symbol;
	return true;
}

static bool read_calls(struct pgo_cursor *c, const struct pgo_object *obj, bool old,
		       const pgo_relocations *relocations, pgo_symbol_calls *calls)
{
	while (pgo_cursor_left(c)) {
		struct pgo_symbol_call call = { 0 };
		bool named = old ? read_symbol(c, obj, "caller", &call.caller) &&
					     read_symbol(c, obj, "callee", &call.callee)
				 : find_symbols(c, relocations, &call);

		if (!named || !pgo_read_uint(c, "weight", 8, &call.weight))
			return false;
		if (!pgo_vec_push(calls, call))
			return pgo_fail_nomem(c->err);
	}
	return true;
}

bool pgo_call_graph_read(struct pgo_object *obj, uint32_t section, pgo_symbol_calls *calls,
			 struct pgo_error *err)
{
	const struct pgo_section *header = &obj->sections[section];
	pgo_relocations relocations = { 0 };
	struct pgo_bytes bytes;
	bool ok = pgo_symbols_load(obj, err) && pgo_section_data(obj, section, &bytes, err) &&
		  pgo_relocations_read(obj, section, &relocations, err);

	if (ok) {
		struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, err);

		ok = read_calls(&c, obj, header->type == SHT_LLVM_CALL_GRAPH_PROFILE_V0,
				&relocations, calls) ||
		     pgo_fail_within(err, "%s", header->name);
	}
	pgo_vec_deinit(&relocations);
	return ok;
}
