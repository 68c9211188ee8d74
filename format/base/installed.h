/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the other files of this installation, which may have been moved as a whole. */
#ifndef PGOMETA_BASE_INSTALLED_H
#define PGOMETA_BASE_INSTALLED_H

/* Each gives an absolute path, to be freed, or NULL if the file is missing. */
char *pgo_installed_program(const char *name);
/* A file of the private library directory, such as "pgometa-ld.so". */
char *pgo_installed_library(const char *name);

#endif
