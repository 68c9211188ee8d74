/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "compile/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/vec.h"
#include "launcher/child.h"

enum {
	READ_SIZE = 1 << 16,
	/* clang writes a line in seven pieces. To wake for each of them would slow it down. */
	REST_MILLISECONDS = 5
};

struct relay {
	relay_filter *filter;
	void *user;
	int original;		/* our real standard error */
	struct child_pipe pipe; /* in its place */
	int stop;
	pthread_t thread;

	pthread_mutex_t lock; /* of the filter, and of all that is below */
	PGO_VEC(char) pending;
	struct pgo_out out;
	char buffer[4 * PGO_OUT_MIN_BUFFER];
};

static int write_original(void *user, const char *data, size_t size)
{
	const struct relay *relay = user;

	while (size) {
		ssize_t written = write(relay->original, data, size);

		if (written >= 0) {
			data += written;
			size -= (size_t)written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ relay->original, POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return errno;
		}
	}
	return 0;
}

static void pass_on_unfiltered(struct relay *relay)
{
	if (relay->pending.count)
		pgo_out_bytes(&relay->out, relay->pending.items, relay->pending.count);
	relay->pending.count = 0;
}

/* It does not wait for the end, as a server that the compiler started may keep the stream open. */
static void drain(struct relay *relay)
{
	for (;;) {
		if (!pgo_vec_reserve(&relay->pending, READ_SIZE))
			pass_on_unfiltered(relay);

		char *text = relay->pending.items;
		/* NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): O_NONBLOCK is set */
		ssize_t size = read(relay->pipe.read_end, text + relay->pending.count, READ_SIZE);

		if (size <= 0)
			break;
		relay->pending.count += (size_t)size;

		size_t done = relay->filter(relay->user, text, relay->pending.count, &relay->out);

		relay->pending.count -= done;
		memmove(text, text + done, relay->pending.count);
	}
	pgo_out_flush(&relay->out);
}

void relay_pause(struct relay *relay)
{
	pthread_mutex_lock(&relay->lock);
	drain(relay);
}

void relay_resume(struct relay *relay)
{
	pthread_mutex_unlock(&relay->lock);
}

static void *watch(void *user)
{
	struct relay *relay = user;
	struct pollfd watched[] = { { relay->stop, POLLIN }, { relay->pipe.read_end, POLLIN } };

	while (!watched[0].revents) {
		poll(watched, 2, -1);
		relay_pause(relay);
		relay_resume(relay);
		poll(watched, 1, REST_MILLISECONDS);
	}
	return NULL;
}

static void release(struct relay *relay)
{
	const int descriptors[] = { relay->original, relay->stop };

	for (size_t i = 0; i < PGO_LENGTH(descriptors); i++)
		if (descriptors[i] >= 0)
			close(descriptors[i]);
	child_pipe_deinit(&relay->pipe);
	pgo_vec_deinit(&relay->pending);
	free(relay);
}

static bool start(struct relay *relay)
{
	struct pgo_error err;

	if (relay->original < 0 || relay->stop < 0 ||
	    !pgo_vec_reserve(&relay->pending, READ_SIZE) ||
	    !child_pipe_open(&relay->pipe, STDERR_FILENO, &err))
		return false;
	/* The thread inherits this. */
	child_hold_signals();
	if (pthread_create(&relay->thread, NULL, watch, relay) != 0)
		return false;
	dup2(relay->pipe.write_end, STDERR_FILENO);
	return true;
}

struct relay *relay_create(relay_filter *filter, void *user)
{
	struct relay *relay = malloc(sizeof(*relay));

	if (!relay)
		return NULL;
	*relay = (struct relay){ filter, user, .lock = PTHREAD_MUTEX_INITIALIZER };
	child_pipe_init(&relay->pipe);
	relay->original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	relay->stop = eventfd(0, EFD_CLOEXEC);
	relay->out = pgo_out_over(relay->buffer, sizeof(relay->buffer), write_original, relay);
	if (start(relay))
		return relay;
	release(relay);
	return NULL;
}

void relay_destroy(struct relay *relay)
{
	if (!relay)
		return;
	eventfd_write(relay->stop, 1);
	pthread_join(relay->thread, NULL);
	drain(relay);
	pass_on_unfiltered(relay);
	pgo_out_flush(&relay->out);
	dup2(relay->original, STDERR_FILENO);
	release(relay);
}
