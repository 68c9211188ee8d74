/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/hashes.h"

#include "base/hash.h"
#include "codec/record.h"

uint64_t merge_name_hash(const char *name)
{
	return pgo_hash(name, (size_t)(strchrnul(name, '@') - name), 0);
}

uint64_t merge_local_name_hash(const struct pgo_object *obj, const struct pgo_symbol *symbol)
{
	const char *file = obj->symbols.items[symbol->file].name;

	return pgo_hash(symbol->name, strlen(symbol->name), merge_name_hash(file));
}

bool merge_linker_relaxes(const struct pgo_object *obj)
{
	return obj->target.machine == EM_RISCV || obj->target.machine == EM_LOONGARCH;
}

uint64_t merge_fingerprint(const struct pgo_object *obj, const struct pgo_record *record)
{
	if (merge_linker_relaxes(obj))
		return pgo_hash(&record->block_count, sizeof(record->block_count),
				record->entry_count.value);
	return pgo_record_fingerprint(record, obj->target.address_size);
}
