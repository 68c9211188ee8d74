/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/hash.h"

#include <md5.h>
#include <xxhash.h>

uint64_t pgo_hash(const void *data, size_t size, uint64_t seed)
{
	return XXH3_64bits_withSeed(data, size, seed);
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
