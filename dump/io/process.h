/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Running other programs. */
#ifndef PGOMETA_IO_PROCESS_H
#define PGOMETA_IO_PROCESS_H

#include "base/fail.h"

/* Descriptors to give the program as its standard output and error. */
struct process_output {
	int out, error;
};

/*
 * Runs a program, looked up in PATH, to its end. As with system(), an interrupt from the terminal
 * goes to the program alone. *status is as the shell's $?. False if it could not be started.
 */
bool process_run(const char *const *arguments, struct process_output output, int *status,
		 struct pgo_error *err);

/* The file that process_run would run, as an absolute path to be freed. NULL if there is none. */
char *process_find(const char *program);

#endif
