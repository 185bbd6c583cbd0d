/* SPDX-License-Identifier: GPL-2.0 */
/* One function's instructions and source lines, with their weights. */
#ifndef KPROF_LISTING_H
#define KPROF_LISTING_H

#include "debug/images.h"
#include "debug/running.h"
#include "model/spots.h"

/* Weights are of samples or, in a profile that has none, of the calls made from there. */
struct kprof_line {
	char *label;		/* the frames in one printable line */
	GArray *frames;		/* struct kprof_position */
	struct kprof_bin bin;
};

struct kprof_step {
	struct kprof_location location;
	char *text;			/* NULL if the code is not at hand */
	const struct kprof_line *line;	/* NULL without debug information */
	struct kprof_bin bin;
};

struct kprof_listing {
	uint32_t function;
	const char *code_path;	/* NULL if none was found */
	const char *lines_path;
	GPtrArray *lines;	/* struct kprof_line, heaviest first */
	GArray *steps;		/* struct kprof_step, by address */
};

struct kprof_annotator {
	const struct kprof_model *model;
	unsigned int metric;
	struct kprof_images *images;
	GPtrArray *spots;
	struct kprof_running *running;	/* opened when it is first needed */
};

struct kprof_listing *kprof_listing_new(struct kprof_annotator *annotator, uint32_t function);
void kprof_listing_free(struct kprof_listing *listing);
KPROF_DEFINE_AUTO(kprof_listing);

#endif
