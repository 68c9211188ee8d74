/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A whole link: the input is an output and some objects, each after its size and a byte of flags.
 */
#include "base/cursor.h"
#include "codec/meta.h"
#include "elf/stored.h"
#include "fuzz.h"
#include "merge/merge.h"

enum {
	MAX_FILES = 16,
	ROLE = 3,
	GENERATED = 4,
	PLACED = 8
};

/* Whatever the merge concludes must be stored, and read back. */
static void store(const struct pgo_inventory *inventory, struct pgo_object *output)
{
	struct pgo_inventory again = { 0 };
	struct pgo_writer w = { 0 };
	struct pgo_identity identity;
	struct pgo_error err;
	struct pgo_meta meta;

	if (pgo_identity_of(output, true, &identity, &err) &&
	    pgo_meta_encode(inventory, &identity, &w, &err) &&
	    !(pgo_meta_open(pgo_writer_bytes(&w), &meta, &err) &&
	      pgo_meta_decode(&meta, &again, &err)))
		abort();
	pgo_inventory_deinit(&again);
	pgo_writer_deinit(&w);
}

static void add_input(struct merge *merge, char number, uint64_t flags, struct pgo_bytes image,
		      const struct pgo_object *output)
{
	char path[] = { (char)('a' + number), '.', 'o', '\0' };
	struct merge_source source = { .path = path,
				       .role = (enum merge_role)(flags & ROLE),
				       .generated = flags & GENERATED,
				       .image = image };
	uint32_t input = merge_add_input(merge, &source);

	if (flags & PLACED)
		merge_place(merge, input, ".text",
			    output->sections[pgo_section_named(output, ".text")].address +
				    (flags & 0xf0),
			    image.size / 8);
	if (flags & GENERATED)
		merge_expect_lto(merge, MERGE_LTO_FLAGS_GOLD);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pgo_error err;
	struct pgo_cursor c = pgo_cursor_over((struct pgo_bytes){ data, size }, false, &err);
	struct merge *merge = merge_create(false);
	struct pgo_object *output = NULL;
	struct pgo_bytes image;
	uint64_t length, flags;

	for (char i = 0;
	     i < MAX_FILES && pgo_read_uint(&c, "size", 3, &length) &&
	     pgo_read_uint(&c, "flags", 1, &flags) && pgo_read_bytes(&c, "file", length, &image);
	     i++) {
		if (output)
			add_input(merge, i, flags, image, output);
		else
			output = pgo_object_create(image.data, image.size, &err);
	}

	const struct pgo_inventory *inventory = output && !pgo_object_is_relocatable(output)
							? merge_check(merge, output, &err)
							: NULL;

	if (inventory)
		store(inventory, output);
	merge_destroy(merge);
	pgo_object_destroy(output);
	return 0;
}
