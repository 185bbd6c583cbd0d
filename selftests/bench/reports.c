// SPDX-License-Identifier: GPL-2.0
/*
 * The cost of reports. perf records a million kernel samples on this machine,
 * and the same samples become a kprof profile, so both tools do the same work.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands/command.h"
#include "file/reader.h"
#include "lib/awkward.h"
#include "lib/support.h"
#include "model/intern.h"

#define SAMPLES		1000000
#define PATHS		1000000
#define PERIOD_NS	20000
#define PILOT_KIB	20000
#define RUNS		3

struct cost {
	double seconds;
	double mib;
};

struct converter {
	struct kprof_profile *profile;
	struct kprof_cpu_profile *cpu;
	GHashTable *paths;
	GHashTable *symbols;
	GArray *frames;		/* struct kprof_location, innermost first */
};

/* Returns the number of samples. perf ends by killing the workload, and so with a signal. */
static double record(double kib)
{
	try_run("perf record -q -N -B --max-size %.0fK -o perf.data -g --kernel-callchains -e cpu-clock:k -c %d -- stress-ng -q -t 600 --fork 1 --pipe 1 --open 1 --mmap 1",
		kib, PERIOD_NS);
	return g_ascii_strtod(run("perf report --stats >stats && awk '/SAMPLE events/ { print $3 }' stats"),
			      NULL);
}

static void add_frame(struct converter *converter, char *line)
{
	uint64_t address = g_ascii_strtoull(line, &line, 16);
	char *name = g_strstrip(strsep(&line, "+"));
	struct kprof_location location = {
		GPOINTER_TO_UINT(g_hash_table_lookup(converter->symbols, name)),
		line ? g_ascii_strtoull(line, NULL, 16) : address & KPROF_PAGE_OFFSET,
	};

	if (!location.symbol) {
		location.symbol = add_symbol(converter->profile, "kernel", name);
		g_hash_table_insert(converter->symbols, g_strdup(name), GUINT_TO_POINTER(location.symbol));
	}
	g_array_append_val(converter->frames, location);
}

static void add_sample(struct converter *converter, const struct kprof_path_row *root)
{
	struct kprof_cpu_profile *cpu = converter->cpu;
	struct kprof_sample_row sample = {
		(uint64_t)cpu->samples->len * PERIOD_NS + g_random_int_range(0, PERIOD_NS),
		kprof_path_intern(converter->paths, cpu, root), 1
	};

	for (unsigned int i = converter->frames->len; i--;)
		sample.path = kprof_path_intern(converter->paths, cpu, &(struct kprof_path_row){
			.parent = sample.path,
			.kind = i ? KPROF_PATH_FRAME : KPROF_PATH_SAMPLE,
			.code = g_array_index(converter->frames, struct kprof_location, i),
		});
	kprof_cpu_weight(cpu, sample.path)->weight += PERIOD_NS;
	kprof_cpu_weight(cpu, sample.path)->count++;
	g_array_append_val(cpu->samples, sample);
	g_array_set_size(converter->frames, 0);
}

/* Each sample is a line with the task's name, an indented line for each frame, and an empty one. */
static struct kprof_profile *convert(void)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	struct converter converter = {
		profile, kprof_profile_cpu(profile, 0), kprof_path_index_new(),
		g_hash_table_new(g_str_hash, g_str_equal),
		g_array_new(FALSE, FALSE, sizeof(struct kprof_location)),
	};
	/* NOLINTNEXTLINE(bugprone-command-processor): the command is a constant. */
	FILE *script = popen("perf script -F comm,ip,sym,symoff", "r");
	struct kprof_path_row root = { .kind = KPROF_PATH_TASK };
	char line[1024];

	if (!script)
		fail("cannot run perf script");
	kprof_cpu_add_path(converter.cpu, &(struct kprof_path_row){});
	while (fgets(line, sizeof(line), script)) {
		if (*line == '\t') {
			add_frame(&converter, line);
		} else if (*line != '\n') {
			memset(root.task_name, 0, sizeof(root.task_name));
			g_strlcpy(root.task_name, g_strstrip(line), sizeof(root.task_name));
		} else if (converter.frames->len) {
			add_sample(&converter, &root);
		}
	}
	if (pclose(script))
		fail("perf script failed");
	return profile;
}

static void make_inputs(void)
{
	double kib = PILOT_KIB, samples;
	struct kprof_profile *profile;
	struct kprof_cpu_profile *cpu;
	GArray *once;

	while ((samples = record(kib)) < SAMPLES) {
		if (samples < 1)
			fail("perf record took no kernel samples; it needs root or CAP_PERFMON");
		kib *= 1.03 * SAMPLES / samples;
	}
	profile = convert();
	cpu = kprof_profile_cpu(profile, 0);
	save(profile, "same.data");
	printf("%u samples on %u paths through %u functions; perf counts %.0f\n\n", cpu->samples->len,
	       cpu->paths->len, profile->symbols->len - 1, samples);

	once = g_array_copy(cpu->samples);
	for (int copy = 1; copy < 10; copy++)
		g_array_append_vals(cpu->samples, once->data, once->len);
	save(profile, "longer.data");

	g_array_set_size(cpu->samples, once->len);
	for (uint32_t id = 1; id < 10; id++) {
		struct kprof_cpu_profile *copy = kprof_profile_cpu(profile, id);

		g_array_append_vals(copy->paths, cpu->paths->data, cpu->paths->len);
		g_array_append_vals(copy->weights, cpu->weights->data, cpu->weights->len);
	}
	save(profile, "copies.data");

	profile = new_profile(KPROF_ENGINE_EXACT);
	grow_at_random(profile, g_rand_new_with_seed(1), PATHS);
	save(profile, "random.data");

	/* Half of these allocate, and each of those becomes eight paths. */
	profile = new_profile(KPROF_ENGINE_SAMPLE);
	grow_at_random(profile, g_rand_new_with_seed(1), PATHS / 4.5);
	save(as_allocations(profile), "random-alloc.data");
}

