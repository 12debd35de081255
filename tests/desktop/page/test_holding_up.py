"""The page under strange names, strange messages, a long run and a lost monitor."""

import json

from playwright.sync_api import expect

from animat import messages
from support.brokers import Client
from support.browser import heap_bytes, open_panel

MARKUP = '<img src=x class="made">&amp;#/+'
PANELS = ("Teach", "Links", "Cues", "Log", "Settings", "Health")


def publish(client, kind, **message):
    client.publish(messages.topic("odd", kind), json.dumps({"boot": "1", **message}))


def test_names_stay_text(monitor, visit, robot, running):
    rover = robot(name=MARKUP, task="condition", stay=True)
    rover.order("name_tag", tag="tag:01", name=MARKUP, role="cue")
    rover.pair(MARKUP.replace("+", ""))
    running(name="__proto__")
    with rover.in_real_time():
        page = visit(monitor.url)
        for link in ("Classroom", "Both", MARKUP):
            page.locator("nav").get_by_role("link", name=link).click()
            expect(page.locator("main")).to_contain_text(MARKUP)
            assert page.locator(".made").count() == 0
        for name in ("Teach", "Cues", "Log"):
            expect(open_panel(page, name)).to_contain_text(MARKUP.replace("+", ""))
            assert page.locator(".made").count() == 0
        page.get_by_label(f"Stop {MARKUP}").click()
        expect(page.locator(".receipt")).to_contain_text(f"Acknowledged by {MARKUP}")
        assert page.locator(".made").count() == 0


def test_fields_of_the_wrong_type_break_no_panel(monitor, visit):
    """An error in the page's scripts fails the test as the page closes."""
    page = visit(monitor.url)
    fields = "mode state period goal place row col heading sure cost vbp p_reward light fault"
    details = "action expects toward options tricks cues p cue outcome planned missed text number"
    truths = "maze shut tags pose speed caption title showing obstacle"
    kinds = ("decision", "belief", "prediction", "goal", "cue", "trial", "prompt", "fault")
    with Client(monitor.broker) as client:
        for seq, odd in enumerate([None, "text", -1e200, True, [None, 5], {"toString": 1}], 1):
            flat = dict.fromkeys(fields.split(), 7 if isinstance(odd, list | dict) else odd)
            events = [dict.fromkeys(details.split(), odd) | {"t": seq, "kind": k} for k in kinds]
            records = dict.fromkeys(["t:tag", "n:tag 1", "n:cell r0c0"], odd)
            publish(client, "status", settings=odd, tasks=odd, task=odd, version=odd)
            publish(client, "world", **dict.fromkeys(truths.split(), odd))
            publish(client, "events", n=seq, events=events)
            publish(client, "delta", n=seq, t=seq, records=records)
            publish(client, "telemetry", t=seq, seq=seq, task="forage", **flat)
            expect(page.locator(".time b")).to_have_text(f"0:0{seq}")
            for name in PANELS:
                open_panel(page, name)


def test_memory_stays_flat_as_a_run_goes_on(monitor, visit):
    page = visit(monitor.url)
    heaps = []
    with Client(monitor.broker) as client:
        for minute in range(1, 41):
            notes = [
                {"t": 60 * minute - 50 + i / 30, "kind": "notice", "text": f"{minute} {i} " * 9}
                for i in range(1500)
            ]
            publish(client, "events", n=minute, events=notes)
            publish(client, "telemetry", t=60 * minute, seq=minute, task="condition")
            expect(page.locator(".time b")).to_have_text(f"{minute}:00")
            if minute in (*range(8, 17, 2), *range(32, 41, 2)):
                heaps.append(heap_bytes(page))
    # Keeping the 36,000 events between the two would take over 3 MB.
    assert min(heaps[5:]) - min(heaps[:5]) < 1_500_000
