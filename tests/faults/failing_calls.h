/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PGOMETA_FAULTS_FAILING_CALLS_H
#define PGOMETA_FAULTS_FAILING_CALLS_H

#include "base/mapping.h"

/* For a job's own files. Aborts if one cannot be opened. */
struct pgo_bytes map_without_failing(const char *path);

#endif
