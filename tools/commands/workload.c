// SPDX-License-Identifier: GPL-2.0
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/progress.h"
#include "util/quantity.h"
#include "workload.h"

#define NS_PER_SECOND	1000000000ULL

struct kprof_workload *kprof_workload_new(GOptionContext *context)
{
	struct kprof_workload *workload = g_new0(struct kprof_workload, 1);
	const GOptionEntry options[] = {
		{ "duration", 'd', 0, G_OPTION_ARG_FILENAME, &workload->duration_text,
		  "End after this long, such as 10, 500ms or 2h", "SECS" },
		G_OPTION_ENTRY_NULL
	};

	g_option_context_add_main_entries(context, options, NULL);
	/* What follows the command's name is the command's. */
	g_option_context_set_strict_posix(context, TRUE);
	return workload;
}

bool kprof_workload_prepare(struct kprof_workload *workload,
			    const struct kprof_invocation *invocation, GError **error)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
	g_autofree char *program = NULL;
	struct sigaction hangup;

	if (!kprof_parse_quantity("-d", workload->duration_text, KPROF_QUANTITY_NS, 1000000,
				  KPROF_MAX_DURATION_NS, &workload->duration_ns, error))
		return false;
	if (invocation->argc) {
		if (workload->duration_ns)
			return kprof_fail_usage(error, "give -d or a command, not both");
		workload->command = invocation->argv;
		program = g_find_program_in_path(workload->command[0]);
		if (!program)
			return kprof_fail(error, "cannot run '%s': no such executable",
					  workload->command[0]);
	}

	sigemptyset(&workload->signals);
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		sigaddset(&workload->signals, signals[i]);
	/* A blocked signal is delivered even if ignored, which would defeat nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler == SIG_IGN)
		sigdelset(&workload->signals, SIGHUP);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &workload->signals, &workload->old_mask);
	return true;
}

bool kprof_workload_start(struct kprof_workload *workload, GError **error)
{
	posix_spawnattr_t attributes;
	int err;

	workload->started_us = g_get_monotonic_time();
	if (!workload->command)
		return true;
	/* The terminal is the command's. */
	kprof_progress_stop();
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &workload->old_mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	err = posix_spawnp(&workload->child, workload->command[0], NULL, &attributes,
			   workload->command, environ);
	posix_spawnattr_destroy(&attributes);
	return !err ||
	       kprof_fail(error, "cannot run '%s': %s", workload->command[0], g_strerror(err));
}

uint64_t kprof_workload_elapsed_ns(const struct kprof_workload *workload)
{
	return (g_get_monotonic_time() - workload->started_us) * 1000;
}

static bool reap(struct kprof_workload *workload, int flags)
{
	int status;

	if (!workload->child || waitpid(workload->child, &status, flags) <= 0)
		return false;
	workload->child = 0;
	workload->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return true;
}

bool kprof_workload_wait(struct kprof_workload *workload, uint64_t elapsed_ns)
{
	bool last = workload->duration_ns && workload->duration_ns <= elapsed_ns;
	uint64_t until_ns = last ? workload->duration_ns : elapsed_ns, left_ns;

	do {
		struct timespec timeout;
		siginfo_t signal;

		left_ns = until_ns - MIN(until_ns, kprof_workload_elapsed_ns(workload));
		timeout.tv_sec = (time_t)(left_ns / NS_PER_SECOND);
		timeout.tv_nsec = (long)(left_ns % NS_PER_SECOND);
		if (sigtimedwait(&workload->signals, &signal, &timeout) < 0)
			continue;
		if (signal.si_signo == SIGCHLD) {
			if (reap(workload, WNOHANG))
				return false;
			continue;
		}
		/* One from the terminal has reached the command by itself. */
		if (workload->child && signal.si_code != SI_KERNEL)
			kill(workload->child, signal.si_signo);
		return false;
	} while (left_ns);
	return !last;
}

int kprof_workload_finish(struct kprof_workload *workload)
{
	sigprocmask(SIG_SETMASK, &workload->old_mask, NULL);
	reap(workload, 0);
	return workload->exit_status;
}

void kprof_workload_free(struct kprof_workload *workload)
{
	g_free(workload->duration_text);
	g_free(workload);
}
