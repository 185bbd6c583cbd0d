// SPDX-License-Identifier: GPL-2.0
/* The allocation engine against the fixture's known patterns, and against slabinfo. */
#include "lib/allocations.h"
#include "lib/test.h"
#include "lib/workloads.h"

#define FIGURES "/tot_bytes_allocd /tot_blocks_allocd /max_bytes_live /max_blocks_live /end_bytes_live /end_blocks_live /deaths"

/* The one site whose innermost function is @name, whoever called that. */
static struct json_object *site(struct json_object *report, const char *name)
{
	struct json_object *found = NULL;

	for (struct json_object **site = elements(report, "/sites"); *site; site++) {
		if (strcmp(text(*site, "/stack/0"), name) != 0)
			continue;
		if (found)
			fail("%s has several sites", name);
		found = *site;
	}
	if (!found)
		fail("%s has no site", name);
	return found;
}

/* Each line of @table has a site's innermost function, and then its FIGURES. */
static bool has_sites(struct json_object *report, const char *table)
{
	g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
	struct json_object *sites = keep(json_object_new_array());
	const char *found;
	bool right = true;

	for (char **line = lines; *line; line++)
		json_object_array_add(sites, site(report, keep(g_strndup(*line, strcspn(*line, " ")))));
	found = table_of(sites, "", "/stack/0 " FIGURES);
	for (char **line = lines; *line; line++)
		right &= contains(found, keep(g_strconcat(*line, "|", NULL)));
	return right;
}

static const char *winner(const char *key)
{
	return text(report_sites(keep(g_strdup_printf("--image kprof_allocations --sort-by %s", key))),
		    "/sites/0/stack/0");
}

TEST(each_key_has_its_own_winner)
{
	struct json_object *report, *large;

	load_allocations();
	allocate(PATTERN_HOLD, 10);
	start("--alloc");
	allocate(PATTERN_RELEASE, 0);
	allocate(PATTERN_WINNERS, 0);
	allocate(PATTERN_HOLD, 20000);
	EXPECT_STREQ("alloc", text(stop_and_report(), "/engine"));
	report = report_sites("");

	EXPECT_TRUE(has_sites(report,
			      "alloc_large 2000000 2 2000000 2 0 0 2\n"
			      "alloc_churn 4000000 1000 4000 1 0 0 1000\n"
			      "alloc_crowd 48000 2000 48000 2000 0 0 2000\n"
			      "alloc_tiny 25000 5000 5 1 0 0 5000\n"
			      "alloc_held 800000 20000 800000 20000 800000 20000 0"));
	large = site(report, "alloc_large");
	EXPECT_EXACTLY(2 << 20, number(large, "/tot_bytes_granted"));
	EXPECT_NEAR(3.5e6, number(large, "/avg_lifetime_ns"), 0.6e6);
	EXPECT_EXACTLY(2000000, number(large, "/peak_bytes_live"));
	EXPECT_EXACTLY(0, number(site(report, "alloc_held"), "/peak_bytes_live"));
	EXPECT_CONTAINS("alloc_large<gather<", stack_of(large));
	EXPECT_CONTAINS("<vfs_write<", stack_of(large));
	EXPECT_EXACTLY(0, number(report, "/lost"));
	EXPECT_EXACTLY(0, number(report, "/allocs/unseen_frees"));

	EXPECT_STREQ("alloc_held", text(report_sites("--sort-by end-bytes-live"), "/sites/0/stack/0"));
	EXPECT_STREQ("alloc_large", text(report, "/sites/0/stack/0"));
	EXPECT_CONTAINS("alloc_churn", run("kprofctl report --view graph --order callee --top 1"));

	start("--alloc");
	allocate(PATTERN_WINNERS, 0);
	stop_and_report();
	EXPECT_STREQ("alloc_large", winner("max-bytes-live"));
	EXPECT_STREQ("alloc_churn", winner("tot-bytes-allocd"));
	EXPECT_STREQ("alloc_crowd", winner("max-blocks-live"));
	EXPECT_STREQ("alloc_tiny", winner("tot-blocks-allocd"));
}

