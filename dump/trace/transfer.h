/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a jump, call or return between two addresses means in the control-flow graph. */
#ifndef PGOMETA_TRACE_TRANSFER_H
#define PGOMETA_TRACE_TRANSFER_H

#include "binary/cfg.h"

enum transfer_role {
	TRANSFER_UNSEEN, /* within one block or its padding, or outside the block map altogether */
	TRANSFER_EDGE,
	TRANSFER_ENTRY,	  /* to a function's start */
	TRANSFER_LANDING, /* of an exception, on its pad */
	TRANSFER_RETURN,  /* to just after a call */
	TRANSFER_EXIT,	  /* to code outside the block map */
	TRANSFER_STRAY	  /* the block map says that it cannot happen */
};

struct transfer {
	enum transfer_role role;
	/* Blocks, or PGO_NO_INDEX. A return's target is the block of the call. */
	uint32_t source, target;
	uint32_t edge; /* for TRANSFER_EDGE */
};

struct transfer transfer_explain(const struct cfg *cfg, uint64_t from, uint64_t to);

#endif
