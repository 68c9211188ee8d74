/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/before_link.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * Each holds "INODE PATH" for a pipe. A path in /proc gets past programs that close descriptors,
 * and the inode shows that the process is still the one that was meant.
 */
#define ENV_REQUEST "PGOMETA_PRELOAD_REQUEST"
#define ENV_REPLY "PGOMETA_PRELOAD_REPLY"

static void publish(struct environment *environment, const char *variable, int fd)
{
	char text[sizeof("18446744073709551615 /proc/-2147483648/fd/-2147483648")];
	struct stat status = { 0 };

	fstat(fd, &status);
	snprintf(text, sizeof(text), "%ju /proc/%d/fd/%d", (uintmax_t)status.st_ino, getpid(), fd);
	environment_set(environment, variable, text);
}

static int open_published(const char *variable, int mode)
{
	const char *text = getenv(variable);
	struct stat status;
	char *path;

	if (!text)
		return -1;

	ino_t inode = strtoull(text, &path, 10);

	path += strspn(path, " ");
	if (stat(path, &status) != 0 || !S_ISFIFO(status.st_mode) || status.st_ino != inode)
		return -1;
	return open(path, mode | O_CLOEXEC);
}

/* A request is the objects' names, each with its NUL, and then a newline. */
static void serve(void *user)
{
	struct before_link *server = user;
	struct pgo_bytes request = pgo_writer_bytes(&server->request.data);
	const char *text = (const char *)request.data;
	bool complete = request.size && text[request.size - 1] == '\n' &&
			(request.size == 1 || !text[request.size - 2]);
	word_list objects = { 0 };
	bool ok = complete;

	if (server->reply.read_end < 0 || (!complete && !server->request.data.failed))
		return;
	for (size_t at = 0; ok && at + 1 < request.size; at += strlen(text + at) + 1)
		ok = pgo_vec_push(&objects, text + at);
	if (ok)
		server->hook->run(server->hook->user, &objects);
	pgo_vec_deinit(&objects);
	/* The end of the pipe is the reply. */
	child_pipe_deinit(&server->reply);
	child_pipe_init(&server->reply);
	/* Waiting for a child of its own, the hook may have taken the driver's signal too. */
	kill(getpid(), SIGCHLD);
}

bool before_link_init(struct before_link *server, const struct before_link_hook *hook,
		      struct environment *environment, struct child *child, struct pgo_error *err)
{
	server->hook = hook;
	child_pipe_init(&server->request);
	child_pipe_init(&server->reply);
	if (!hook)
		return true;
	if (!child_pipe_open(&server->request, -1, err) ||
	    !child_pipe_open(&server->reply, -1, err))
		return false;
	publish(environment, ENV_REQUEST, server->request.write_end);
	publish(environment, ENV_REPLY, server->reply.read_end);
	child->pipes = &server->request;
	child->pipe_count = 1;
	child->on_data = serve;
	child->user = server;
	return true;
}

void before_link_deinit(struct before_link *server)
{
	child_pipe_deinit(&server->request);
	child_pipe_deinit(&server->reply);
}

static bool send_request(int fd, const word_list *arguments)
{
	for (size_t i = 0; i < arguments->count; i++)
		if (pgo_ends_with(arguments->items[i], ".o") &&
		    dprintf(fd, "%s%c", arguments->items[i], '\0') < 0)
			return false;
	return write(fd, "\n", 1) == 1;
}

void before_link_wait(const word_list *arguments)
{
	int reply = open_published(ENV_REPLY, O_RDONLY);
	int request = reply < 0 ? -1 : open_published(ENV_REQUEST, O_WRONLY);
	char none;

	if (request >= 0) {
		if (send_request(request, arguments))
			(void)!read(reply, &none, 1);
		close(request);
	}
	if (reply >= 0)
		close(reply);
}
