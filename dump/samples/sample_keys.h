/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A binary in the terms of a sample profile: which of its functions and calls are there. */
#ifndef PGOMETA_SAMPLES_SAMPLE_KEYS_H
#define PGOMETA_SAMPLES_SAMPLE_KEYS_H

#include "base/map.h"
#include "elf/probes.h"
#include "samples/call_sites.h"

enum function_state {
	FUNCTION_MISSING,
	FUNCTION_PRESENT,
	FUNCTION_SAME_CHECKSUM,
	FUNCTION_OTHER_CHECKSUM
};

/* From the worst match to the best. */
enum call_state {
	CALL_ABSENT,
	CALL_ELSEWHERE, /* the caller has such a call, but not at that location */
	CALL_THROUGH_POINTER,
	CALL_PRESENT,
	CALL_INLINED /* in at least one copy of the caller */
};

struct sample_keys {
	const struct sample_profile *profile;
	struct source_map *map;
	/*
	 * The discriminator bits that identify a call, and not one of the back end's copies of it.
	 */
	uint32_t base_mask;
	enum function_state *functions; /* by name */
	struct pgo_map calls;
};

/* `probes` may be empty. Only `profile` and `map` must outlive the result. */
void sample_keys_init(struct sample_keys *keys, const struct sample_profile *profile,
		      const struct pgo_object *obj, struct source_map *map,
		      const struct pgo_probes *probes, const struct call_sites *sites);
void sample_keys_deinit(struct sample_keys *keys);

/* The number that `names` has for a symbol, or PGO_NO_INDEX; that is also the number of NULL. */
uint32_t sample_name_of(const struct pgo_names *names, const char *symbol);
/* The same, for a call's callee among the profile's names. */
uint32_t sample_keys_callee(const struct sample_keys *keys, const struct call_site *site);

/* The key for a call at `position` in the code of `scope`. False if the binary does not tell. */
bool sample_keys_locate(const struct sample_keys *keys, const struct source_scope *scope,
			struct source_position position, struct sample_location *ret);

static inline struct sample_location sample_keys_base(const struct sample_keys *keys,
						      struct sample_location location)
{
	return (struct sample_location){ location.offset,
					 location.discriminator & keys->base_mask };
}

/* What became of a call that the profile records. */
enum call_state sample_keys_call(const struct sample_keys *keys, uint32_t caller,
				 struct sample_location location, uint32_t callee);

#endif
