/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The jobs of jobs.h that make a unit record. They read saved output, and start no compiler. */
#ifndef PGOMETA_FAULTS_COMPILE_JOBS_H
#define PGOMETA_FAULTS_COMPILE_JOBS_H

#include <pgometa/error.h>

/* The source, its base name and GCC's options. Reads the files "assembly" and "dump". */
uint64_t job_record_gcc(char **arguments, struct pgo_error *err);
/* clang's arguments. Reads the files "messages" and "ir", and adds a record to `object`. */
uint64_t job_record_clang(char **arguments, const char *object, struct pgo_error *err);

#endif
