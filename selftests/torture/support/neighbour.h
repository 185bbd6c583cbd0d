/* SPDX-License-Identifier: GPL-2.0 */
/* Another tracer, watching the same work as kprof. */
#ifndef NEIGHBOUR_H
#define NEIGHBOUR_H

#include "torture.h"

#define WATCHED_ROUNDS	50

struct neighbour {
	void (*attach)(void);
	/* Returns the counts and stack traces that it saw, as text that is the same each time. */
	const char *(*detach)(void);
	const char *expected;	/* a part of that text */
};

/* Whether both see the truth, whichever of them attaches first and whichever leaves first. */
bool lives_with(const struct engine *engine, const struct neighbour *neighbour);

#endif
