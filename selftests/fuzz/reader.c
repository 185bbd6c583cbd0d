// SPDX-License-Identifier: GPL-2.0
/*
 * Fuzzes the file reader, and gives each file that it accepts to one of the
 * commands that read profiles. The inputs are ordinary files: see mutator.c.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "file/reader.h"
#include "fuzz.h"

static GPtrArray *command_lines;
static char *input_path;
static int input;

/* FILE stands for the input. */
static G_GNUC_PRINTF(1, 2) void add_command(const char *format, ...)
{
	g_autoptr(GString) line = g_string_new(NULL);
	va_list args;

	va_start(args, format);
	g_string_vprintf(line, format, args);
	va_end(args);
	g_string_replace(line, "FILE", input_path, 0);
	g_ptr_array_add(command_lines, g_strsplit(line->str, " ", -1));
}

/* A refusal lists the choices, so a new view or format is fuzzed from its first day. */
static char **choices_after(char *const *words)
{
	g_autofree char *refusal = kprofctl(words);
	const char *list = strstr(refusal, "one of: ");

	g_assert(list);
	return g_strsplit(list + strlen("one of: "), ", ", -1);
}

static void list_commands(void)
{
	g_auto(GStrv) views = choices_after((char *[]){ "report", "--view", "?", NULL });
	g_auto(GStrv) facets = choices_after((char *[]){ "report", "--group-by", "?", NULL });
	g_auto(GStrv) formats = choices_after((char *[]){ "export", "--to", "?", "-o", "?", NULL });

	command_lines = g_ptr_array_new();
	for (char **view = views; *view; view++) {
		add_command("report FILE --view %s", *view);
		add_command("report FILE --view %s --json --idle", *view);
		add_command("report FILE --view %s --image kernel --task *", *view);
	}
	for (char **facet = facets; *facet; facet++)
		add_command("report FILE --group-by %s", *facet);
	for (char **format = formats; *format; format++)
		add_command("export FILE --to %s -o exported.%s", *format, *format);
	add_command("report FILE --view graph --order callee --threshold 0");
	add_command("report FILE --format hvsSpPqQnlLiId --sort address");
	add_command("annotate -i FILE *");
	add_command("annotate -i FILE * --json");
	add_command("diff FILE FILE");
	add_command("diff FILE %s --json", KNOWN_PROFILE);
	add_command("diff FILE %s --flame exported.flame", KNOWN_PROFILE);
	add_command("merge -o /dev/null FILE FILE");
	add_command("merge -o /dev/null %s FILE", KNOWN_PROFILE);
}

int LLVMFuzzerInitialize([[maybe_unused]] int *argc, [[maybe_unused]] char ***argv)
{
	prepare_process();
	input = memfd_create("profile", 0);
	input_path = g_strdup_printf("/proc/self/fd/%d", input);
	list_commands();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autoptr(GBytes) content = g_bytes_new_static(bytes, size);
	struct kprof_profile *profile kprof_auto(kprof_profile) = NULL;
	g_autoptr(GError) error = NULL;

	if (ftruncate(input, 0) || pwrite(input, bytes, size, 0) != (ssize_t)size)
		g_error("cannot store the input");
	profile = kprof_profile_read(input_path, true, &error);
	g_assert(profile || error);
	/* By the content, so that a finding repeats. */
	if (profile)
		g_free(kprofctl(command_lines->pdata[g_bytes_hash(content) % command_lines->len]));
	return 0;
}
