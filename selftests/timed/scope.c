// SPDX-License-Identifier: GPL-2.0
/* -p and --cgroup, under each engine. */
#include <pthread.h>
#include <sys/wait.h>

#include "lib/test.h"

#define GROUP	"/sys/fs/cgroup/kprof"
#define THREADS	200

static const char *const engines[] = {
	"-e timer --hz 10k",
#ifdef __x86_64__
	"--hz 10M --only 'fixture_*'",
#endif
};

static void *split_in_thread(void *rounds)
{
	fixture(FIXTURE_SPLIT, (unsigned long)rounds);
	return NULL;
}

/* 300 rounds of the split are in scope, and the ladder is not. */
static bool has_only_the_split(struct json_object *report)
{
	return is_near("the split", number(function(report, "fixture_split"), "/total_ns"), 3.1e7, 2e6) &&
	       !find_function(report, "fixture_100000");
}

TEST(a_process_with_its_threads_and_later_children)
{
	for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
		pid_t earlier_child = fork();
		pthread_t thread;

		if (!earlier_child) {
			raise(SIGSTOP);
			_exit((int)fixture(FIXTURE_LADDER, 100));
		}
		ASSERT_EQ(earlier_child, waitpid(earlier_child, NULL, WUNTRACED));
		start(keep(g_strdup_printf("%s -p %d", engines[i], getpid())));
		EXPECT_EQ(0, finish(earlier_child, SIGCONT));
		fixture(FIXTURE_SPLIT, 100);
		pthread_create(&thread, NULL, split_in_thread, (void *)100);
		pthread_join(thread, NULL);
		finish(fixture_in_child("later", FIXTURE_SPLIT, 100), 0);
		EXPECT_TRUE(has_only_the_split(stop_and_report()));
	}
	EXPECT_TRUE(is_refused("-p '4000000': no such process", "kprofctl start -p 4000000"));
}

TEST(a_cgroup_with_those_below_it)
{
	/* The kernel gives children the perf_event controller only once the root has changed. */
	run("echo +pids >/sys/fs/cgroup/cgroup.subtree_control && mkdir -p " GROUP "/inner");
	for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
		start(keep(g_strdup_printf("%s --cgroup %s", engines[i], i ? GROUP : "/kprof")));
		fixture(FIXTURE_LADDER, 100);
		write_file(GROUP "/inner/cgroup.procs", "0");
		finish(fixture_in_child("inside", FIXTURE_SPLIT, 300), 0);
		write_file(GROUP "/../cgroup.procs", "0");
		EXPECT_TRUE(has_only_the_split(stop_and_report()));
	}
	EXPECT_TRUE(is_refused("no such directory", "kprofctl start --cgroup nowhere"));
	EXPECT_TRUE(is_refused("not a cgroup v2 directory", "kprofctl start --cgroup /usr"));
	EXPECT_EXACTLY(0, number(run_json("kprofctl stat --json -e page-faults --cgroup kprof /bin/true"),
				 "/counts/0/count"));
}

TEST(every_one_of_200_busy_threads_appears)
{
	pthread_t threads[THREADS];

	start("-e timer --hz 10k");
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, split_in_thread, (void *)5);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	stop_and_report();
	EXPECT_STREQ("200\n", run("kprofctl report --view samples | grep fixture_split | cut -c22-29 | sort -u | wc -l"));
}

TEST_HARNESS_MAIN
