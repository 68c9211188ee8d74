/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The part of the walk that opens packages. Compression is a layer of its own, and each layer is
 * read to its end, because a reader of tar or cpio alone would stop short of damage in the tail.
 */
#include <fnmatch.h>

#include "check/walk_stream.h"
#include "elf/archive.h"
#include "elf/object.h"
#include "io/process.h"
#include "io/process_filter.h"
#include "support/memory.h"

#define TAR_BLOCK 512

/* What is expected of a stream, by its name or by what holds it. */
enum expectation {
	EXPECT_NOTHING,
	EXPECT_PACKAGE,
	EXPECT_ZIP
};

/* So that such a file does not pass for being too damaged to recognise. */
static enum expectation expectation_by_name(const struct walk_place *place, struct pgo_bytes head)
{
	static const char *const packages[] = { ".deb",	    ".ddeb",	".udeb",    ".rpm",
						".7z",	    ".tar",	".tgz",	    ".txz",
						".tzst",    ".tbz2",	".tar.gz",  ".tar.xz",
						".tar.bz2", ".tar.zst", ".tar.lz4", ".tar.lz" };
	static const char *const zips[] = { ".zip", ".whl", ".conda", ".egg",  ".pyz",
					    ".jar", ".aar", ".apk",   ".jmod", ".nupkg" };
	/* Text such as README.rpm and Dockerfile.deb is about packages. */
	static const char notes[] =
		"@(*file|readme*|install*|build*|change*|howto*|news|notes|todo).@(deb|rpm|conda)";
	const char *name = basename(place->path);
	bool is_text = head.size && !pgo_archive_has_magic(head) &&
		       !memchr(head.data, '\0', PGO_MIN(head.size, TAR_BLOCK));

	if (pgo_is_elf(head) || (is_text && fnmatch(notes, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0))
		return EXPECT_NOTHING;
	for (size_t i = 0; i < PGO_LENGTH(packages); i++)
		if (pgo_ends_with(name, packages[i]))
			return EXPECT_PACKAGE;
	for (size_t i = 0; i < PGO_LENGTH(zips); i++)
		if (pgo_ends_with(name, zips[i]))
			return EXPECT_ZIP;
	return EXPECT_NOTHING;
}

static bool walk_contents(struct walk_stream *stream, const struct walk_place *place,
			  enum expectation expected, bool *known);

static struct walk_place place_member(const struct walk_place *package, const char *name)
{
	while (*name == '/' || pgo_starts_with(name, "./"))
		name++;

	/* The name goes inside the parentheses of the packages around it. */
	size_t length = strlen(package->shown), outer = length;

