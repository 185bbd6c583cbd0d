// SPDX-License-Identifier: GPL-2.0
/* A thread draws the line, because much of the waiting is inside one system or library call. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "progress.h"
#include "terminal.h"

#define ERASE_LINE "\r\033[K"

static GThread *thread;
static GAsyncQueue *stop_requests;
static FILE *screen;	/* the real stderr, while the thread runs */
/* Under the lock. */
static GMutex lock;
static char activity[48] = "working";
static bool shown;

/* Stands in for stderr, so that every message takes the place of the line. */
static ssize_t write_message([[maybe_unused]] void *cookie, const char *bytes, size_t size)
{
	g_mutex_lock(&lock);
	if (shown)
		fputs(ERASE_LINE, screen);
	shown = false;
	fwrite(bytes, 1, size, screen);
	g_mutex_unlock(&lock);
	return (ssize_t)size;
}

static void *draw_each_second(void *)
{
	int64_t start_us = g_get_monotonic_time();

	while (!g_async_queue_timeout_pop(stop_requests, G_USEC_PER_SEC)) {
		/* The prompt belongs to the shell while this is a background job. */
		if (tcgetpgrp(STDERR_FILENO) != getpgrp())
			continue;
		g_mutex_lock(&lock);
		fprintf(screen, ERASE_LINE "%s: %s (%d s)", g_get_prgname(), activity,
			(int)((g_get_monotonic_time() - start_us) / G_USEC_PER_SEC));
		shown = true;
		g_mutex_unlock(&lock);
	}
	return NULL;
}

void kprof_progress_start(void)
{
	sigset_t all, previous;
	struct stat out;

	/* What reads the pipe, such as a pager, is likely to draw on the same terminal. */
	if (!kprof_terminal_takes_escapes(STDERR_FILENO) || fstat(STDOUT_FILENO, &out) ||
	    S_ISFIFO(out.st_mode) || S_ISSOCK(out.st_mode))
		return;
	screen = stderr;
	stderr = fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_message });
	setlinebuf(stderr);

	/* Signals are for the main thread, which may wait for them. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &previous);
	stop_requests = g_async_queue_new();
	thread = g_thread_new("progress", draw_each_second, NULL);
	pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void kprof_progress_set(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_mutex_lock(&lock);
	g_vsnprintf(activity, sizeof(activity), format, args);
	g_mutex_unlock(&lock);
	va_end(args);
}

void kprof_progress_stop(void)
{
	if (!thread)
		return;
	g_async_queue_push(stop_requests, thread);
	g_thread_join(g_steal_pointer(&thread));
	g_async_queue_unref(stop_requests);
	fclose(stderr);
	stderr = screen;
	write_message(NULL, "", 0);
}
