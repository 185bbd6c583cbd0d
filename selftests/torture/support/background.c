// SPDX-License-Identifier: GPL-2.0
/* Processes and threads that keep a test company. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "torture.h"

static struct { atomic_bool ending; } *shared;
static GSList *children, *sleepers;
static int alarm_pipe[2];
static atomic_uint asleep;

void repeat_in_background(void (*round)(void))
{
	pid_t child;

	if (!shared)
		shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		do
			round();
		while (!shared->ending);
		_exit(0);
	}
	children = g_slist_prepend(children, GINT_TO_POINTER(child));
}

void end_background(void)
{
	shared->ending = true;
	for (; children; children = g_slist_delete_link(children, children))
		if (finish(GPOINTER_TO_INT(children->data), 0))
			fail("a process in the background failed");
	shared->ending = false;
}

static void *sleep_until_woken(void *)
{
	char byte;

	fixture(FIXTURE_TAIL_CALLS, 1);
	asleep++;
	if (read(alarm_pipe[0], &byte, 1))
		fail("a sleeper's read did not return 0");
	return NULL;
}

void start_sleepers(unsigned int count)
{
	pthread_attr_t small;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 32 << 10);
	pthread_attr_setguardsize(&small, 0);
	fixture(FIXTURE_TAIL_CALLS, 0);
	if (pipe(alarm_pipe))
		fail("cannot make a pipe");
	for (unsigned int i = 0; i < count; i++) {
		pthread_t thread;

		if (pthread_create(&thread, &small, sleep_until_woken, NULL))
			fail("cannot create thread %u", i);
		sleepers = g_slist_prepend(sleepers, GSIZE_TO_POINTER(thread));
	}
	while (asleep < count)
		sched_yield();
}

void wake_sleepers(void)
{
	close(alarm_pipe[1]);
	for (; sleepers; sleepers = g_slist_delete_link(sleepers, sleepers))
		pthread_join(GPOINTER_TO_SIZE(sleepers->data), NULL);
	close(alarm_pipe[0]);
	asleep = 0;
}