static double live_bytes_under(const char *function)
{
	struct json_object *report =
		report_sites(keep(g_strdup_printf("--function '%s'", function)));
	double bytes = 0;

	for (struct json_object **site = elements(report, "/sites"); *site; site++)
		bytes += number(*site, "/end_bytes_live");
	return bytes;
}

TEST(each_kind_counts_once_and_every_free_is_seen)
{
	struct json_object *report;

	load_allocations();
	start("--alloc");
	allocate(PATTERN_EACH_KIND, 0);
	allocate(PATTERN_ODD_FREES, 500);
	run("kprofctl dump >/dev/null");
	report = run_json("kprofctl report --view alloc --json --depth 1");

	EXPECT_TRUE(has_sites(report,
			      "alloc_cache 200 1 200 1 200 1 0\n"
			      "alloc_slab_bulk 60000 300 60000 300 60000 300 0\n"
			      "alloc_big_kmalloc 100000 1 100000 1 100000 1 0\n"
			      "alloc_vmalloc 1000001 1 1000001 1 1000001 1 0\n"
			      "alloc_kvmalloc 5000000 1 5000000 1 5000000 1 0\n"
			      "alloc_krealloc 3000 1 3000 1 500 1 0\n"
			      "alloc_pages_2 16384 1 16384 1 16384 1 0\n"
			      "alloc_exact 32768 1 32768 1 20480 1 0\n"
			      "alloc_page_bulk 155648 38 155648 38 155648 38 0"));
	EXPECT_EXACTLY(1, number(site(report, "alloc_kvmalloc"), "/vmalloc_blocks"));
	EXPECT_EXACTLY(38, number(site(report, "alloc_page_bulk"), "/page_blocks"));
	/* So nothing else was billed to the fixture: no pages behind slab or vmalloc. */
	EXPECT_EXACTLY(200 + 60000 + 100000 + 1000001 + 5000000 + 500 + 16384 + 20480 + 40 * 4096,
		       number(named(run_json("kprofctl report --json"), "/functions", "param_attr_store"),
			      "/events/end-bytes-live/total"));

	allocate(PATTERN_EACH_KIND, 1);
	stop_and_report();
	report = report_sites("--depth 1");
	EXPECT_TRUE(has_sites(report,
			      "alloc_for_hardirq 50000 500 50000 500 0 0 500\n"
			      "alloc_for_softirq 50000 500 50000 500 0 0 500\n"
			      "alloc_for_rcu 50000 500 50000 500 0 0 500\n"
			      "alloc_for_bulk_free 50000 500 50000 500 0 0 500\n"
			      "alloc_exact 32768 1 32768 1 0 0 1"));
	EXPECT_EXACTLY(0, live_bytes_under("kprof_allocations:*"));
	EXPECT_EXACTLY(0, number(report, "/allocs/unseen_frees"));
}

TEST(split_pages_stay_live_piece_by_piece)
{
	GRand *random = keep(g_rand_new_with_seed(1));
	struct json_object *split;
	double kept = 0;

	load_allocations();
	start("--alloc");
	for (int i = 0; i < 100; i++) {
		uint64_t to_free = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);

		allocate(PATTERN_SPLIT, to_free);
		kept += 64 - __builtin_popcountl(to_free);
	}
	run("kprofctl dump >/dev/null");
	EXPECT_EXACTLY(kept * 4096, number(site(run_json("kprofctl report --view alloc --json"), "alloc_split"),
					   "/end_bytes_live"));

	allocate(PATTERN_RELEASE, 0);
	stop_and_report();
	split = site(report_sites(""), "alloc_split");
	EXPECT_EXACTLY(0, number(split, "/end_bytes_live"));
	EXPECT_EXACTLY(100, number(split, "/deaths"));
	EXPECT_STREQ("true", text(split, "/max_is_exact"));

	run("kprofctl merge -o twice.data kprof.data kprof.data");
	split = site(report_sites("-i twice.data"), "alloc_split");
	EXPECT_EXACTLY(200 * 64 * 4096, number(split, "/tot_bytes_allocd"));
	EXPECT_STREQ("false", text(split, "/max_is_exact"));
}

