// SPDX-License-Identifier: GPL-2.0
/* Colour, the pager and progress, in a real terminal of 20 rows. */
#include "lib/synthetic.h"
#include "lib/test.h"

#define TMUX "tmux -S socket -f /dev/null "

FIXTURE(terminal) {};

/* Leaves "long" with 100 functions, of which hot has half the time and coldest the least. */
FIXTURE_SETUP(terminal)
{
	struct kprof_profile *profile = new_profile(KPROF_ENGINE_SAMPLE);
	uint32_t root = add_root(profile, 0, KPROF_PATH_TASK, "dd");

	add_chain(profile, 0, root, "hot", 981, 981);
	add_chain(profile, 0, root, "coldest", 1, 1);
	for (int i = 0; i < 98; i++)
		add_chain(profile, 0, root, keep(g_strdup_printf("warm_%d", i)), 10, 10);
	run("mkdir %s", _metadata->name);
	ASSERT_EQ(0, chdir(_metadata->name));
	save(profile, "long");
	for (const char *const *name = (const char *[]){ "PAGER", "LESS", "NO_COLOR", NULL }; *name; name++)
		unsetenv(*name);
	setenv("SHELL", "/bin/sh", 1);
}

FIXTURE_TEARDOWN(terminal)
{
	try_run(TMUX "kill-server");
}

/* Each command gets a window of its own. */
static void type(const char *command)
{
	char *quoted = keep(g_shell_quote(keep(g_strconcat(command, "; echo ended with $?; sleep 600", NULL))));

	run("if test -e socket; then " TMUX "new-window %s; else " TMUX "new-session -d -x 200 -y 20 %s; fi >/dev/null 2>&1",
	    quoted, quoted);
}

/* The screen, with its escapes, once it has a line that matches. */
static const char *screen_with(const char *pattern)
{
	wait_until(keep(g_strdup_printf(TMUX "capture-pane -p | grep -qE '%s'", pattern)));
	return run(TMUX "capture-pane -pe");
}

TEST_F(terminal, colour_is_for_terminals_that_want_it)
{
	type("kprofctl report long --top 3");
	EXPECT_CONTAINS("\033[31m50.00%", screen_with("^ended with 0"));
	EXPECT_CONTAINS("\033[33m", screen_with("^ended with 0"));

	type("NO_COLOR=1 kprofctl report long --top 1; TERM=dumb kprofctl report long --top 1 && kprofctl report long --top 1 | cat");
	EXPECT_EQ(NULL, strchr(screen_with("^ended with 0"), '\033'));
	EXPECT_EQ(NULL, strchr(run("kprofctl report long"), '\033'));
}

TEST_F(terminal, a_long_report_is_paged)
{
	type("kprofctl report long");
	EXPECT_CONTAINS("\033[31m50.00%", screen_with("^:$"));
	run(TMUX "send-keys G");
	EXPECT_EQ(NULL, strstr(screen_with("coldest"), "ended with"));
	run(TMUX "send-keys q");
	screen_with("ended with 0");

	type("kprofctl stop --help");
	EXPECT_CONTAINS("Examples:", screen_with("^ended with 0"));
}

TEST_F(terminal, the_pager_is_the_users_choice)
{
	type("PAGER='grep -c warm_' kprofctl report long");
	EXPECT_CONTAINS("98\nended", screen_with("^ended with 0"));
	type("PAGER=false kprofctl report long --top 3");
	EXPECT_CONTAINS("hot", screen_with("^ended with 0"));
	type("PAGER=true kprofctl report long");
	EXPECT_EQ(NULL, strstr(screen_with("^ended with 0"), "kprofctl:"));
	type("PAGER= kprofctl report long");
	EXPECT_CONTAINS("coldest", screen_with("^ended with 0"));
	type("PAGER=absent kprofctl report long 2>log");
	EXPECT_CONTAINS("coldest", screen_with("^ended with 0"));
	EXPECT_CONTAINS("no pager", run("cat log"));
}

TEST_F(terminal, progress_shows_while_it_lasts_and_only_there)
{
	pid_t redirected;

	run("mkfifo slow slower");
	redirected = run_in_background("kprofctl report slower >/dev/null 2>log");
	type("kprofctl report slow --top 1");
	screen_with("^kprofctl report: .* \\(([2-9]|[0-9]{2,}) s\\)");
	run("cat long >slow && cat long >slower");
	EXPECT_EQ(NULL, strstr(screen_with("^ended with 0"), "kprofctl report:"));
	EXPECT_EQ(0, finish(redirected, 0));
	EXPECT_STREQ("", run("cat log"));
}

TEST_HARNESS_MAIN
