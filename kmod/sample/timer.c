// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>
#include <asm/irq_regs.h>

#include "sampler.h"

#define SAMPLES_PER_REVIEW	32

/* Evenly within a quarter of the period either way, so as not to lock onto periodic work. */
static u64 next_interval(struct kprof_timer *timer)
{
	u64 period = timer->period_ns;

	/* A linear congruential generator; only its upper bits matter here. */
	timer->random = timer->random * 1664525 + 1013904223;
	return period - period / 4 + ((period / 2 * timer->random) >> 32);
}

static void begin_window(struct kprof_timer *timer)
{
	timer->least_delay_ns = U64_MAX;
	timer->busy_samples = 0;
	timer->until_review = SAMPLES_PER_REVIEW;
}

/*
 * Keeps sampling below two fifths of the CPU. Leaving the interrupt is taken to
 * cost as much as entering it, and the least delay to be that cost: longer
 * ones come from code that had interrupts off. Waking from idle is slow too, but
 * costs the workload nothing, so only the busy samples pay for the entry.
 */
static noinline void review_cost(struct kprof_source *source, u64 handler_start_ns)
{
	struct kprof_timer *timer = &source->timer;
	u64 handler_ns = ktime_get_mono_fast_ns() - handler_start_ns;
	u64 entry_ns = timer->least_delay_ns * timer->busy_samples / SAMPLES_PER_REVIEW;
	u64 least_period;

	/* One reading may include time stolen by a hypervisor, so it can only nudge the average. */
	timer->handler_ns += min(handler_ns, timer->period_ns) / 8 - timer->handler_ns / 8;
	least_period = (2 * entry_ns + timer->handler_ns) * 5 / 2;
	if (least_period > timer->asked_ns)
		source->counts.throttled++;
	timer->period_ns = max(timer->asked_ns, min_t(u64, least_period, NSEC_PER_SEC));
	begin_window(timer);
}

static enum hrtimer_restart on_expiry(struct hrtimer *hrtimer)
{
	struct kprof_source *source = container_of(hrtimer, struct kprof_source, timer.hrtimer);
	struct kprof_timer *timer = &source->timer;
	u64 now = ktime_get_mono_fast_ns();
	u64 due = min_t(u64, hrtimer_get_expires(hrtimer), now);
	u64 interval = next_interval(timer);

	kprof_sampler_record(source, get_irq_regs(), now - timer->last_ns, now);
	timer->last_ns = now;

	timer->least_delay_ns = min(timer->least_delay_ns, now - due);
	timer->busy_samples += !is_idle_task(current);
	if (unlikely(!--timer->until_review))
		review_cost(source, now);
	/* Counting from when it was due keeps the rate; after a long delay, do not catch up. */
	hrtimer_set_expires(hrtimer, (now - due < interval / 2 ? due : now) + interval);
	return HRTIMER_RESTART;
}

void kprof_timer_init(struct kprof_source *source)
{
	const struct kprof_capture *capture = source->cpu->capture;
	struct kprof_timer *timer = &source->timer;

	hrtimer_setup(&timer->hrtimer, on_expiry, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	timer->asked_ns = capture->period ?: NSEC_PER_SEC / kprof_sample_hz(capture);
	timer->period_ns = timer->asked_ns;
	timer->random = get_random_u32();
	begin_window(timer);
}

void kprof_timer_start(struct kprof_source *source)
{
	struct kprof_timer *timer = &source->timer;

	timer->last_ns = ktime_get_mono_fast_ns();
	hrtimer_start(&timer->hrtimer, timer->last_ns + next_interval(timer),
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

void kprof_timer_stop(struct kprof_source *source)
{
	hrtimer_cancel(&source->timer.hrtimer);
}
