/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The part of the walk that opens packages. Compression is a layer of its own, and each layer is
 * read to its end, because a reader of tar or cpio alone would stop short of damage in the tail.
 */
#include <fnmatch.h>
#include <inttypes.h>

#include "base/fail.h"
#include "check/walk.h"
#include "elf/archive.h"
#include "elf/object.h"
#include "io/identify.h"
#include "io/unpack.h"
#include "support/memory.h"

enum {
	HEAD_SIZE = 512, /* a tar header */
	/* A header can claim any size, so past this the memory comes only with the data. */
	MAX_RESERVED = 128 << 20
};

/* The walk of one file on disk. */
struct job {
	struct walker *walker;
	uint64_t unpacked, max_unpacked;
	unsigned layers;
	char *culprit; /* the innermost name that the error is about */
	struct pgo_error err;
};

/* A file's contents, of which the start has been looked at. */
struct stream {
	struct job *job;
	struct unpack *rest; /* NULL if there is no more than `next` */
	bool expands;	     /* `rest` decompresses */
	struct pgo_count size;
	struct pgo_bytes head, next; /* not yet passed on */
	uint8_t head_bytes[HEAD_SIZE];
};

static bool check_room(const struct job *job, uint64_t size, struct pgo_error *err)
{
	if (size > job->max_unpacked - job->unpacked)
		return pgo_fail(err, PGO_E_LIMIT,
				"unpacks to more than its limit of %" PRIu64
				" bytes; see --max-member-size",
				job->max_unpacked);
	return true;
}

static bool charge(struct job *job, uint64_t size, struct pgo_error *err)
{
	if (!check_room(job, size, err))
		return false;
	job->unpacked += size;
	return true;
}

static bool check_member_size(struct job *job, uint64_t size)
{
	if (size > job->walker->max_member_size)
		return pgo_fail(&job->err, PGO_E_LIMIT,
				"is larger than the limit of %" PRIu64
				" bytes for a member; see --max-member-size",
				job->walker->max_member_size);
	return true;
}

static enum pgo_step read_stream(void *user, struct pgo_bytes *ret, struct pgo_error *err)
{
	struct stream *stream = user;
	struct pgo_bytes *held = stream->head.size ? &stream->head : &stream->next;

	if (held->size) {
		*ret = *held;
		held->size = 0;
		return PGO_STEP_ITEM;
	}

	enum pgo_step step = stream->rest ? unpack_read(stream->rest, ret, err) : PGO_STEP_END;

	if (step == PGO_STEP_ITEM && stream->expands && !charge(stream->job, ret->size, err))
		return PGO_STEP_ERROR;
	return step;
}

static bool read_head(struct stream *stream)
{
	enum pgo_step step = PGO_STEP_ITEM;
	struct pgo_bytes piece;
	size_t size = 0;

	while (size < HEAD_SIZE &&
	       (step = read_stream(stream, &piece, &stream->job->err)) == PGO_STEP_ITEM) {
		size_t part = PGO_MIN(piece.size, HEAD_SIZE - size);

		memcpy(stream->head_bytes + size, piece.data, part);
		size += part;
		stream->next = (struct pgo_bytes){ piece.data + part, piece.size - part };
	}
	stream->head = (struct pgo_bytes){ stream->head_bytes, size };
	return step != PGO_STEP_ERROR;
}

static bool drain(struct stream *stream)
{
	struct pgo_bytes piece;
	enum pgo_step step;

	while ((step = read_stream(stream, &piece, &stream->job->err)) == PGO_STEP_ITEM)
		continue;
	return step == PGO_STEP_END;
}

static bool visit_code(struct stream *stream, const struct walk_place *place)
{
	struct job *job = stream->job;
	PGO_VEC(uint8_t) contents = { 0 };
	struct pgo_bytes piece;
	enum pgo_step step;

	vec_reserve(&contents, stream->size.known ? PGO_MIN(stream->size.value, MAX_RESERVED) : 0);
	memory_advise_huge_pages(contents.items, contents.capacity);
	while ((step = read_stream(stream, &piece, &job->err)) == PGO_STEP_ITEM &&
	       check_member_size(job, contents.count + piece.size)) {
		vec_reserve(&contents, piece.size);
		memcpy(contents.items + contents.count, piece.data, piece.size);
		contents.count += piece.size;
	}
	if (step == PGO_STEP_END)
		job->walker->visit(job->walker->user, place,
				   (struct pgo_bytes){ contents.items, contents.count });
	pgo_vec_deinit(&contents);
	return step == PGO_STEP_END;
}

