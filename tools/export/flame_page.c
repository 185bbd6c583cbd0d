// SPDX-License-Identifier: GPL-2.0
#include "flame_page.h"

asm(".pushsection .rodata\n"
	".globl kprof_flame_markup, kprof_flame_scripts\n"
	"kprof_flame_markup:\n"
	".incbin \"export/flame/page.html\"\n"
	".byte 0\n"
	"kprof_flame_scripts:\n"
	".incbin \"export/flame/tree.js\"\n"
	".incbin \"export/flame/figures.js\"\n"
	".incbin \"export/flame/graph.js\"\n"
	".incbin \"export/flame/table.js\"\n"
	".incbin \"export/flame/page.js\"\n"
	".byte 0\n"
	".popsection");
