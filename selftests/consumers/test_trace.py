# SPDX-License-Identifier: GPL-2.0
"""The trace importer of Chromium's developer tools."""
import json
import pathlib

from browser import chromium
from kprof import expect, expect_functions, export, report

# A slice that does not nest is left out of the importer's tree, and so out of the sums.
IMPORT = """
const [text, done] = arguments;
import("./models/trace/trace.js").then(async Trace => {
    const processor = new Trace.Processor.TraceProcessor(Trace.Handlers.ModelHandlers);
    const slices = [];

    await processor.parse(JSON.parse(text).traceEvents, {});
    for (const process of processor.data.Renderer.processes.values())
        for (const thread of process.threads.values())
            for (const pending = [...thread.tree?.roots ?? []]; pending.length;) {
                const { entry, selfTime, children } = pending.pop();

                slices.push({ ...entry.args, track: thread.name, name: entry.name,
                              self_ns: 1000 * selfTime,
                              self_samples: children.reduce((left, child) => left - child.entry.args.samples,
                                                            entry.args.samples) });
                pending.push(...children);
            }
    return slices;
}).then(slices => done(JSON.stringify(slices)), error => done(error.stack));
"""


def imported(profile):
    text = pathlib.Path(export(profile, "trace")).read_text(encoding="utf-8")
    chromium().get("devtools://devtools/bundled/devtools_app.html")
    result = chromium().execute_async_script(IMPORT, text)
    assert result.startswith("["), result
    return json.loads(result)


def test_samples_add_up_to_the_flat_report():
    for profile in ["sampled", "noisy-sampled", "awkward-sampled"]:
        flat, slices = report(profile), imported(profile)
        expect_functions(flat, "samples", [(each["name"], each["self_samples"]) for each in slices])
        # Each path is rounded to an eighth of a microsecond.
        expect_functions(flat, "self_ns", [(each["name"], each["self_ns"]) for each in slices],
                         63 * max(row["samples"] for row in flat["functions"]))


def test_every_call_is_a_slice():
    flat, slices = report("exact"), imported("exact")
    expect(flat["calls"]["entries"], len(slices))
    assert any("unfinished" in each for each in slices if each["name"] == "do_exit")
    row = next(row for row in flat["functions"] if row["name"] == "read_zero")
    reads = [each for each in slices if each["name"] == "read_zero"]
    expect(row["calls"], len(reads))
    expect(row["total_ns"], sum(each["cpu_ns"] for each in reads), row["total_ns"] / 20)
    assert all(each["track"].startswith("busybox (") for each in reads)
    assert any(each["track"] == "CPU 0 [hardirq]" for each in slices)
