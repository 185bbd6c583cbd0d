// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <unistd.h>

#include "scope.h"
#include "util/quantity.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

void kprof_scope_add_options(struct kprof_scope *scope, GOptionContext *context)
{
	const GOptionEntry options[] = {
		{ "cpu", 'C', 0, G_OPTION_ARG_FILENAME, &scope->cpus_text,
		  "Only these CPUs, such as 0,2-3", "CPUS" },
		{ "pid", 'p', 0, G_OPTION_ARG_FILENAME, &scope->pid_text,
		  "Only this process, its threads and its later children", "PID" },
		{ "cgroup", 0, 0, G_OPTION_ARG_FILENAME, &scope->cgroup_text,
		  "Only tasks in or below this cgroup", "PATH" },
		G_OPTION_ENTRY_NULL
	};

	g_option_context_add_main_entries(context, options, NULL);
}

/* Takes a path as /proc/PID/cgroup shows it, or else a directory. */
static bool open_cgroup(struct kprof_scope *scope, GError **error)
{
	g_autofree char *mounted = g_build_filename(CGROUP_ROOT, scope->cgroup_text, NULL);
	const char *path = g_file_test(mounted, G_FILE_TEST_IS_DIR) ? mounted : scope->cgroup_text;

	scope->cgroup_fd = *scope->cgroup_text ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	return scope->cgroup_fd >= 0 ||
	       kprof_fail(error, "--cgroup '%s': no such directory, here or under " CGROUP_ROOT,
			  scope->cgroup_text);
}

bool kprof_scope_resolve(struct kprof_scope *scope, GError **error)
{
	return (!scope->cpus_text || kprof_parse_cpus("-C", scope->cpus_text, scope->cpus, error)) &&
	       kprof_parse_quantity("-p", scope->pid_text, KPROF_QUANTITY_COUNT, 1, INT32_MAX,
				    &scope->pid, error) &&
	       (!scope->cgroup_text || open_cgroup(scope, error));
}

void kprof_scope_clear(struct kprof_scope *scope)
{
	if (scope->cgroup_fd > 0)
		close(scope->cgroup_fd);
	g_free(scope->cpus_text);
	g_free(scope->pid_text);
	g_free(scope->cgroup_text);
}
