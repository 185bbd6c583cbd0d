// SPDX-License-Identifier: GPL-2.0
/* The man page and the completion keep up with kprofctl's own help. */
#include "lib/test.h"

#define PAGE	"\"$SELFTESTS/../Documentation/kprofctl.rst\""

static char **lines_of(const char *output)
{
	return keep(g_strsplit(output, "\n", -1));
}

static char **commands(void)
{
	return lines_of(run("kprofctl --help | sed -n 's/^  \\([a-z]*\\)  *[A-Z].*/\\1/p'"));
}

static char **options_of(const char *command)
{
	return lines_of(run("kprofctl %s --help | sed '/^Examples/q' | sed -n 's/^  \\(-[^=]*\\).*/\\1/p' | sed 's/  .*//' | grep -oE -- '--[a-z][a-z-]+' | grep -vx -- --help || true",
			    command));
}

/* The command's own section, and those of the groups of options that its heading names. */
static char *section_of(const char *command)
{
	const char *own = run("sed -n '/^kprofctl %s\\b/,/^\\(kprofctl\\|CAPTURE\\) /p' " PAGE " | sed '$d'",
			      command);

	return keep(g_strconcat(own,
				strstr(own, "[CAPTURE]") ? run("sed -n '/^CAPTURE/,/^FILTER/p' " PAGE) : "",
				strstr(own, "[FILTER]") ? run("sed -n '/^FILTER/,/^ENVIRONMENT/p' " PAGE) : "",
				NULL));
}

static bool mentions(const char *section, const char *word)
{
	if (g_regex_match_simple(keep(g_strdup_printf("(?<![a-z-])%s(?![a-z-])", word)), section, 0, 0))
		return true;
	fprintf(stderr, "# kprofctl.rst lacks '%s' under: %.30s\n", word, section);
	return false;
}

/* What bash offers for the last word of @line, which may be empty. */
static char *completions(const char *line)
{
	return run("bash -c '. \"$SELFTESTS/../packaging/completion.bash\"; read -ra COMP_WORDS <<<\"$0.\"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _kprofctl kprofctl \"${COMP_WORDS[-1]%%.}\" \"${COMP_WORDS[-2]}\"; printf \"%%s\\n\" \"${COMPREPLY[@]}\"' '%s'",
		   line);
}

TEST(every_command_and_option_is_in_both)
{
	unsigned int options = 0;

	for (char **command = commands(); **command; command++) {
		const char *offered = completions(keep(g_strdup_printf("kprofctl %s --", *command)));
		const char *section = section_of(*command);

		EXPECT_TRUE(mentions(section, *command));
		EXPECT_CONTAINS(*command, completions("kprofctl "));
		for (char **option = options_of(*command); *option && **option; option++, options++) {
			EXPECT_TRUE(mentions(section, *option));
			EXPECT_CONTAINS(*option, offered);
		}
	}
	EXPECT_GT(options, 100);
}

TEST(every_choice_is_in_both)
{
	static const char *const choosers[][3] = {
		{ "report", "--view", "gprof" }, { "report", "--sort", "address" },
		{ "report", "--order", "callee" }, { "report", "--group-by", "task" },
		{ "report", "--units", "ps" }, { "diff", "--context", "softirq" },
		{ "export", "--to", "gmon" }, { "record", "--to", "pprof" },
		{ "report", "--sort-by", "end-bytes-live" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(choosers); i++) {
		const char *offered = completions(keep(g_strdup_printf("kprofctl %s %s ", choosers[i][0],
								       choosers[i][1])));
		const char *section = section_of(choosers[i][0]);

		EXPECT_CONTAINS(choosers[i][2], offered);
		for (char **choice = lines_of(offered); **choice; choice++)
			EXPECT_TRUE(mentions(section, *choice));
	}
	EXPECT_STREQ("reset\nrecord\nreport\n", completions("kprofctl re"));
}

TEST_HARNESS_MAIN
