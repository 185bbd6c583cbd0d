/* SPDX-License-Identifier: GPL-2.0 */
/* Aligned columns, filled one cell after another. Cells are printable UTF-8 and are never cut. */
#ifndef KPROF_GRID_H
#define KPROF_GRID_H

#include <stdio.h>

struct kprof_grid;

enum kprof_align { KPROF_LEFT, KPROF_RIGHT };

struct kprof_grid *kprof_grid_new(void);
void kprof_grid_column(struct kprof_grid *grid, const char *heading, enum kprof_align align);
/* Takes headings up to the first NULL. */
void kprof_grid_columns(struct kprof_grid *grid, enum kprof_align align, ...);
void kprof_grid_hide_headings(struct kprof_grid *grid);
/* Takes @text, which may be NULL. A row ends with its last column. */
void kprof_grid_cell(struct kprof_grid *grid, char *text);
/* Prints the grid and frees it. */
void kprof_grid_finish(struct kprof_grid *grid, FILE *out);

#endif
