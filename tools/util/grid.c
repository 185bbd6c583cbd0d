// SPDX-License-Identifier: GPL-2.0
#include <glib.h>
#include <libsmartcols.h>

#include "grid.h"

struct kprof_grid {
	struct libscols_table *columns;
	struct libscols_line *line;
	size_t cells;
};

struct kprof_grid *kprof_grid_new(void)
{
	struct kprof_grid *grid = g_new0(struct kprof_grid, 1);

	grid->columns = scols_new_table();
	scols_table_set_column_separator(grid->columns, "  ");
	scols_table_set_termforce(grid->columns, SCOLS_TERMFORCE_NEVER);
	/* On a machine without C.UTF-8 it must escape what it cannot measure, or it never ends. */
	scols_table_enable_noencoding(grid->columns, MB_CUR_MAX > 1);
	return grid;
}

void kprof_grid_column(struct kprof_grid *grid, const char *heading, enum kprof_align align)
{
	scols_table_new_column(grid->columns, heading, 0, align == KPROF_RIGHT ? SCOLS_FL_RIGHT : 0);
}

void kprof_grid_columns(struct kprof_grid *grid, enum kprof_align align, ...)
{
	va_list headings;

	va_start(headings, align);
	for (const char *heading; (heading = va_arg(headings, const char *));)
		kprof_grid_column(grid, heading, align);
	va_end(headings);
}

void kprof_grid_hide_headings(struct kprof_grid *grid)
{
	scols_table_enable_noheadings(grid->columns, 1);
}

void kprof_grid_cell(struct kprof_grid *grid, char *text)
{
	size_t column = grid->cells++ % scols_table_get_ncols(grid->columns);

	if (!column)
		grid->line = scols_table_new_line(grid->columns, NULL);
	scols_line_refer_data(grid->line, column, text);
}

void kprof_grid_finish(struct kprof_grid *grid, FILE *out)
{
	scols_table_set_stream(grid->columns, out);
	scols_print_table(grid->columns);
	scols_unref_table(grid->columns);
	g_free(grid);
}
