/* SPDX-License-Identifier: GPL-2.0 */
/* A private file that takes the place of an older one only once it has content. */
#ifndef KPROF_OUTPUT_H
#define KPROF_OUTPUT_H

#include "util/cleanup.h"
#include "util/error.h"

struct kprof_output;

struct kprof_output *kprof_output_open(const char *path, GError **error);
/* Writes all of it or, as far as the file allows, none. */
bool kprof_output_append(struct kprof_output *output, const void *bytes, size_t size,
			 GError **error);
/* Gives the file its name, keeping what had it as NAME.old. With @durable, syncs first. */
bool kprof_output_publish(struct kprof_output *output, bool durable, GError **error);
/* Removes the file unless it was published. */
void kprof_output_free(struct kprof_output *output);
KPROF_DEFINE_AUTO(kprof_output);

/* For a library that writes by itself. */
int kprof_output_descriptor(const struct kprof_output *output);
/* Opens, appends and publishes. */
bool kprof_output_write(const char *path, const GString *content, GError **error);

#endif
