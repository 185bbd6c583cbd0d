// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <poll.h>
#include <unistd.h>

#include "screen.h"

#define SIDEWAYS_STEP 10

struct kprof_screen {
	SCREEN *terminal;
	char **lines;
	char *status;
	int line_count;
	int fixed_lines;
	int down;
	int right;
};

struct kprof_screen *kprof_screen_open(GError **error)
{
	SCREEN *terminal = newterm(NULL, stdout, stdin);
	struct kprof_screen *screen;

	if (!terminal) {
		(void)kprof_fail(error, "cannot drive a terminal of type '%s'; set TERM",
				 g_getenv("TERM") ? g_getenv("TERM") : "");
		return NULL;
	}
	/* Ctrl-C is then a key, and the capture can be ended in good order. */
	raw();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	screen = g_new0(struct kprof_screen, 1);
	screen->terminal = terminal;
	return screen;
}

void kprof_screen_free(struct kprof_screen *screen)
{
	endwin();
	delscreen(screen->terminal);
	g_strfreev(screen->lines);
	g_free(screen->status);
	g_free(screen);
}

static void draw_line(int row, const char *line, int skipped, attr_t look)
{
	long length = g_utf8_strlen(line, -1);
	g_autofree char *visible = g_utf8_substring(line, MIN(skipped, length),
						    MIN(skipped + COLS, length));

	mvaddstr(row, 0, visible);
	mvchgat(row, 0, -1, look, 0, NULL);
}

static void draw(struct kprof_screen *screen)
{
	screen->down = MAX(0, MIN(screen->down, screen->line_count - LINES));
	screen->right = MAX(0, screen->right);
	erase();
	for (int row = 0; row < MIN(LINES - 1, screen->line_count); row++) {
		int line = row < screen->fixed_lines ? row : row + screen->down;

		draw_line(row, screen->lines[line], screen->right,
			  row == screen->fixed_lines - 1 ? A_REVERSE : A_NORMAL);
	}
	draw_line(LINES - 1, screen->status, 0, A_REVERSE);
	refresh();
}

void kprof_screen_show(struct kprof_screen *screen, const char *text, unsigned int fixed_lines,
		       const char *status)
{
	g_strfreev(screen->lines);
	g_free(screen->status);
	screen->lines = g_strsplit(text, "\n", -1);
	screen->status = g_strdup(status);
	screen->line_count = (int)g_strv_length(screen->lines);
	screen->fixed_lines = (int)fixed_lines;
	draw(screen);
}

static bool scroll_by_key(struct kprof_screen *screen, int key)
{
	int page = MAX(1, LINES - screen->fixed_lines - 1);

	if (key == KEY_DOWN || key == KEY_UP)
		screen->down += key == KEY_DOWN ? 1 : -1;
	else if (key == KEY_NPAGE || key == KEY_PPAGE)
		screen->down += key == KEY_NPAGE ? page : -page;
	else if (key == KEY_HOME || key == KEY_END)
		screen->down = key == KEY_END ? screen->line_count : 0;
	else if (key == KEY_RIGHT || key == KEY_LEFT)
		screen->right += key == KEY_RIGHT ? SIDEWAYS_STEP : -SIDEWAYS_STEP;
	else
		return key == KEY_RESIZE;
	return true;
}

static bool has_hung_up(void)
{
	struct pollfd input = { .fd = STDIN_FILENO };

	return poll(&input, 1, 0) > 0;
}

int kprof_screen_wait(struct kprof_screen *screen, int64_t until_us)
{
	do {
		int key;

		timeout((int)MAX(0, (until_us - g_get_monotonic_time() + 999) / 1000));
		key = getch();
		if (key == ERR && has_hung_up())
			return KPROF_SCREEN_HANGUP;
		if (key != ERR && !scroll_by_key(screen, key))
			return key;
		if (key != ERR)
			draw(screen);
	} while (g_get_monotonic_time() < until_us);
	return KPROF_SCREEN_TIMEOUT;
}
