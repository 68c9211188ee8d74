/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "io/process_filter.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "support/memory.h"

enum {
	STREAMS = 3
};

struct process_filter {
	const char *program;
	pid_t child; /* 0 once it has ended */
	/*
	 * Our ends of its standard streams, or -1 once closed. They are sockets, because writing to
	 * a pipe that the program has closed would raise SIGPIPE.
	 */
	struct pollfd streams[STREAMS];
	struct pgo_bytes input; /* what is left of it */
	char message[160];
	uint8_t block[1 << 16];
};

static void close_stream(struct pollfd *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	stream->fd = -1;
}

/* Returns 0 or an errno value. */
static int spawn(struct process_filter *filter, const char *const *arguments)
{
	posix_spawn_file_actions_t actions;
	int theirs[STREAMS], count = 0, error, ends[2];

	must(!posix_spawn_file_actions_init(&actions));
	for (; count < STREAMS && !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
	     count++) {
		filter->streams[count].fd = ends[0];
		theirs[count] = ends[1];
		must(!posix_spawn_file_actions_adddup2(&actions, theirs[count], count));
	}
	error = count < STREAMS ? errno
				: posix_spawnp(&filter->child, arguments[0], &actions, NULL,
					       (char *const *)arguments, environ);
	while (count)
		close(theirs[--count]);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

struct process_filter *process_filter_create(const char *const *arguments, struct pgo_bytes input,
					     struct pgo_error *err)
{
	struct process_filter *filter = memory_array(1, sizeof(*filter));

	filter->program = arguments[0];
	filter->input = input;
	for (int i = 0; i < STREAMS; i++)
		filter->streams[i] = (struct pollfd){ -1, i == STDIN_FILENO ? POLLOUT : POLLIN };

	int error = spawn(filter, arguments);

	if (!error)
		return filter;
	pgo_error_set(err, PGO_E_SYSTEM, "cannot run %s: %s", arguments[0], strerror(error));
	filter->child = 0;
	process_filter_destroy(filter);
	return NULL;
}

static void send_input(struct process_filter *filter)
{
	struct pollfd *stream = &filter->streams[STDIN_FILENO];
	ssize_t sent = send(stream->fd, filter->input.data, filter->input.size,
			    MSG_DONTWAIT | MSG_NOSIGNAL);

	if (sent > 0) {
		filter->input.data += sent;
		filter->input.size -= (size_t)sent;
	}
	if (!filter->input.size || (sent < 0 && errno != EAGAIN))
		close_stream(stream);
}

/* Into the block. Closes the stream at its end. */
static size_t receive(struct process_filter *filter, int number)
{
	struct pollfd *stream = &filter->streams[number];
	ssize_t size = TEMP_FAILURE_RETRY(read(stream->fd, filter->block, sizeof(filter->block)));

	if (size > 0)
		return (size_t)size;
	close_stream(stream);
	return 0;
}

static void receive_message(struct process_filter *filter)
{
	size_t size = receive(filter, STDERR_FILENO), length = strlen(filter->message);

	memcpy(filter->message + length, filter->block,
	       PGO_MIN(size, sizeof(filter->message) - 1 - length));
}

static enum pgo_step finish(struct process_filter *filter, struct pgo_error *err)
{
	int status = 0;

	close_stream(&filter->streams[STDIN_FILENO]);
	if (filter->child && TEMP_FAILURE_RETRY(waitpid(filter->child, &status, 0)) < 0)
		status = -1;
	filter->child = 0;
	if (!status)
		return PGO_STEP_END;
	pgo_error_set(err, PGO_E_MALFORMED, "%s failed%s%.*s", filter->program,
		      *filter->message ? ": " : "", (int)strcspn(filter->message, "\n"),
		      filter->message);
	return PGO_STEP_ERROR;
}

enum pgo_step process_filter_read(struct process_filter *filter, struct pgo_bytes *ret,
				  struct pgo_error *err)
{
	const struct pollfd *streams = filter->streams;

	while (streams[STDOUT_FILENO].fd >= 0 || streams[STDERR_FILENO].fd >= 0) {
		if (TEMP_FAILURE_RETRY(poll(filter->streams, STREAMS, -1)) < 0) {
			pgo_error_set_errno(err, "cannot wait for output");
			return PGO_STEP_ERROR;
		}
		if (streams[STDIN_FILENO].revents)
			send_input(filter);
		if (streams[STDERR_FILENO].revents)
			receive_message(filter);
		if (streams[STDOUT_FILENO].revents) {
			*ret = (struct pgo_bytes){ filter->block, receive(filter, STDOUT_FILENO) };
			if (ret->size)
				return PGO_STEP_ITEM;
		}
	}
	return finish(filter, err);
}

void process_filter_destroy(struct process_filter *filter)
{
	if (!filter)
		return;
	if (filter->child) {
		kill(filter->child, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(filter->child, NULL, 0));
	}
	for (int i = 0; i < STREAMS; i++)
		close_stream(&filter->streams[i]);
	free(filter);
}
