// SPDX-License-Identifier: GPL-2.0
/* Working the real module and the fixture. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "support.h"

void load_kprof(void)
{
	run(access("/sys/module/kprof", F_OK) ? "insmod \"$MODULES/kprof.ko\"" : "kprofctl reset");
}

void start(const char *options)
{
	struct outcome outcome;

	load_kprof();
	/* On a slow host, unpatching every function takes longer than a stop waits. */
	for (int attempt = 0; attempt < 600; attempt++) {
		outcome = try_run("kprofctl start %s", options);
		if (!strstr(outcome.err, "still leaving ftrace"))
			break;
		usleep(100000);
	}
	if (outcome.status)
		fail("'kprofctl start %s' ended with %d: %s", options, outcome.status, outcome.err);
}

static struct json_object *balanced_report(const char *command)
{
	struct json_object *report = run_json("%s", command);

	if (!is_accounted_for(report))
		fail("the report's counts do not add up");
	return report;
}

struct json_object *stop_and_report(void)
{
	return balanced_report("kprofctl stop && kprofctl dump >/dev/null && kprofctl report --json");
}

pid_t start_recording(const char *options)
{
	pid_t recorder;

	load_kprof();
	unlink("kprof.data");
	recorder = run_in_background("kprofctl record %s >/dev/null 2>&1", options);
	wait_until("test -e kprof.data");
	return recorder;
}

struct json_object *finish_recording(pid_t recorder)
{
	int status = finish(recorder, SIGINT);

	if (status)
		fail("record ended with %d", status);
	return balanced_report("kprofctl report --json");
}

void set_second_cpu(bool online)
{
	write_file("/sys/devices/system/cpu/cpu1/online", online ? "1" : "0");
	if (online)
		usleep(1500000);
}

void move_to_cpu(int cpu)
{
	cpu_set_t set = {};

	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		fail("cannot move to CPU %d", cpu);
}

long fixture(enum fixture_operation operation, unsigned long argument)
{
	static int device;
	long result;

	if (!device)
		device = open("/dev/kprof_fixture", O_RDWR | O_CLOEXEC);
	result = ioctl(device, FIXTURE_REQUEST(operation), argument);
	if (result < 0)
		fail("fixture operation %d: %s", operation, g_strerror(errno));
	return result;
}

pid_t fixture_in_child(const char *name, enum fixture_operation operation, unsigned long argument)
{
	pid_t child = fork();

	if (!child) {
		/* If it outlived a failed test, it would keep the runner waiting for its output. */
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		prctl(PR_SET_NAME, name);
		fixture(operation, argument);
		_exit(0);
	}
	return child;
}

void reload_twins(const char *colours)
{
	run("for twin in %s; do insmod \"$MODULES/selftests/fixture/kprof_$twin.ko\" && rmmod kprof_$twin || exit; done",
	    colours);
}

void write_file(const char *path, const char *content)
{
	int fd = open(path, O_WRONLY | O_TRUNC | O_CREAT | O_CLOEXEC, 0644);

	if (fd < 0 || write(fd, content, strlen(content)) < 0)
		fail("cannot write '%s' to %s: %s", content, path, g_strerror(errno));
	close(fd);
}