/* The least of several runs. */
static struct cost measure(const char *command, const char *file)
{
	struct cost least = { G_MAXDOUBLE, G_MAXDOUBLE };

	g_setenv("FILE", file, TRUE);
	for (int i = 0; i < RUNS; i++) {
		pid_t child = run_in_background("%s %s >/dev/null 2>&1", command, file);
		struct rusage usage;
		int status;

		if (wait4(child, &status, 0, &usage) != child || status)
			fail("'%s %s' failed", command, file);
		least.seconds = MIN(least.seconds,
				    (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
				    (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
		least.mib = MIN(least.mib, (double)usage.ru_maxrss / 1024);
	}
	return least;
}

static void print_heading(const char *title, const char *first, const char *second)
{
	printf("%-44s %21s %21s %7s %7s\n", title, first, second, "time", "memory");
}

static void print_row(const char *name, struct cost first, struct cost second)
{
	printf("%-44s %7.3f s %7.1f MiB %7.3f s %7.1f MiB %6.3fx %6.3fx\n", name, first.seconds,
	       first.mib, second.seconds, second.mib, second.seconds / first.seconds,
	       second.mib / first.mib);
}

static void print_pairs(const char *const *commands, const char *first, const char *second)
{
	for (; *commands; commands++) {
		g_autofree char *command = g_strconcat("kprofctl ", *commands, NULL);

		print_row(*commands, measure(command, first), measure(command, second));
	}
}

static void print_each(const char *const *commands, const char *file)
{
	for (; *commands; commands++) {
		g_autofree char *command = g_strconcat("kprofctl ", *commands, NULL);
		struct cost cost = measure(command, file);

		printf("%-44s %7.3f s %7.1f MiB\n", *commands, cost.seconds, cost.mib);
	}
}

/* What dump does, with the tables coming from a file, as the module may not load here. */
static int dump_again(const char *path)
{
	struct kprof_profile *profile = kprof_profile_read(path, true, NULL);

	save(profile, "dump.data");
	kprof_announce_saved(profile, "dump.data");
	return 0;
}

static void print_million_paths(const char *self)
{
	g_autofree char *dump = g_strdup_printf("'%s' --dump", self);

	print_heading("A million paths", "recorded, on ten CPUs", "random");
	print_row("dump, without netlink", measure(dump, "copies.data"), measure(dump, "random.data"));
	print_pairs((const char *[]){
		"report", "report --json", "report --view images", "report --format vspnd",
		"report --view graph", "report --view graph --order callee", "report --view fractal",
		"report --view fractal --json", "report --view chains", "report --view gprof",
		"report --view gprof --json",
		"report --group-by task", "report --group-by image", "report --image kernel",
		"diff $FILE", "diff --flame out $FILE", "merge -o out $FILE", "export --to flame -o out",
		"export --to folded -o out", "export --to pprof -o out", "export --to callgrind -o out",
		"export --to gmon -o gmon", NULL
	}, "copies.data", "random.data");
}

int main(int argc, char **argv)
{
	pid_t maker;

	if (argc == 3 && !strcmp(argv[1], "--dump"))
		return dump_again(argv[2]);
	setvbuf(stdout, NULL, _IOLBF, 0);
	/* In a child, since a program's peak memory starts from that of its parent. */
	maker = fork();
	if (!maker) {
		make_inputs();
		_exit(0);
	}
	if (finish(maker, 0))
		return 1;

	print_heading("The same samples", "perf report", "kprofctl report");
	print_row("flat", measure("perf report --stdio --no-children -s dso,sym -g none -i", "perf.data"),
		  measure("kprofctl report", "same.data"));
	print_row("graph, caller order", measure("perf report --stdio -i", "perf.data"),
		  measure("kprofctl report --view graph", "same.data"));
	print_row("graph, callee order", measure("perf report --stdio --no-children -i", "perf.data"),
		  measure("kprofctl report --view graph --order callee", "same.data"));

	putchar('\n');
	print_heading("Ten times the samples", "once", "ten times");
	print_pairs((const char *[]){ "report", "report --view graph", NULL }, "same.data",
		    "longer.data");
	putchar('\n');
	print_million_paths(argv[0]);
	putchar('\n');
	puts("A million random paths of allocations");
	print_each((const char *[]){
		"report --view alloc", "report --view alloc --json", "export --to dhat -o out",
		"export --to flame -o out", "export --to pprof -o out", "export --to callgrind -o out", NULL
	}, "random-alloc.data");
	puts("\nA million samples, each one shown");
	print_each((const char *[]){
		"report --view samples", "report --view samples --json", "export --to trace -o -", NULL
	}, "same.data");
	return 0;
}
