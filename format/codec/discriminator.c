/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "codec/discriminator.h"

#include <stdio.h>

static uint32_t bits(uint32_t value, unsigned first, unsigned width)
{
	return value >> first & ((1U << width) - 1);
}

/* Removes the lowest component, which takes 1 bit if it is zero, else 7 or 14. */
static uint32_t take_component(uint32_t *value)
{
	uint32_t all = *value;

	if (bits(all, 0, 1)) {
		*value >>= 1;
		return 0;
	}
	if (!bits(all, 6, 1)) {
		*value >>= 7;
		return bits(all, 1, 5);
	}
	*value >>= 14;
	return bits(all, 1, 5) | bits(all, 7, 7) << 5;
}

struct pgo_plain_discriminator pgo_discriminator_decode_plain(uint32_t value)
{
	uint32_t base = take_component(&value);
	uint32_t factor = take_component(&value);

	return (struct pgo_plain_discriminator){ base, factor ? factor : 1,
						 take_component(&value) };
}

/* Puts `component` below the components in `rest`. Zeros at the top are left out. */
static uint64_t put_component(uint32_t component, uint64_t rest)
{
	if (!component)
		return rest ? rest << 1 | 1 : 0;
	if (component < 32)
		return rest << 7 | component << 1;
	return rest << 14 | (component >> 5) << 7 | 1 << 6 | bits(component, 0, 5) << 1;
}

bool pgo_discriminator_is_plain(uint32_t value)
{
	uint32_t rest = value;
	uint32_t base = take_component(&rest);
	uint32_t factor = take_component(&rest);

	return put_component(base, put_component(factor,
						 put_component(take_component(&rest), 0))) == value;
}

static const struct {
	const char *name;
	unsigned first, width;
} fs_fields[PGO_FS_PASS_COUNT] = {
	{ "base", 0, 8 },   { "pass1", 8, 6 }, { "pass2", 14, 6 },
	{ "pass3", 20, 6 }, { "last", 26, 6 },
};

const char *pgo_fs_pass_name(enum pgo_fs_pass pass)
{
	return fs_fields[pass].name;
}

unsigned pgo_fs_field_width(enum pgo_fs_pass pass)
{
	return fs_fields[pass].width;
}

uint32_t pgo_fs_field(uint32_t value, enum pgo_fs_pass pass)
{
	return bits(value, fs_fields[pass].first, fs_fields[pass].width);
}

uint32_t pgo_fs_visible_bits(enum pgo_fs_pass pass)
{
	return UINT32_MAX >> (32 - fs_fields[pass].first - fs_fields[pass].width);
}

bool pgo_discriminator_decode_probe(uint32_t value, struct pgo_probe_discriminator *ret)
{
	/* The tag reads as three plain components of zero, which are always written as 0. */
	const uint32_t tag = 7;
	bool keeps_base = bits(value, 28, 1);

	if (bits(value, 0, 3) != tag || value == tag)
		return false;
	*ret = (struct pgo_probe_discriminator){
		.id = bits(value, 3, keeps_base ? 13 : 16),
		.base = keeps_base ? bits(value, 16, 3) : 0,
		.percent = bits(value, 19, 7),
		.type = bits(value, 26, 2),
		.attributes = bits(value, 29, 3),
	};
	return true;
}

/* Appends "NAME VALUE", unless the value is the one that goes without saying. */
static void add_field(struct pgo_discriminator_text *buffer, const char *name, uint32_t value,
		      uint32_t usual)
{
	size_t used = strlen(buffer->text);

	if (value != usual)
		snprintf(buffer->text + used, sizeof(buffer->text) - used, "%s%s %u",
			 used ? ", " : "", name, value);
}

static void describe_probe(struct pgo_probe_discriminator probe,
			   struct pgo_discriminator_text *buffer)
{
	static const char *const kinds[] = { "block probe", "indirect call probe",
					     "direct call probe", "probe" };

	add_field(buffer, kinds[probe.type], probe.id, UINT32_MAX);
	add_field(buffer, "base", probe.base, 0);
	add_field(buffer, "percent", probe.percent, 100);
	add_field(buffer, "attributes", probe.attributes, 0);
}

static void describe_plain(struct pgo_plain_discriminator plain,
			   struct pgo_discriminator_text *buffer)
{
	add_field(buffer, "base", plain.base, 0);
	add_field(buffer, "duplication factor", plain.duplication_factor, 1);
	add_field(buffer, "copy", plain.copy_id, 0);
}

const char *pgo_discriminator_describe(uint32_t value, enum pgo_discriminator_encoding encoding,
				       struct pgo_discriminator_text *buffer)
{
	struct pgo_probe_discriminator probe;

	buffer->text[0] = '\0';
	if (encoding == PGO_ENCODING_FS)
		for (enum pgo_fs_pass pass = PGO_FS_BASE; pass < PGO_FS_PASS_COUNT; pass++)
			add_field(buffer, pgo_fs_pass_name(pass), pgo_fs_field(value, pass), 0);
	else if (pgo_discriminator_decode_probe(value, &probe))
		describe_probe(probe, buffer);
	else
		describe_plain(pgo_discriminator_decode_plain(value), buffer);
	if (!buffer->text[0])
		add_field(buffer, "base", 0, UINT32_MAX);
	return buffer->text;
}
