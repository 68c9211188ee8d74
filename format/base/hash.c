/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/hash.h"

#include <md5.h>
#include <xxhash.h>

#include "base/util.h"

uint64_t pgo_hash(const void *data, size_t size, uint64_t seed)
{
	return XXH3_64bits_withSeed(data, size, seed);
}

uint64_t pgo_hash_in_pieces(struct pgo_bytes bytes, size_t piece_size, uint64_t seed,
			    void (*done)(const void *user, struct pgo_bytes piece),
			    const void *user)
{
	XXH3_state_t *state = bytes.size > piece_size ? XXH3_createState() : NULL;

	if (!state)
		return pgo_hash(bytes.data, bytes.size, seed);
	XXH3_64bits_reset_withSeed(state, seed);
	for (size_t at = 0; at < bytes.size; at += piece_size) {
		struct pgo_bytes piece = { bytes.data + at, PGO_MIN(piece_size, bytes.size - at) };

		XXH3_64bits_update(state, piece.data, piece.size);
		done(user, piece);
	}

	uint64_t hash = XXH3_64bits_digest(state);

	XXH3_freeState(state);
	return hash;
}

uint64_t pgo_hash_guid(const char *name, size_t length)
{
	uint8_t digest[MD5_DIGEST_LENGTH];
	MD5_CTX context;
	uint64_t guid = 0;

	MD5Init(&context);
	MD5Update(&context, (const uint8_t *)name, length);
	MD5Final(digest, &context);
	for (size_t i = 0; i < sizeof(guid); i++)
		guid |= (uint64_t)digest[i] << (8 * i);
	return guid;
}
