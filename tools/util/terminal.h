/* SPDX-License-Identifier: GPL-2.0 */
/* Colour and a pager for results that go to a terminal. Anywhere else they go as they are. */
#ifndef KPROF_TERMINAL_H
#define KPROF_TERMINAL_H

enum kprof_display {
	KPROF_DISPLAY_OWN,	/* the command works the terminal by itself */
	KPROF_DISPLAY_DIRECT,	/* progress and colour */
	KPROF_DISPLAY_PAGED,	/* those, and a pager if the results do not fit */
};

bool kprof_terminal_takes_escapes(int fd);
/* Between these two, stdout may be another stream. */
void kprof_terminal_open(enum kprof_display display);
/* Waits until the user has left the pager. */
void kprof_terminal_close(void);

#endif
