/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Standard output and standard error. Every message is escaped, so it may quote input. */
#ifndef PGOMETA_CLI_CONSOLE_H
#define PGOMETA_CLI_CONSOLE_H

#include "binary/binary.h"
#include "cli/command.h"

/* From now on, a failure to write standard output ends the program with `status`. */
void console_start(int status);
struct pgo_out *console_out(void);

/* "pgodump: MESSAGE" and "pgodump: warning: MESSAGE". */
void console_error(const char *format, ...) PGO_PRINTF(1, 2);
void console_warning(const char *format, ...) PGO_PRINTF(1, 2);
/* An error, and where to find the command's help. */
void console_usage_error(const struct command *command, const char *format, ...) PGO_PRINTF(2, 3);
void console_file_error(const char *path, const struct pgo_error *err);

/* For a command whose results hold, if in less detail, though parts of the binary are damaged. */
void console_warn_of_damage(const struct binary *binary);

/* A line that each call overwrites, if standard error is a terminal. */
void console_progress(const char *format, ...) PGO_PRINTF(1, 2);
void console_clear_progress(void);

#endif
