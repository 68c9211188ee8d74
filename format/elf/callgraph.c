/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "elf/callgraph.h"

#include "base/cursor.h"
#include "elf/relocations.h"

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

static bool read_calls(struct pgo_cursor *c, const pgo_relocations *relocations,
		       pgo_symbol_calls *calls)
{
	while (pgo_cursor_left(c)) {
		struct pgo_symbol_call call = { 0 };

		if (!find_symbols(c, relocations, &call) ||
		    !pgo_read_uint(c, "weight", 8, &call.weight))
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

	/* It holds symbol numbers, which strip and "ld -r" leave pointing at other symbols. */
	if (header->type == SHT_LLVM_CALL_GRAPH_PROFILE_V0)
		return pgo_fail(err, PGO_E_VERSION,
				"%s: the call graph format of LLVM 12 and earlier is not supported",
				header->name);

	bool ok = pgo_symbols_load(obj, err) && pgo_section_data(obj, section, &bytes, err) &&
		  pgo_relocations_read(obj, section, &relocations, err);

	if (ok) {
		struct pgo_cursor c = pgo_cursor_over(bytes, obj->target.big_endian, err);

		ok = read_calls(&c, &relocations, calls);
		if (!ok)
			pgo_error_prefix(err, "%s", header->name);
	}
	pgo_vec_deinit(&relocations);
	return ok;
}
