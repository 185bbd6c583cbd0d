// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

#define FORMAT_COMMAND(format) ({				\
	va_list args;						\
	char *formatted;					\
	va_start(args, format);					\
	formatted = g_strdup_vprintf(format, args);		\
	va_end(args);						\
	(char *)keep(formatted);				\
})

void fail(const char *format, ...)
{
	fprintf(stderr, "# %s\n", FORMAT_COMMAND(format));
	_exit(1);
}

void *keep(void *block)
{
	static GSList *kept;

	kept = g_slist_prepend(kept, block);
	return block;
}

static int shell_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

struct outcome try_run(const char *format, ...)
{
	char **argv = (char *[]){ "/bin/sh", "-c", FORMAT_COMMAND(format), NULL };
	struct outcome outcome;
	GError *error = NULL;

	if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &outcome.out,
			  &outcome.err, &outcome.status, &error))
		fail("%s: %s", argv[2], error->message);
	keep(outcome.out);
	keep(outcome.err);
	outcome.status = shell_status(outcome.status);
	return outcome;
}

char *run(const char *format, ...)
{
	char *command = FORMAT_COMMAND(format);
	struct outcome outcome = try_run("%s", command);

	if (outcome.status)
		fail("'%s' ended with %d: %s", command, outcome.status, outcome.err);
	return outcome.out;
}

struct json_object *run_json(const char *format, ...)
{
	char *command = FORMAT_COMMAND(format), *out = run("%s", command);
	struct json_object *object = json_tokener_parse(out);

	if (!object || !g_utf8_validate(out, -1, NULL))
		fail("'%s' did not print JSON in UTF-8", command);
	return keep(object);
}

bool is_refused(const char *cause, const char *format, ...)
{
	char *command = FORMAT_COMMAND(format);
	struct outcome outcome = try_run("%s", command);
	const char *newline = strchr(outcome.err, '\n');

	if ((outcome.status == 1 || outcome.status == 2) && !*outcome.out && newline &&
	    !newline[1] && strstr(outcome.err, cause))
		return true;
	fprintf(stderr, "# '%s' should fail with '%s'; it ended with %d and said: %s%s\n", command,
		cause, outcome.status, outcome.out, outcome.err);
	return false;
}

pid_t run_in_background(const char *format, ...)
{
	char *command = keep(g_strconcat("exec ", FORMAT_COMMAND(format), NULL));
	pid_t child = fork();

	if (!child) {
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	return child;
}

int finish(pid_t child, int signal)
{
	int status;

	if (child <= 0 || (signal && kill(child, signal)) || waitpid(child, &status, 0) != child)
		fail("lost track of process %d", child);
	return shell_status(status);
}

void wait_until(const char *command)
{
	for (int attempt = 0; try_run("%s", command).status; attempt++) {
		if (attempt == 600)
			fail("'%s' never succeeded", command);
		usleep(100000);
	}
}

double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}
