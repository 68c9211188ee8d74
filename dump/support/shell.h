/* SPDX-License-Identifier: GPL-3.0-or-later */
/* For commands that are shown to the user to be run. */
#ifndef PGOMETA_SUPPORT_SHELL_H
#define PGOMETA_SUPPORT_SHELL_H

/* `text` as one word of a POSIX shell, quoted only if it has to be. To be freed. */
char *shell_word(const char *text);

#endif