TEST(what_a_full_table_cannot_track_is_no_leak)
{
	struct json_object *report;

	load_allocations();
	start("--alloc --max-live 1000 --max-paths 256");
	allocate(PATTERN_HOLD, 5000);
	allocate(PATTERN_RELEASE, 0);
	run("rmmod kprof_allocations");
	stop_and_report();
	report = report_sites("--depth 1 --sort-by tot-blocks-allocd");

	EXPECT_EXACTLY(5000, number(site(report, "alloc_held"), "/tot_blocks_allocd"));
	EXPECT_EXACTLY(0, number(site(report, "alloc_held"), "/end_bytes_live"));
	EXPECT_GT(number(report, "/lost"), 3000);
	EXPECT_GT(number(report, "/cut"), 0);
	EXPECT_TRUE(has_note(report, "raise --max-live"));

	EXPECT_TRUE(is_refused("quarter of the memory", "kprofctl start --alloc --max-live 900M"));
	EXPECT_TRUE(is_refused("--alloc sees every allocation", "kprofctl start --alloc --hz 10M"));
	EXPECT_TRUE(is_refused("not split by task", "kprofctl report --task sh"));
}

/* slabinfo takes the few slabs that a CPU holds for full, and any allocation refills those. */
#define CACHED_OBJECTS 100

/* Shrinking empties the CPUs' slabs and sheaves, whose free objects would count as active. */
static double active_objects(const char *cache)
{
	g_autofree char *heading = g_strdup_printf("\n%s ", cache), *all = NULL;

	write_file(keep(g_strdup_printf("/sys/kernel/slab/%s/shrink", cache)), "1");
	if (!g_file_get_contents("/proc/slabinfo", &all, NULL, NULL) || !strstr(all, heading))
		fail("/proc/slabinfo has no %s", cache);
	return strtod(strstr(all, heading) + strlen(heading), NULL);
}

static double live_blocks_at(struct json_object *report, const char *glob)
{
	double blocks = 0;

	for (struct json_object **site = elements(report, "/sites"); *site; site++)
		if (g_pattern_match_simple(glob, stack_of(*site)))
			blocks += number(*site, "/end_blocks_live");
	return blocks;
}

TEST(live_objects_agree_with_slabinfo)
{
	static const char *const caches[][2] = {
		{ "dentry", "__d_alloc<*" },
		{ "shmem_inode_cache", "shmem_alloc_inode<*" },
		{ "sock_inode_cache", "sock_alloc_inode<*" },
		{ "TCP", "sk_prot_alloc<*inet_*" },
	};
	double change[G_N_ELEMENTS(caches)];
	struct json_object *report;

	load_kprof();
	tcp_workload(1);
	run("mkdir files");
	/* The first lookup of these files would undo the shrinking. */
	active_objects("dentry");
	start("--alloc");
	/* What was freed before the start must be gone, or it would count against the change. */
	sleep(10);
	for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
		change[i] = -active_objects(caches[i][0]);
	for (int i = 0; i < 3000; i++) {
		const char *path = keep(g_strdup_printf("files/%d", i));

		write_file(path, "content");
		if (i % 3 == 0)
			unlink(path);
		if (i % 10 == 0)
			tcp_workload(5);
	}
	/* For RCU and delayed work. */
	sleep(10);
	for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
		change[i] += active_objects(caches[i][0]);
	stop_and_report();
	report = report_sites("");

	for (size_t i = 0; i < G_N_ELEMENTS(caches); i++) {
		EXPECT_TRUE(is_near(caches[i][0], live_blocks_at(report, caches[i][1]), change[i],
				    CACHED_OBJECTS));
		TH_LOG("%s: kprof %.0f, slabinfo %.0f", caches[i][0],
		       live_blocks_at(report, caches[i][1]), change[i]);
	}
	EXPECT_EXACTLY(2000, live_blocks_at(report, "shmem_alloc_inode<*"));
	EXPECT_EXACTLY(0, live_blocks_at(report, "*<tcp_sendmsg<*"));
	EXPECT_EXACTLY(0, number(report, "/allocs/unseen_frees"));
}

TEST_HARNESS_MAIN
