// SPDX-License-Identifier: GPL-2.0
/* Where the added instructions run, as counted by the emulator. Needs a guest made with 'run -i'. */
#include <stdio.h>

#include "guest/tally.h"
#include "lib/support.h"
#include "lib/workloads.h"

#ifdef __x86_64__
#define MARK		".quad " G_STRINGIFY(TALLY_MARK_X86)
#define SAMPLER		"-e timer -c 100000"
#define HAS_HOOK	true
#else
#define MARK		".inst " G_STRINGIFY(TALLY_MARK_ARM64)
#define SAMPLER		"-e cycles -c 100000"
#define HAS_HOOK	false
#endif
#define PERIOD_NS	1e5
#define REPEATS		8

/* The first pattern that matches a function's line in kallsyms gives its part. */
enum part { UNWINDING, PATHS, KPROF, FTRACE, REST, PARTS };

static const char *const patterns[REST] = {
	[UNWINDING] = "unwind|orc_find|stack_access_ok|kprof_trails|kprof_rule|learn_leaf|kprof_leaf|walk_interrupt",
	[PATHS] = "kprof_tree|kprof_symbols|(add_node|name_new_nodes|locate_code)\t.kprof",
	[KPROF] = "\\[kprof]",
	[FTRACE] = "ftrace|hash_contains_ip",
};

struct symbol {
	uint64_t address;
	enum part part;
};

struct tally {
	double ns;
	double instructions[PARTS];
};

static int compare_symbols(const void *left, const void *right)
{
	uint64_t first = ((const struct symbol *)left)->address;
	uint64_t second = ((const struct symbol *)right)->address;

	return (first > second) - (first < second);
}

/* While a capture runs, as ftrace's trampolines go with it. */
static GArray *read_symbols(void)
{
	GArray *symbols = g_array_sized_new(FALSE, FALSE, sizeof(struct symbol), 1 << 17);
	struct symbol user_mode = { 0, REST };
	GRegex *matchers[REST];

	for (enum part part = 0; part < REST; part++)
		matchers[part] = keep(g_regex_new(patterns[part], G_REGEX_RAW, 0, NULL));
	g_array_append_val(symbols, user_mode);
	for (char *line = strtok(run("grep -i ' t [^$]' /proc/kallsyms"), "\n"); line; line = strtok(NULL, "\n")) {
		struct symbol symbol = { strtoull(line, NULL, 16), 0 };

		while (symbol.part < REST && !g_regex_match(matchers[symbol.part], line, 0, NULL))
			symbol.part++;
		g_array_append_val(symbols, symbol);
	}
	g_array_sort(symbols, compare_symbols);
	return symbols;
}

static enum part part_at(const GArray *symbols, uint64_t address)
{
	const struct symbol *first = (const void *)symbols->data;

	for (size_t count = symbols->len; count > 1; count -= count / 2)
		if (first[count / 2].address <= address)
			first += count / 2;
	return first->part;
}

static struct tally count(const GArray *symbols, const struct workload *workload, unsigned int rounds)
{
	g_autofree struct tally_row *rows = NULL;
	struct tally tally = {};
	size_t size;

	workload->run(rounds / 2);
	asm volatile(MARK);
	tally.ns = -now_ns();
	workload->run(rounds);
	tally.ns += now_ns();
	asm volatile(MARK);

	if (!g_file_get_contents(TALLY_FILE, (char **)&rows, &size, NULL))
		fail("the emulator is not counting instructions");
	for (size_t i = 0; i < size / sizeof(*rows); i++)
		tally.instructions[part_at(symbols, rows[i].address)] += (double)rows[i].count;
	return tally;
}

/* Calls @show with what the capture adds to each workload, and what that takes without. */
static void compare(const char *options, double repeats,
		    void (*show)(const struct tally *added, const struct tally *plain))
{
	g_autoptr(GArray) symbols = NULL;
	struct tally added[16] = {};

	start(options);
	symbols = read_symbols();
	for (size_t i = 0; workloads[i].name; i++)
		added[i] = count(symbols, &workloads[i], (unsigned int)(workloads[i].rounds * repeats));
	run("kprofctl reset");

	for (size_t i = 0; workloads[i].name; i++) {
		struct tally plain = count(symbols, &workloads[i], (unsigned int)(workloads[i].rounds * repeats));

		added[i].ns -= plain.ns;
		for (enum part part = 0; part < PARTS; part++)
			added[i].instructions[part] -= plain.instructions[part];
		printf("%-17s", workloads[i].name);
		show(&added[i], &plain);
	}
}

/* From the first workload: the others vary by more than that from run to run. */
static double interrupt_cost;

static void show_sample(const struct tally *added, const struct tally *plain)
{
	double samples = (plain->ns + added->ns) / PERIOD_NS;
	const double *parts = added->instructions;

	printf(" %10.0f %10.0f %10.0f\n", parts[UNWINDING] / samples, parts[KPROF] / samples,
	       parts[PATHS] / samples);
	if (!interrupt_cost)
		interrupt_cost = parts[REST] / samples;
}

static void show_growth(const struct tally *added, const struct tally *plain)
{
	printf(" %+9.1f%%\n", 100 * added->instructions[REST] / plain->instructions[REST]);
}

int main(void)
{
	printf("%-17s %10s %10s %10s\n", "ADDED PER SAMPLE", "UNWINDING", "STORING", "NEW PATHS");
	compare(SAMPLER, REPEATS, show_sample);
	printf("the interrupt and the kernel's handling of it: %.0f\n", interrupt_cost);
	if (HAS_HOOK) {
		printf("%-17s %10s\n", "UNDER THE HOOK", "REAL WORK");
		compare("--hz 10M", 0.2, show_growth);
	}
	run("rmmod kprof");
	return 0;
}
