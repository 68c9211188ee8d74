/* SPDX-License-Identifier: GPL-3.0-or-later */
/* objdump's disassembly, with a heading over each block. */
#ifndef PGOMETA_VIEWS_LISTING_H
#define PGOMETA_VIEWS_LISTING_H

#include "binary/binary.h"
#include "views/code_writer.h"
#include "views/listing_source.h"
#include "views/sections.h"

struct listing_options {
	string_list sections;		   /* none means all */
	struct listing_source *source;	   /* or NULL */
	struct listing_observed *observed; /* or NULL */
	bool hide_bytes;
};

/* Returns whether there was anything to list. */
bool listing_print(struct code_writer *writer, struct binary *binary,
		   const struct listing_options *options);

#endif
