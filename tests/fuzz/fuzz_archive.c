/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An ar archive. The members of a thin one are listed but not opened, as they name any file. */
#include "base/hash.h"
#include "elf/archive.h"
#include "fuzz.h"
#include "io/identify.h"

static void use_member(struct pgo_archive *archive, struct pgo_member *member)
{
	struct pgo_out *out = discarded_output();
	struct pgo_bytes contents;
	struct pgo_error err;

	pgo_out_text(out, member->name);
	if (member->path) {
		pgo_out_text(out, member->path);
	} else if (pgo_archive_read(archive, member, &contents, &err)) {
		pgo_out_decimal(out, pgo_hash(contents.data, contents.size, 0));
		identify_refuse(contents, FILE_ELF, &err);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_bytes bytes = { data, size };
	struct pgo_member member;
	struct pgo_error err;

	if (!pgo_archive_has_magic(bytes))
		return 0;

	struct pgo_archive archive = pgo_archive_open("lib/fuzz.a", bytes);

	while (pgo_archive_next(&archive, &member, &err) == PGO_STEP_ITEM)
		use_member(&archive, &member);
	pgo_archive_deinit(&archive);
	return 0;
}