	if (!package->on_disk)
		while (outer && package->shown[outer - 1] == ')')
			outer--;
	return (struct walk_place){ name,
				    memory_printf("%.*s(%s)%s", (int)outer, package->shown, name,
						  package->shown + outer),
				    package->disk_path, package->package };
}

static bool is_code(struct pgo_bytes head)
{
	return pgo_is_elf(head) || (pgo_archive_has_magic(head) && !identify_debian_package(head));
}

/*
 * Of a file's names, only one has the contents. If that one is passed over, the others cannot be
 * checked, which matters only for code.
 */
static bool skip_member(struct walk_stream *stream, const struct walk_place *first, bool is_first)
{
	struct walker *walker = stream->job->walker;

	if (!walk_stream_peek(stream))
		return false;
	if (!is_code(stream->head))
		return true;
	walker->skip_member(walker->user, first);
	if (!is_first && walker->accepts(walker->user, first))
		walker->hard_link(walker->user, first, first);
	return true;
}

/* An archive that is being read. */
struct archive_walk {
	struct walk_job *job;
	struct unpack *unpack;
	enum unpack_format format;
	bool compressed; /* as a whole, or member by member */
	struct walk_place place;
};

/* Holes, and what an archive decompresses by itself, come through no layer that counts them. */
static bool check_member_size(const struct archive_walk *archive, const struct unpack_entry *entry)
{
	bool uncounted =
		entry->is_sparse || archive->format == UNPACK_ZIP || archive->format == UNPACK_7Z;

	return walk_job_check_size(archive->job, entry->size.value, archive->compressed) &&
	       (!uncounted || walk_job_charge(archive->job, entry->size.value));
}

static bool read_member(const struct archive_walk *archive, const struct unpack_entry *entry,
			const struct walk_place *place, const struct walk_place *first)
{
	struct walker *walker = archive->job->walker;
	struct walk_stream stream = { archive->job, .source = unpack_as_source(archive->unpack),
				      .size = entry->size };
	bool accepted = walker->accepts(walker->user, place), known;

	if (accepted && entry->same_as)
		walker->hard_link(walker->user, place, first);
	if (!entry->is_file || !entry->size.value)
		return true;
	/* A zip file has no hard links, and skips a member for free. A 7z file decompresses it. */
	if (!accepted && archive->format == UNPACK_ZIP)
		return true;
	if (!accepted && archive->format == UNPACK_7Z)
		return walk_job_charge(archive->job, entry->size.value);
	if (!accepted)
		return skip_member(&stream, first, !entry->same_as);
	return check_member_size(archive, entry) && walk_stream_peek(&stream) &&
	       walk_contents(&stream, place, EXPECT_NOTHING, &known) && walk_stream_drain(&stream);
}

static bool walk_member(const struct archive_walk *archive, const struct unpack_entry *entry)
{
	struct walk_place place = place_member(&archive->place, entry->name);
	struct walk_place first =
		entry->same_as ? place_member(&archive->place, entry->same_as) : place;
	bool ok = read_member(archive, entry, &place, &first);

	if (entry->same_as)
		free((char *)first.shown);
	if (!ok && !archive->job->failed_member)
		archive->job->failed_member = memory_printf("%s", place.shown);
	free((char *)place.shown);
	return ok;
}

static bool walk_members(struct archive_walk *archive)
{
	struct unpack_entry entry;
	enum pgo_step step;

	archive->place.package = ++archive->job->walker->packages;
	while ((step = unpack_next(archive->unpack, &entry, &archive->job->err)) == PGO_STEP_ITEM)
		if (!walk_member(archive, &entry))
			return false;
	return step == PGO_STEP_END;
}

static bool walk_debian(const struct archive_walk *archive)
{
	struct walk_job *job = archive->job;
	struct unpack_entry entry;
	enum pgo_step step;
	bool has_data = false, known;

	while ((step = unpack_next(archive->unpack, &entry, &job->err)) == PGO_STEP_ITEM) {
		if (!pgo_starts_with(entry.name, "data.tar"))
			continue;

		struct walk_stream stream = { job, .source = unpack_as_source(archive->unpack) };

		has_data = true;
		if (!walk_stream_peek(&stream) ||
		    !walk_contents(&stream, &archive->place, EXPECT_PACKAGE, &known))
			return false;
	}
	if (step == PGO_STEP_END && !has_data)
		return pgo_fail(&job->err, PGO_E_TRUNCATED,
				"truncated: the package has no data.tar");
	return step == PGO_STEP_END;
}

static bool check_depth(struct walk_job *job)
{
	if (job->layers < MAX_LAYERS)
		return true;
	return pgo_fail(&job->err, PGO_E_LIMIT,
			"is nested past the limit of %d layers of archives and compression",
			MAX_LAYERS);
}

/* Takes over archive->unpack, which may be NULL after a failure to open it. */
static bool walk_layer(struct archive_walk *archive)
{
	if (!archive->unpack)
		return false;
	archive->job->layers++;

	bool ok = archive->format == UNPACK_AR ? walk_debian(archive) : walk_members(archive);

	archive->job->layers--;
	unpack_destroy(archive->unpack);
	return ok;
}

static bool walk_archive(struct walk_stream *stream, const struct walk_place *place,
			 enum unpack_format format)
{
	struct archive_walk archive = { stream->job, NULL, format, stream->expands, *place };

	if (!check_depth(stream->job))
		return false;
	archive.unpack = unpack_open_entries(walk_stream_source(stream), format, &stream->job->err);
	return walk_layer(&archive) && walk_stream_drain(stream);
}

/* Its directory is at its end, and decides what it holds. */
static bool walk_seekable(struct walk_job *job, struct pgo_bytes contents,
			  const struct walk_place *place, enum unpack_format format)
{
	struct archive_walk archive = { job, NULL, format, true, *place };

	if (!check_depth(job))
		return false;
	archive.unpack = unpack_open_seekable(contents, format, &job->err);
	if (!archive.unpack)
		return pgo_fail_within(&job->err, "truncated, or not a %s file",
				       format == UNPACK_ZIP ? "zip" : "7z");
	return walk_layer(&archive);
}

/* Sets *ret, which is to be destroyed after a failure too, and starts `inner` on its data. */
static bool decompress(struct walk_stream *stream, struct unpack **ret, struct walk_stream *inner)
{
	struct walk_job *job = stream->job;
	struct unpack_entry entry;

	*ret = NULL;
	if (!check_depth(job))
		return false;
	*ret = unpack_open_entries(walk_stream_source(stream), UNPACK_COMPRESSED, &job->err);
	*inner = (struct walk_stream){ job, .source = unpack_as_source(*ret), .expands = true };
	if (*ret && unpack_next(*ret, &entry, &job->err) != PGO_STEP_ERROR &&
	    walk_stream_peek(inner))
		return true;
	if (job->err.fault != PGO_E_LIMIT)
		pgo_error_prefix(&job->err, "truncated or damaged");
	return false;
}

static bool walk_compressed(struct walk_stream *stream, const struct walk_place *place,
			    enum expectation expected, bool *known)
{
	struct walk_job *job = stream->job;
	struct walk_stream inner;
	struct unpack *unpack;
	struct pgo_bytes head = stream->head;
	bool ok = decompress(stream, &unpack, &inner);

