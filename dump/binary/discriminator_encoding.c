/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "binary/discriminator_encoding.h"

/* What the values say, for a file that has lost the marker or the probes, or never had either. */
struct tally {
	uint32_t foreign_bits; /* of the values that are neither plain nor a probe's */
	uint32_t plain_bits;
	bool any_probe;
};

static bool is_call_probe(uint32_t value)
{
	struct pgo_probe_discriminator probe;

	return pgo_discriminator_decode_probe(value, &probe) && probe.percent <= 100 &&
	       (probe.type == PGO_PROBE_CALL_DIRECT || probe.type == PGO_PROBE_CALL_INDIRECT);
}

static void add_value(struct tally *tally, uint32_t value)
{
	if (is_call_probe(value))
		tally->any_probe = true;
	else if (pgo_discriminator_is_plain(value))
		tally->plain_bits |= value;
	else
		tally->foreign_bits |= value;
}

static struct encoding_verdict judge(struct tally tally)
{
	if (tally.foreign_bits & ~pgo_fs_visible_bits(PGO_FS_BASE))
		return (struct encoding_verdict){ PGO_ENCODING_FS,
						  "some values fit no other encoding" };
	if (tally.foreign_bits && (tally.plain_bits & ~pgo_fs_visible_bits(PGO_FS_BASE)))
		return (struct encoding_verdict){
			PGO_ENCODING_PLAIN, "all values fit, apart from bare counters like GCC's"
		};
	if (tally.foreign_bits)
		return (struct encoding_verdict){
			PGO_ENCODING_FS,
			"values are bare counters, like GCC's or a base that no pass added to"
		};
	if (tally.any_probe)
		return (struct encoding_verdict){ PGO_ENCODING_PROBE,
						  "some values name call probes" };
	return (struct encoding_verdict){ PGO_ENCODING_PLAIN, "there is no " PGO_FS_MARKER_SYMBOL
							      " symbol, and all values fit" };
}

struct encoding_verdict discriminator_encoding_of_file(struct source_map *map)
{
	struct tally tally = { 0 };

	if (map->encoding == PGO_ENCODING_FS)
		return (struct encoding_verdict){ map->encoding,
						  "the file defines " PGO_FS_MARKER_SYMBOL };
	if (map->encoding == PGO_ENCODING_PROBE)
		return (struct encoding_verdict){ map->encoding,
						  "the file has pseudo-probe sections" };
	SOURCE_FOR_EACH_ROW(row, map, 0, UINT64_MAX)
	add_value(&tally, row->position.discriminator);
	return judge(tally);
}

enum pgo_discriminator_encoding discriminator_encoding_of_unit(const struct source_map *map,
							       const source_rows *unit)
{
	struct tally tally = { 0 };

	if (map->encoding != PGO_ENCODING_PLAIN)
		return map->encoding;
	for (size_t i = 0; i < unit->count; i++)
		add_value(&tally, unit->items[i].position.discriminator);
	return judge(tally).encoding;
}
