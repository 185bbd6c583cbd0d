/* SPDX-License-Identifier: GPL-2.0 */
/* A full terminal of text that can be scrolled. */
#ifndef KPROF_SCREEN_H
#define KPROF_SCREEN_H

#include "util/cleanup.h"
#include "util/error.h"

#define KPROF_SCREEN_TIMEOUT	0
#define KPROF_SCREEN_HANGUP	(-1)

struct kprof_screen;

struct kprof_screen *kprof_screen_open(GError **error);
void kprof_screen_free(struct kprof_screen *screen);
KPROF_DEFINE_AUTO(kprof_screen);

/* The first @fixed_lines of @text do not scroll. */
void kprof_screen_show(struct kprof_screen *screen, const char *text, unsigned int fixed_lines,
		       const char *status);
/* Scrolls and redraws until some other key is pressed, which it returns, or the time comes. */
int kprof_screen_wait(struct kprof_screen *screen, int64_t until_us);

#endif
