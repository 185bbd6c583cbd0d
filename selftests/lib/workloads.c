// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support.h"
#include "workloads.h"

#define PAGES 64

#define CHECK(call) ({						\
	long result = (long)(call);				\
	if (result == -1)					\
		fail(#call ": %s", g_strerror(errno));		\
	result;							\
})

static void relay(int to, int from, unsigned int rounds)
{
	char byte = 0;

	while (rounds--) {
		CHECK(write(to, &byte, 1));
		CHECK(read(from, &byte, 1));
	}
}

static void close_both(const int ends[2])
{
	close(ends[0]);
	close(ends[1]);
}

void pipe_workload(unsigned int rounds)
{
	int ends[2];

	CHECK(pipe(ends));
	relay(ends[1], ends[0], rounds);
	close_both(ends);
}

void lookup_workload(unsigned int rounds)
{
	int directory = (int)CHECK(open("/dev", O_PATH));
	struct stat file;

	while (rounds--)
		CHECK(fstatat(directory, "shm/../pts/../null", &file, 0));
	close(directory);
}

void fault_workload(unsigned int rounds)
{
	size_t page = getpagesize();

	while (rounds--) {
		char *area = (char *)CHECK(mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE,
						MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

		for (size_t i = 0; i < PAGES; i++)
			area[i * page] = 1;
		munmap(area, PAGES * page);
	}
}

void exec_workload(unsigned int rounds)
{
	while (rounds--) {
		pid_t child = (pid_t)CHECK(fork());

		if (!child)
			_exit(execlp("true", "true", NULL));
		if (finish(child, 0))
			fail("true failed");
	}
}

void tcp_workload(unsigned int rounds)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, {} };
	int listener = (int)CHECK(socket(AF_INET, SOCK_STREAM, 0)), ends[2], on = 1;
	socklen_t size = sizeof(address);

	CHECK(bind(listener, (struct sockaddr *)&address, size));
	CHECK(getsockname(listener, (struct sockaddr *)&address, &size));
	CHECK(listen(listener, 1));
	ends[1] = (int)CHECK(socket(AF_INET, SOCK_STREAM, 0));
	CHECK(setsockopt(ends[1], IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)));
	CHECK(connect(ends[1], (struct sockaddr *)&address, size));
	ends[0] = (int)CHECK(accept(listener, NULL, NULL));
	close(listener);

	relay(ends[1], ends[0], rounds);
	close_both(ends);
}

void switch_workload(unsigned int rounds)
{
	int there[2], back[2];
	pid_t child;
	char byte;

	/* Or a wakeup would sometimes preempt, and the work would differ from run to run. */
	CHECK(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}));
	CHECK(pipe(there));
	CHECK(pipe(back));
	child = (pid_t)CHECK(fork());
	if (!child) {
		close(there[1]);
		while (CHECK(read(there[0], &byte, 1)))
			CHECK(write(back[1], &byte, 1));
		_exit(0);
	}
	relay(there[1], back[0], rounds);
	close_both(there);
	close_both(back);
	finish(child, 0);
	CHECK(sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){}));
}

const struct workload workloads[] = {
	{ "pipes", pipe_workload, 40000 },
	{ "path lookup", lookup_workload, 20000 },
	{ "page faults", fault_workload, 200 },
	{ "fork and exec", exec_workload, 150 },
	{ "loopback TCP", tcp_workload, 5000 },
	{ "context switches", switch_workload, 8000 },
	{}
};

static int compare_doubles(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

double time_vfs_write_ns(void)
{
	double differences[1001];
	char byte = 0;
	int ends[2];

	CHECK(pipe(ends));
	for (size_t i = 0; i < G_N_ELEMENTS(differences); i++) {
		double before = now_ns(), between;

		if (write(ends[0], &byte, 1) != -1)
			fail("a pipe's reading end took a write");
		between = now_ns();
		CHECK(write(ends[1], &byte, 1));
		differences[i] = now_ns() - between - (between - before);
		CHECK(read(ends[0], &byte, 1));
	}
	close_both(ends);
	qsort(differences, G_N_ELEMENTS(differences), sizeof(double), compare_doubles);
	return differences[G_N_ELEMENTS(differences) / 2];
}
