/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the name of an optimisation record, and the object beside it, say of it. */
#ifndef PGOMETA_REMARKS_REMARK_NAMES_H
#define PGOMETA_REMARKS_REMARK_NAMES_H

#include "remarks/remark.h"

/* Whether clang would give a record this name, which has no directory. */
bool is_record_name(const char *name);
enum phase phase_of_record(const char *path);

#endif
