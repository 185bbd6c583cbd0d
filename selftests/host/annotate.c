// SPDX-License-Identifier: GPL-2.0
/* Finding debug information, on small files that the test compiles. */
#include "lib/synthetic.h"
#include "lib/test.h"

/* Its two sections both start at offset 0, as those of a module do. */
static const char source[] =
	"void outside(void);\n"
	"static inline void inner(volatile int *p)\n"
	"{\n"
	"	*p = 0x1234;\n"
	"}\n"
	"void work(volatile int *p) { inner(p); outside(); }\n"
	"void setup(volatile int *p) { *p = 0x5678; }\n";

static void compile(const char *path, const char *build_id)
{
	write_file("unit.c", source);
	run("cc -O2 -g -fcf-protection=none -ffunction-sections -c unit.c && ld -r --build-id=0x%s -o %s unit.o && rm unit.o",
	    build_id, path);
}

static void prepare(const char *image)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");

	g_unsetenv("DEBUGINFOD_URLS");
	run("rm -rf tree server cache && mkdir -p tree/fs");
	g_hash_table_insert(profile->build_ids, (char *)image, "c0ffee11");
	profile->kernel_release = "0.1-test";
	add_chain(profile, 0, root, keep(g_strconcat(image, ":work", NULL)), 900, 9);
	add_chain(profile, 0, root, keep(g_strconcat(image, ":setup", NULL)), 100, 1);
	save(profile, "kprof.data");
}

static struct json_object *annotate(const char *arguments)
{
	return member(run_json("kprofctl annotate --json %s", arguments), "/annotations/0");
}

TEST(modules_are_found_compressed_and_keep_their_sections_apart)
{
	static const char *const compressors[] = { "true", "xz", "zstd -q --rm", "gzip" };

	for (size_t i = 0; i < G_N_ELEMENTS(compressors); i++) {
		struct json_object *work;

		prepare("my_fs");
		compile("tree/my_fs.ko", "0badbad0");
		compile("tree/fs/my-fs.ko", "c0ffee11");
		run("%s tree/fs/my-fs.ko", compressors[i]);
		work = annotate("work --debug-dir tree");

		EXPECT_CONTAINS("tree/fs/my-fs.ko", text(work, "/debug_file"));
		EXPECT_STREQ("9 inner 4 *p = 0x1234; work 6|",
			     table_of(work, "/lines",
				      "/samples /function /line /source /inlined_at/0/function /inlined_at/0/line"));
		EXPECT_CONTAINS("0x1234", text(work, "/instructions/0/text"));
		EXPECT_CONTAINS(" outside", text(work, "/instructions/1/text"));
		EXPECT_CONTAINS("100.00% 100 ns 1 unit.c:7: void setup",
				squeezed(run("kprofctl annotate my_fs:setup --debug-dir tree")));
	}
	EXPECT_CONTAINS("work unit.c:4 tree/fs/my-fs.ko.gz\n",
			squeezed(run("kprofctl report --format nLi --debug-dir tree")));
}

TEST(another_build_is_never_used)
{
	struct outcome outcome;

	prepare("kernel");
	compile("tree/vmlinux", "0badbad0");
	EXPECT_TRUE(is_refused("its build ID is 0badbad0, not c0ffee11",
			       "kprofctl annotate work --vmlinux tree/vmlinux"));
	EXPECT_TRUE(is_refused("not an ELF file", "kprofctl annotate work --vmlinux unit.c"));
	EXPECT_TRUE(is_refused("the nearest are work", "kprofctl annotate wrok"));

	outcome = try_run("kprofctl annotate work --debug-dir tree");
	EXPECT_CONTAINS("(tree/vmlinux is another build): install linux-image-0.1-test-dbg", outcome.err);
	EXPECT_CONTAINS("100.00% 900 ns 9 +0x0 ?\n", squeezed(outcome.out));

	compile("tree/vmlinux", "c0ffee11");
	run("mv unit.c tree/");
	EXPECT_STREQ("*p = 0x1234;",
		     text(annotate("work --vmlinux tree/vmlinux --source tree"), "/lines/0/source"));
}

TEST(a_stripped_module_gives_code_and_debuginfod_gives_lines)
{
	g_autofree char *here = g_get_current_dir();
	struct outcome outcome;

	prepare("my_fs");
	compile("tree/my_fs.ko", "c0ffee11");
	run("mkdir -p server/buildid/c0ffee11");
	run("objcopy --only-keep-debug tree/my_fs.ko server/buildid/c0ffee11/debuginfo");
	run("strip -g tree/my_fs.ko");
	outcome = try_run("kprofctl annotate work --debug-dir tree");
	EXPECT_CONTAINS("no debug information for my_fs", outcome.err);
	EXPECT_CONTAINS("0x1234", outcome.out);

	g_setenv("DEBUGINFOD_URLS", keep(g_strconcat("file://", here, "/server", NULL)), TRUE);
	g_setenv("DEBUGINFOD_CACHE_PATH", keep(g_strconcat(here, "/cache", NULL)), TRUE);
	EXPECT_EXACTLY(4, number(annotate("work"), "/lines/0/line"));
	EXPECT_STREQ("4", text(annotate("work --debug-dir tree"), "/instructions/0/line"));
}

TEST(namesakes_get_their_own_code_and_pieces_join_their_function)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "task");
	struct json_object *all;

	write_file("twin.c", "static int show(void) { return N; }\n");
	run("for n in 7 9; do cc -O2 -g -fcf-protection=none -fkeep-static-functions -falign-functions=256 -DN=$n -c twin.c -o $n.o; done");
	run("ld -r --build-id=0xc0ffee11 -o twins 9.o 7.o");
	g_hash_table_insert(profile->build_ids, "kernel", "c0ffee11");
	/* These two lie 0x100 and 0x1000 into the kernel, so the first is the file's second. */
	add_chain(profile, 0, root, "show", 20, 2);
	add_path(kprof_profile_cpu(profile, 0), root, KPROF_PATH_SAMPLE,
		 add_symbol(profile, "kernel", "show"), 10, 1);
	g_array_index(profile->symbols, struct kprof_symbol, 2).address += 0xe00;
	add_chain(profile, 0, root, "work+1", 1, 1);
	add_chain(profile, 0, root, "work.cold+2", 1, 1);
	add_chain(profile, 0, root, "__pfx_work+0xfd", 1, 1);
	save(profile, "kprof.data");

	all = run_json("kprofctl annotate --json show --vmlinux twins");
	EXPECT_CONTAINS("7", text(all, "/annotations/0/instructions/0/text"));
	EXPECT_CONTAINS("9", text(all, "/annotations/1/instructions/0/text"));
	EXPECT_STREQ("work 1|work.cold 2|work -3|",
		     table_of(annotate("work"), "/instructions", "/symbol /offset"));
}

TEST_HARNESS_MAIN