	job->layers++;
	if (ok) {
		ok = walk_contents(&inner, place, expected, known);
	} else if (job->err.fault != PGO_E_LIMIT && !stream->broken && identify_is_guess(head)) {
		/* It was other data that only began like these formats. */
		*known = false;
		ok = !expected && place->package;
	}
	job->layers--;
	unpack_destroy(unpack);
	return ok;
}

static enum pgo_step read_filter(void *user, struct pgo_bytes *ret, struct pgo_error *err)
{
	return process_filter_read(user, ret, err);
}

/* The payload of rpm 6, and of any package with a file over 4 GiB, has its names in the header. */
static bool walk_rpm_as_tar(struct walk_job *job, struct pgo_bytes package,
			    const struct walk_place *place)
{
	static const char *const command[] = { "rpm2archive", "--nocompression", "-", NULL };
	char *program = process_find(command[0]);

	if (!program)
		return pgo_fail(&job->err, PGO_E_VERSION,
				"its payload can be read only through rpm2archive; install the "
				"package rpm, version 4.17 or later");
	free(program);

	struct process_filter *filter = process_filter_create(command, package, &job->err);
	struct walk_stream tar = { job, .source = { read_filter, filter }, .expands = true };
	bool ok = filter && walk_stream_peek(&tar) && walk_archive(&tar, place, UNPACK_TAR);

	process_filter_destroy(filter);
	return ok;
}

/* rpm2archive stops at the last file, short of the checksum that would show damage. */
static bool verify_payload(struct walk_stream *payload, uint64_t unpacked_before)
{
	if (!walk_stream_drain(payload))
		return false;
	payload->job->unpacked = unpacked_before;
	return true;
}

static bool walk_rpm(struct walk_job *job, struct pgo_bytes package, const struct walk_place *place)
{
	uint64_t unpacked_before = job->unpacked;
	struct walk_stream outer = { job, package }, payload;
	struct unpack *unpack = NULL;
	bool ok = walk_stream_peek(&outer) && decompress(&outer, &unpack, &payload);

	job->layers++;
	if (ok && !payload.head.size)
		ok = pgo_fail(&job->err, PGO_E_TRUNCATED, "truncated: the package has no payload");
	else if (ok && identify_container(payload.head) == CONTAINER_CPIO)
		ok = walk_archive(&payload, place, UNPACK_CPIO);
	else if (ok)
		ok = verify_payload(&payload, unpacked_before) &&
		     walk_rpm_as_tar(job, package, place);
	job->layers--;
	unpack_destroy(unpack);
	return ok;
}

/* Code, and the packages that cannot be read in one pass, are held in memory. */
static bool walk_whole(struct walk_stream *stream, const struct walk_place *place,
		       enum container container)
{
	struct walk_job *job = stream->job;
	walk_buffer buffer = { 0 };
	struct pgo_bytes contents;
	bool ok = walk_stream_load(stream, &buffer, &contents);

	if (ok && container == CONTAINER_RPM)
		ok = walk_rpm(job, contents, place);
	else if (ok && container != CONTAINER_NONE)
		ok = walk_seekable(job, contents, place,
				   container == CONTAINER_ZIP ? UNPACK_ZIP : UNPACK_7Z);
	else if (ok)
		job->walker->visit(job->walker->user, place, contents);
	pgo_vec_deinit(&buffer);
	return ok;
}

/* Sets *known to whether the stream is of a kind that can hold code. */
static bool walk_contents(struct walk_stream *stream, const struct walk_place *place,
			  enum expectation expected, bool *known)
{
	enum container container = identify_container(stream->head);

	if (!expected)
		expected = expectation_by_name(place, stream->head);
	*known = true;
	switch (container) {
	case CONTAINER_COMPRESSED:
		return walk_compressed(stream, place, expected, known);
	case CONTAINER_DEBIAN:
		return walk_archive(stream, place, UNPACK_AR);
	case CONTAINER_TAR:
		return walk_archive(stream, place, UNPACK_TAR);
	case CONTAINER_CPIO:
		return walk_archive(stream, place, UNPACK_CPIO);
	case CONTAINER_RPM:
	case CONTAINER_ZIP:
	case CONTAINER_7Z:
		return walk_whole(stream, place, container);
	case CONTAINER_NONE:
		break;
	}
	if (!expected) {
		*known = is_code(stream->head);
		return !*known || walk_whole(stream, place, CONTAINER_NONE);
	}
	/* A zip file may begin with a script that runs it, and an empty tar file is all zeros. */
	if (expected == EXPECT_ZIP)
		return walk_whole(stream, place, CONTAINER_ZIP);
	if (stream->head.size < TAR_BLOCK)
		return pgo_fail(&stream->job->err, PGO_E_TRUNCATED,
				"truncated, or not the package that its name says");
	return walk_archive(stream, place, UNPACK_TAR);
}

bool walk_file(struct walker *walker, const struct walk_place *place, struct pgo_bytes contents)
{
	struct walk_job job = walk_job_for(walker, contents.size);
	struct walk_stream stream = { &job, contents };
	bool known = true;

	if (!walk_stream_peek(&stream) || !walk_contents(&stream, place, EXPECT_NOTHING, &known)) {
		walker->trouble(walker->user, job.failed_member ? job.failed_member : place->shown,
				&job.err);
		known = true;
	}
	free(job.failed_member);
	return known;
}
