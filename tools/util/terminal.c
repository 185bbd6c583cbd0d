// SPDX-License-Identifier: GPL-2.0
/* Reports print plain text to stdout. On a terminal, that is a stream which dresses each line. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "progress.h"
#include "terminal.h"
#include "text.h"

#define BOLD		"\033[1m"
#define RED		"\033[31m"
#define GREEN		"\033[32m"
#define YELLOW		"\033[33m"
#define PLAIN		"\033[m"

#define HOT_PERCENT	5
#define WARM_PERCENT	0.5

static struct {
	FILE *screen;		/* the real stdout; NULL unless it has been replaced */
	FILE *out;		/* the screen, or the pipe to the pager */
	GString *line;		/* not yet ended */
	GString *page;		/* held back while it may still need the pager */
	struct winsize size;
	size_t rows;		/* that the page takes */
	GPid pager;
	bool coloured;
	bool may_page;
} terminal;

bool kprof_terminal_takes_escapes(int fd)
{
	return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static const char *pager_command(void)
{
	const char *chosen = g_getenv("PAGER");

	return chosen ? chosen : "less";
}

static char **pager_environment(void)
{
	const char *own = g_getenv("LESS");
	g_autofree char *options = g_strconcat("-R ", own ? own : "-X", NULL);
	char **environment = g_environ_setenv(g_get_environ(), "LESS", options, TRUE);

	/* Leave to run kprofctl under sudo is not leave to run a shell from less. */
	return g_getenv("SUDO_UID") ? g_environ_setenv(environment, "LESSSECURE", "1", TRUE) :
				      environment;
}

static void start_pager(void)
{
	g_auto(GStrv) environment = pager_environment();
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) argv = NULL;
	int input;

	terminal.may_page = false;
	if (!g_shell_parse_argv(pager_command(), NULL, &argv, &error) ||
	    !g_spawn_async_with_pipes(NULL, argv, environment,
				      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
				      &terminal.pager, &input, NULL, NULL, &error)) {
		kprof_tell("no pager: %s; set PAGER to another, or to nothing", error->message);
		return;
	}
	terminal.out = fdopen(input, "w");
	/* Ctrl-C is the pager's to handle, and leaving it early is no failure. */
	signal(SIGINT, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
}

static void release_page(void)
{
	fwrite(terminal.page->str, 1, terminal.page->len, terminal.out);
	g_string_truncate(terminal.page, 0);
	if (ferror(terminal.out))
		signal(SIGINT, SIG_DFL);
}

/* Of the first @length bytes of @line, or NULL. */
static const char *colour_of(const char *line, size_t *length)
{
	double percent;
	char *end;

	if (*line == '#')
		return g_str_has_prefix(line, "# note:") ? YELLOW : BOLD;
	percent = g_ascii_strtod(line, &end);
	if (*end != '%' || percent < WARM_PERCENT)
		return NULL;
	*length = end + 1 - line;
	return percent < HOT_PERCENT ? GREEN : RED;
}

static void end_line(void)
{
	const char *line = terminal.line->str;
	size_t length = terminal.line->len;
	const char *colour = terminal.coloured ? colour_of(line, &length) : NULL;

	if (colour)
		g_string_append_printf(terminal.page, "%s%.*s" PLAIN, colour, (int)length, line);
	g_string_append(terminal.page, colour ? line + length : line);
	g_string_append_c(terminal.page, '\n');

	if (terminal.may_page) {
		terminal.rows += (MAX(terminal.line->len, 1) - 1) / terminal.size.ws_col + 1;
		if (terminal.rows >= terminal.size.ws_row)
			start_pager();
	}
	if (!terminal.may_page)
		release_page();
	g_string_truncate(terminal.line, 0);
}

static ssize_t take_bytes([[maybe_unused]] void *cookie, const char *bytes, size_t size)
{
	kprof_progress_stop();
	for (size_t i = 0; i < size; i++) {
		if (bytes[i] == '\n')
			end_line();
		else
			g_string_append_c(terminal.line, bytes[i]);
	}
	return (ssize_t)size;
}

void kprof_terminal_open(enum kprof_display display)
{
	const char *no_colour = g_getenv("NO_COLOR");

	if (display == KPROF_DISPLAY_OWN)
		return;
	kprof_progress_start();
	if (!kprof_terminal_takes_escapes(STDOUT_FILENO))
		return;

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal.size);
	terminal.may_page = display == KPROF_DISPLAY_PAGED && *pager_command() &&
			    terminal.size.ws_row && terminal.size.ws_col;
	terminal.coloured = !no_colour || !*no_colour;
	terminal.line = g_string_new(NULL);
	terminal.page = g_string_new(NULL);
	terminal.screen = stdout;
	terminal.out = stdout;
	stdout = fopencookie(NULL, "w", (cookie_io_functions_t){ .write = take_bytes });
	/* GLib exits from inside the parser once it has printed the help. */
	atexit(kprof_terminal_close);
}

void kprof_terminal_close(void)
{
	kprof_progress_stop();
	if (!terminal.screen)
		return;
	fclose(stdout);
	stdout = g_steal_pointer(&terminal.screen);
	g_string_append(terminal.page, terminal.line->str);
	release_page();
	g_string_free(terminal.line, TRUE);
	g_string_free(terminal.page, TRUE);
	if (terminal.pager) {
		fclose(terminal.out);
		waitpid(terminal.pager, NULL, 0);
	}
}
