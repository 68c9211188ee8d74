/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the name of an optimisation record, and the object beside it, say of it. */
#ifndef PGOMETA_INPUT_REMARK_NAMES_H
#define PGOMETA_INPUT_REMARK_NAMES_H

#include "model/remark.h"

/* Whether clang would give a record this name, which has no directory. */
bool is_record_name(const char *name);
enum phase phase_of_record(const char *path);

#endif
