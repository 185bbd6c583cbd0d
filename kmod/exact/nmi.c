// SPDX-License-Identifier: GPL-2.0
#include "nmi.h"

struct printer {
	const unsigned long *slot;	/* NULL unless a backtrace is being printed */
	unsigned long return_address;
	unsigned long site;
	DECLARE_BITMAP(restored, KPROF_SHADOW_FRAMES);
};

static DEFINE_PER_CPU(struct printer, printers);

void kprof_nmi_unhook(struct kprof_hook *hook, unsigned long *slot, unsigned long site)
{
	struct printer *printer = raw_cpu_ptr(&printers);
	struct kprof_shadow *shadow = hook->shadow;
	unsigned long depth;

	if (!shadow || printer->slot || !kprof_shadow_holds(shadow, hook->top))
		return;

	*printer = (struct printer){ .slot = slot, .return_address = *slot, .site = site };
	for (depth = hook->top - shadow->frames; depth; depth--) {
		const struct kprof_frame *frame = shadow->frames + depth;

		/* Not by its tags, which lag behind the slot for an instant. */
		if (kprof_frame_has_hook(frame) &&
		    kprof_is_return_trampoline(*kprof_frame_slot(frame))) {
			*kprof_frame_slot(frame) = frame->return_address;
			__set_bit(depth, printer->restored);
		}
	}
	*slot = (unsigned long)kprof_return_trampoline;
}

void kprof_nmi_rehook(struct kprof_hook *hook, unsigned long *slot)
{
	struct printer *printer = raw_cpu_ptr(&printers);
	unsigned long depth;

	if (slot != printer->slot)
		return;
	for_each_set_bit(depth, printer->restored, KPROF_SHADOW_FRAMES)
		*kprof_frame_slot(hook->shadow->frames + depth) =
			(unsigned long)kprof_return_trampoline;
	*slot = printer->return_address;
	printer->slot = NULL;
}

unsigned long kprof_nmi_site(const unsigned long *slot)
{
	const struct printer *printer = raw_cpu_ptr(&printers);

	return slot == printer->slot ? printer->site : 0;
}
