/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells which of LLVM's encodings the discriminators of a file have. */
#ifndef PGOMETA_BINARY_DISCRIMINATOR_ENCODING_H
#define PGOMETA_BINARY_DISCRIMINATOR_ENCODING_H

#include "binary/source_map.h"

/* For an option: in the order of enum pgo_discriminator_encoding. */
#define ENCODING_CHOICES "plain|fs|probe"

struct encoding_verdict {
	enum pgo_discriminator_encoding encoding;
	const char *reason; /* a clause, for people */
};

/* By the file's symbols and sections or, if they do not tell, by all its values. */
struct encoding_verdict discriminator_encoding_of_file(struct source_map *map);
/* Likewise, but by the values of one compilation unit, so that no other need be loaded. */
enum pgo_discriminator_encoding discriminator_encoding_of_unit(const struct source_map *map,
							       const source_rows *unit);

#endif
