// SPDX-License-Identifier: GPL-2.0
/* The life cycle of the capture. */
#include <linux/security.h>
#include <linux/slab.h>

#include "alloc/alloc.h"
#include "capture.h"
#include "cpus.h"
#include "exact/exact.h"
#include "sample/sampler.h"
#include "upkeep.h"

DEFINE_MUTEX(kprof_lock);
struct kprof_capture *kprof_capture;
u32 kprof_owner_portid;

static int check_request(const struct kprof_request *request)
{
	struct netlink_ext_ack *extack = request->extack;
	bool exact = kprof_rate_is_exact(request->hz);

	if (kprof_capture && kprof_capture->state == KPROF_STATE_RUNNING)
		return kprof_refuse(extack, NULL, -EBUSY,
				    "a capture is already running; end it with 'kprofctl stop'");
	if (kprof_capture && !kprof_capture->saved)
		return kprof_refuse(extack, NULL, -EEXIST,
				    "the last profile was never saved; keep it with 'kprofctl dump' or discard it with 'kprofctl reset'");
	if (security_locked_down(LOCKDOWN_PERF))
		return kprof_refuse(extack, NULL, -EPERM,
				    "kernel lockdown is in confidentiality mode, which forbids profiling; boot with lockdown=integrity");
	if (request->alloc && !IS_ENABLED(CONFIG_KPROF_ALLOC))
		return kprof_refuse(extack, NULL, -EOPNOTSUPP,
				    "--alloc needs CONFIG_KRETPROBES and dynamic ftrace with arguments");
	if (request->alloc && (exact || request->event_count))
		return kprof_refuse(extack, NULL, -EINVAL,
				    "--alloc is an engine of its own, and runs beside no other");
	if (request->max_live && !request->alloc)
		return kprof_refuse(extack, NULL, -EINVAL, "--max-live needs --alloc");
	if (exact && !IS_ENABLED(CONFIG_KPROF_EXACT))
		return kprof_refuse(extack, NULL, -EOPNOTSUPP,
				    "rates above 100 kHz need the exact engine, which needs x86-64 and CONFIG_FUNCTION_GRAPH_TRACER");
	if (!exact && (request->only_count || request->skip_count))
		return kprof_refuse(extack, NULL, -EINVAL,
				    "--only and --skip narrow the exact engine; add --hz 10M");
	if (!exact && request->latency_count)
		return kprof_refuse(extack, NULL, -EINVAL,
				    "--latency needs the exact engine; give --hz 10M");
	if (!exact && request->timeline)
		return kprof_refuse(extack, NULL, -EINVAL,
				    "--timeline needs the exact engine; give --hz 10M");
	if (request->timeline && request->max_paths > KPROF_MAX_TIMELINE_PATHS)
		return kprof_refuse(extack, NULL, -ERANGE,
				    "with --timeline, --max-paths is at most 16M");
	if (request->period && !request->event_count)
		return kprof_refuse(extack, NULL, -EINVAL, "a fixed period needs an event; add -e");
	return 0;
}

static struct kprof_capture *create(const struct kprof_request *request)
{
	struct kprof_capture *capture = kzalloc(sizeof(*capture), GFP_KERNEL);
	bool exact = kprof_rate_is_exact(request->hz);
	static u32 last_id;

	if (!capture)
		return NULL;
	capture->id = ++last_id;
	capture->state = KPROF_STATE_RUNNING;
	capture->engine_id = request->alloc ? KPROF_ENGINE_ALLOC :
			     exact ? KPROF_ENGINE_EXACT : KPROF_ENGINE_SAMPLE;
	capture->binding = request->binding;
	capture->saved = request->binding == KPROF_BINDING_DISCARD;
	capture->hz = request->hz;
	capture->period = request->period;
	capture->ring_bytes = request->ring_bytes;
	capture->max_paths = request->max_paths;
	capture->rate_limit = request->rate_limit;
	capture->narrowed = request->only_count;
	capture->filtered = request->only_count || request->skip_count;
	capture->timeline = request->timeline && request->ring_bytes;
	if (IS_ENABLED(CONFIG_KPROF_EXACT) && exact)
		capture->engines[capture->engine_count++] = &kprof_exact_engine;
	if (IS_ENABLED(CONFIG_KPROF_ALLOC) && request->alloc)
		capture->engines[capture->engine_count++] = &kprof_alloc_engine;
	if (!capture->engine_count || request->event_count)
		capture->engines[capture->engine_count++] = &kprof_sample_engine;

	xa_init(&capture->cpus);
	mutex_init(&capture->cpus_lock);
	mutex_init(&capture->names_lock);
	kprof_symbols_init(&capture->symbols);
	return capture;
}

static void destroy(struct kprof_capture *capture)
{
	kprof_cpus_free(capture);
	kprof_symbols_destroy(&capture->symbols);
	kfree(capture);
}

static void detach_engines(struct kprof_capture *capture, unsigned int count)
{
	while (count--)
		capture->engines[count]->detach(capture);
}

/* The previous profile is discarded only once the new capture runs. */
int kprof_capture_start(const struct kprof_request *request)
{
	struct kprof_capture *capture;
	unsigned int attached;
	int err;

	lockdep_assert_held(&kprof_lock);
	err = check_request(request);
	if (err)
		return err;
	/* Stopping can leave return addresses that lead into this module: too late for exit. */
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;
	capture = create(request);
	if (!capture) {
		err = -ENOMEM;
		goto unpin;
	}

	err = kprof_scope_init(&capture->scope, request);
	if (err)
		goto destroy;
	kprof_upkeep_start(capture);
	for (attached = 0; attached < capture->engine_count; attached++) {
		err = capture->engines[attached]->attach(capture, request);
		if (err)
			goto detach;
	}
	err = kprof_cpus_start(capture, request);
	if (err)
		goto detach;

	kprof_capture_discard();
	kprof_capture = capture;
	WRITE_ONCE(kprof_owner_portid, request->owner_portid);
	return 0;

detach:
	kprof_upkeep_stop(capture);
	detach_engines(capture, attached);
	kprof_scope_destroy(&capture->scope);
destroy:
	destroy(capture);
unpin:
	module_put(THIS_MODULE);
	if (err == -ENOMEM)
		NL_SET_ERR_MSG(request->extack,
			       "not enough memory to spare; try a smaller --buffer, or fewer CPUs with -C");
	return err;
}

void kprof_capture_stop(void)
{
	struct kprof_capture *capture = kprof_capture;

	lockdep_assert_held(&kprof_lock);
	if (!capture || capture->state != KPROF_STATE_RUNNING)
		return;

	kprof_cpus_stop(capture);
	kprof_upkeep_stop(capture);
	detach_engines(capture, capture->engine_count);
	kprof_scope_destroy(&capture->scope);
	capture->state = KPROF_STATE_STOPPED;
	WRITE_ONCE(kprof_owner_portid, 0);
	module_put(THIS_MODULE);
}

void kprof_capture_discard(void)
{
	kprof_capture_stop();
	if (kprof_capture)
		destroy(kprof_capture);
	kprof_capture = NULL;
}
