/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What pgometa-link and pgometa-cc say for themselves. A result is a status as waitpid gives it. */
#ifndef PGOMETA_LAUNCHER_MESSAGES_H
#define PGOMETA_LAUNCHER_MESSAGES_H

#include "base/fail.h"

/* Returns `status`. */
int messages_fail(const char *program, const struct pgo_error *err, int status);
int messages_fail_usage(const char *program, const struct pgo_error *err);
void messages_warn(const char *program, const char *file, const char *message);
/* Call it after printing the help or the version. */
int messages_flush_output(const char *program);

#endif
