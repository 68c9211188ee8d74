/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * With --gc-sections, gold reports an error for each record of a function that it drops. Where
 * pgometa-cc added those records, gold is run with --noinhibit-exec, which lets every error pass,
 * and its messages decide whether the link succeeded.
 */
#ifndef PGOMETA_LAUNCHER_GOLD_ERRORS_H
#define PGOMETA_LAUNCHER_GOLD_ERRORS_H

#include "base/writer.h"
#include "launcher/linker_command.h"

bool gold_errors_expected(const struct linker_command *command);
/* Removes those errors from gold's messages, which are in English. False if others count. */
bool gold_errors_remove(const struct linker_command *command, struct pgo_writer *messages);

#endif