/* So that such a file does not pass for being too damaged to recognise. */
static bool is_named_as_package(const struct walk_place *place, struct pgo_bytes head)
{
	static const char *const endings[] = { ".deb",	  ".ddeb",    ".udeb",	  ".rpm",
					       ".tar",	  ".tgz",     ".txz",	  ".tar.gz",
					       ".tar.xz", ".tar.bz2", ".tar.zst", ".tar.lz4" };

	/* Text such as README.rpm and Dockerfile.deb is about packages. */
	static const char notes[] =
		"@(*file|readme*|install*|build*|change*|howto*|news|notes|todo).@(deb|rpm)";
	const char *name = basename(place->path);
	bool is_text = head.size && !pgo_archive_has_magic(head) &&
		       !memchr(head.data, '\0', PGO_MIN(head.size, HEAD_SIZE));

	if (pgo_is_elf(head) || (is_text && fnmatch(notes, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0))
		return false;
	for (size_t i = 0; i < PGO_LENGTH(endings); i++)
		if (pgo_ends_with(name, endings[i]))
			return true;
	return false;
}

/* What is expected of a stream, by its name or by what holds it. */
enum expectation {
	EXPECT_NOTHING,
	EXPECT_PACKAGE,
	EXPECT_PAYLOAD /* of an rpm package */
};

static bool walk_stream(struct stream *stream, const struct walk_place *place,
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

/* Sparse holes are the only bytes that do not come through a decompressor or from the disk. */
static bool check_entry(struct job *job, const struct unpack_entry *entry, bool compressed)
{
	uint64_t size = entry->size.value;

	return check_member_size(job, size) && (!compressed || check_room(job, size, &job->err)) &&
	       (!entry->is_sparse || charge(job, size, &job->err));
}

static bool is_code(struct pgo_bytes head)
{
	return pgo_is_elf(head) || (pgo_archive_has_magic(head) && !identify_debian_package(head));
}

/*
 * Of a file's names, only one has the contents. If that one is passed over, the others cannot be
 * checked, which matters only for code.
 */
static bool pass_over(struct stream *stream, const struct walk_place *first, bool is_first)
{
	struct walker *walker = stream->job->walker;

	if (!read_head(stream))
		return false;
	if (!is_code(stream->head))
		return true;
	walker->skip_member(walker->user, first);
	if (!is_first && walker->accepts(walker->user, first))
		walker->hard_link(walker->user, first, first);
	return true;
}

static bool walk_member(const struct stream *outer, struct unpack *unpack,
			const struct unpack_entry *entry, const struct walk_place *package)
{
	struct job *job = outer->job;
	struct walker *walker = job->walker;
	struct walk_place place = place_member(package, entry->name);
	struct stream stream = { job, unpack, .size = entry->size };
	struct walk_place first = entry->same_as ? place_member(package, entry->same_as) : place;
	bool accepted = walker->accepts(walker->user, &place), ok = true, known;

	if (accepted && entry->same_as)
		walker->hard_link(walker->user, &place, &first);
	if (entry->is_file && entry->size.value)
		ok = accepted ? check_entry(job, entry, outer->expands) && read_head(&stream) &&
					walk_stream(&stream, &place, EXPECT_NOTHING, &known)
			      : pass_over(&stream, &first, !entry->same_as);
	if (entry->same_as)
		free((char *)first.shown);
	if (!ok && !job->culprit)
		job->culprit = memory_printf("%s", place.shown);
	free((char *)place.shown);
	return ok;
}

static bool walk_members(struct stream *stream, struct unpack *unpack,
			 const struct walk_place *place)
{
	struct walk_place package = *place;
	struct unpack_entry entry;
	enum pgo_step step;

	package.package = ++stream->job->walker->packages;
	while ((step = unpack_next(unpack, &entry, &stream->job->err)) == PGO_STEP_ITEM)
		if (!walk_member(stream, unpack, &entry, &package))
			return false;
	return step == PGO_STEP_END;
}

static bool walk_debian(struct job *job, struct unpack *unpack, const struct walk_place *place)
{
	struct unpack_entry entry;
	enum pgo_step step;
	bool has_data = false, known;

	while ((step = unpack_next(unpack, &entry, &job->err)) == PGO_STEP_ITEM) {
		struct stream stream = { job, unpack };

		if (!pgo_starts_with(entry.name, "data.tar"))
			continue;
		has_data = true;
		if (!read_head(&stream) || !walk_stream(&stream, place, EXPECT_PACKAGE, &known))
			return false;
	}
	if (step != PGO_STEP_END)
		return false;
	if (!has_data)
		return pgo_fail(&job->err, PGO_E_TRUNCATED,
				"truncated: the package has no data.tar");
	return true;
}

static struct unpack *open_layer(struct stream *stream, enum unpack_format format)
{
	struct job *job = stream->job;

	if (job->layers < MAX_LAYERS)
		return unpack_open_entries((struct unpack_source){ read_stream, stream }, format,
					   &job->err);
	pgo_error_set(&job->err, PGO_E_LIMIT,
		      "is nested past the limit of %d layers of archives and compression",
		      MAX_LAYERS);
	return NULL;
}

static bool walk_archive(struct stream *stream, const struct walk_place *place,
			 enum unpack_format format)
{
	struct job *job = stream->job;
	struct unpack *unpack = open_layer(stream, format);

	job->layers++;

	bool ok = unpack && (format == UNPACK_AR ? walk_debian(job, unpack, place)
						 : walk_members(stream, unpack, place));

	job->layers--;
	unpack_destroy(unpack);
	return ok && drain(stream);
}

static bool walk_compressed(struct stream *stream, const struct walk_place *place,
			    enum expectation expected, bool *known)
{
	struct job *job = stream->job;
	struct stream inner = { job, open_layer(stream, UNPACK_COMPRESSED), .expands = true };
	struct unpack_entry entry;
	bool ok = inner.rest && unpack_next(inner.rest, &entry, &job->err) == PGO_STEP_ITEM &&
		  read_head(&inner);

	job->layers++;
	if (ok) {
		ok = walk_stream(&inner, place, expected, known);
	} else if (job->err.fault != PGO_E_LIMIT) {
		/* An empty or damaged manual page is not our concern. */
		*known = false;
		ok = !expected && place->package;
		pgo_error_prefix(&job->err, "truncated or damaged");
	}
	job->layers--;
	unpack_destroy(inner.rest);
	return ok;
}

/* Sets *known to whether the stream is of a kind that can hold code. */
static bool walk_stream(struct stream *stream, const struct walk_place *place,
			enum expectation expected, bool *known)
{
	enum container container = identify_container(stream->head);

	if (!expected && is_named_as_package(place, stream->head))
		expected = EXPECT_PACKAGE;
	*known = true;
	if (container == CONTAINER_RPM)
		return walk_compressed(stream, place, EXPECT_PAYLOAD, known);
	if (container == CONTAINER_COMPRESSED)
		return walk_compressed(stream, place, expected, known);
	if (container == CONTAINER_DEBIAN)
		return walk_archive(stream, place, UNPACK_AR);
	if (container == CONTAINER_CPIO || expected == EXPECT_PAYLOAD)
		return walk_archive(stream, place, UNPACK_CPIO);
	if (!expected && is_code(stream->head))
		return visit_code(stream, place);
	*known = container == CONTAINER_TAR || expected;
	if (!*known)
		return true;
	/* An empty tar file, or one from before POSIX, has no magic number. */
	if (container != CONTAINER_TAR && stream->head.size < HEAD_SIZE)
		return pgo_fail(&stream->job->err, PGO_E_TRUNCATED,
				"truncated, or not the package that its name says");
	return walk_archive(stream, place, UNPACK_TAR);
}

bool walk_file(struct walker *walker, const struct walk_place *place, struct pgo_bytes contents)
{
	struct job job = { walker,
			   .max_unpacked = PGO_MAX(walker->max_member_size,
						   (uint64_t)contents.size * MAX_EXPANSION) };
	struct stream stream = { &job, .next = contents };
	bool known = true;

	if (is_code(contents) && !is_named_as_package(place, contents)) {
		walker->visit(walker->user, place, contents);
	} else if (!read_head(&stream) || !walk_stream(&stream, place, EXPECT_NOTHING, &known)) {
		walker->trouble(walker->user, job.culprit ? job.culprit : place->shown, &job.err);
		known = true;
	}
	free(job.culprit);
	return known;
}
