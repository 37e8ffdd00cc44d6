"""The page, in a real browser."""

import os
import unittest

from browser import Browser, require_browser
from made_up import CompareTest, cluster_document, document, rows, save, usual_rows

WIDE, NARROW = 1280, 360
MARKUP = "</script><img src=x onerror=document.title=1><!-- &amp;"


def full_document():
    block = {"scheme": "ML-DSA-44", "transactions": 500, "senders": 500, "validate_ns": 1e7}
    return document(
        portable=rows("ML-DSA-44", 1312, 2420, keygen=60, sign=250, verify=80),
        footprints=[{"scheme": "ML-DSA-44", "sign_stack_bytes": 90000}],
        ledger=[
            {**block, "layout": "compact", "block_bytes": 1250000},
            {**block, "layout": "full-keys", "block_bytes": 2570000},
        ],
    )


class Page(CompareTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        """A script's error is a complaint, and so is a request that the page's policy stopped."""
        self.assertEqual(self.browser.complaints(), [])

    def show(self, *words, width=WIDE):
        self.compare(*words)
        self.browser.open("wattle-report.html", width)

    def each(self, selector, expression):
        nodes = f"[...document.querySelectorAll('{selector}')]"
        return self.browser.evaluate(f"{nodes}.map((node) => {expression})")

    def lines(self, section, scheme):
        cells = self.each(f"#{section} tbody tr", "[...node.cells].map((cell) => cell.textContent)")
        return [line for line in cells if line[0].startswith(scheme)]

    def charts(self, section, expression="chart.data.datasets.map((set) => set.data)"):
        return self.each(f"#{section} canvas", f"((chart) => {expression})(Chart.getChart(node))")

    def set_control(self, name, value, event):
        self.each(f"#{name}", f"(node.value = '{value}', node.dispatchEvent(new Event('{event}')))")

    def test_every_section_shows_the_figures(self):
        self.show(save("r.json", full_document()), "--for", "realtime")
        self.assertEqual(
            " ".join(self.each("section", "node.id")),
            "advice sizes speed latency memory ledger kems vector published",
        )
        self.assertEqual(self.each(".asked .pick", "node.firstChild.data"), ["ML-DSA-44"])
        self.assertEqual(self.lines("sizes", "ML-DSA-44")[0][-1], "3,732")
        self.assertEqual(
            self.lines("speed", "ML-DSA-44")[0][1:5], ["20 µs", "40 k", "50 µs", "100 k"]
        )
        self.assertEqual(
            self.lines("ledger", "ML-DSA-44")[0][1:4],
            [f"≈\xa0{text}" for text in ("2.5 MB", "5.14 MB", "20 ms")],
        )
        self.assertEqual(self.lines("vector", "ML-DSA-44")[0][1:3], ["60 µs", "3×"])
        self.assertIn(
            ["ML-DSA-44", "block size", "5.1 MB", "≈\xa05.14 MB"], self.lines("published", "ML")
        )
        ordinary, online = self.charts("latency")[1]
        self.assertEqual((ordinary[3], online[3]), (150000, 30000))
        inked = (
            "node.getContext('2d').getImageData(0, 0, node.width, node.height).data.some((b) => b)"
        )
        self.assertEqual(set(self.each("canvas", inked)), {True})

    def test_a_broken_scheme_is_marked_wherever_it_stands(self):
        self.show(save("r.json", full_document()))
        labels = sum(self.charts("report", "chart.data.labels"), [])
        names = [
            text for text in self.each("tbody th", "node.textContent") + labels if "Hawk" in text
        ]
        self.assertGreater(len(names), 10)
        self.assertEqual([name for name in names if "broken" not in name], [])
        self.assertNotIn("Hawk", self.each("#advice", "node.textContent")[0])

    def test_controls(self):
        self.show(save("r.json", full_document()))
        self.assertIn("5,000", self.lines("ledger", "ML-DSA-44")[0])
        self.set_control("bandwidth", 10, "change")
        self.assertIn("500", self.lines("ledger", "ML-DSA-44")[0])
        self.set_control("level", 3, "change")
        self.assertEqual(self.each("#advice .pick", "node.firstChild.data")[0], "ML-DSA-65")
        self.assertEqual(self.charts("speed")[0], [[18000, 30000, 50000, 30000000]])
        self.set_control("unit", "cycles", "change")
        self.assertEqual(self.charts("speed")[0], [[36000, 60000, 100000, 60000000]])

    def picks(self):
        return self.each("#advice .pick", "node.firstChild.data")

    def shown(self):
        return set(self.each("#speed tbody th, #kems tbody th", "node.firstChild.data"))

    def test_every_advised_scheme_has_a_row(self):
        self.show(save("r.json", document()))
        for level in "all", 1, 3, 5:
            self.set_control("level", level, "change")
            advice = self.each("#advice .picks", "node.textContent")[0]
            named = {row["scheme"] for row in usual_rows() if row["scheme"] in advice}
            self.assertLessEqual(named - {"ML-KEM-768"} if level == 5 else named, self.shown())
            self.assertLessEqual(set(self.picks()) - {"None here fits"}, self.shown())
        self.assertNotIn("Falcon-512", self.shown())

    def test_schemes_that_are_asked_for_stand_together(self):
        self.show(save("r.json", document()), "-s", "ML-DSA-65", "-s", "Falcon-512")
        for level in "all", 1, 5:
            self.set_control("level", level, "change")
            self.assertEqual(self.shown(), {"Ed25519", "ML-DSA-65", "Falcon-512"})

    def test_a_card_warns_without_being_opened(self):
        results = [row for row in usual_rows() if row["scheme"] != "ML-DSA-44"]
        self.show(save("r.json", document(results)))
        _, firmware, kem, *_ = self.each("#advice .card", "node.innerText")
        for phrase in "LMS-SHA256-H10-W4", "stateful", "1,024 times", "take ML-DSA-65":
            self.assertIn(phrase, firmware)
        self.assertIn("X25519MLKEM768", kem)
        self.assertIn("AES-128", self.each("#glossary", "node.textContent")[0])

    def test_the_link_changes_the_advice(self):
        results = [row for row in usual_rows() if row["scheme"] != "Falcon-512"]
        self.show(save("r.json", document(results + rows("Falcon-512", 897, 666, verify=500))))
        self.assertEqual(self.picks()[0], "ML-DSA-44")
        self.set_control("bandwidth", 1, "change")
        self.assertEqual(self.picks()[0], "Falcon-512")
        self.assertGreater(min(self.each("#bandwidth option", "Number(node.value)")), 0)

    def test_back_and_a_new_level_keep_the_readers_place(self):
        self.show(save("r.json", full_document()))
        top = "Math.round(node.getBoundingClientRect().top)"
        self.each("#ledger", "node.scrollIntoView()")
        self.set_control("level", 5, "change")
        self.assertAlmostEqual(self.each("#ledger", top)[0], 0, delta=20)
        self.browser.call("/url", url="about:blank")
        self.browser.call("/back")
        self.assertEqual((self.each("#level", "node.value"), self.picks()[0]), (["5"], "ML-DSA-87"))

    def test_results_with_full_keys_alone(self):
        block = {"scheme": "ML-DSA-44", "layout": "full-keys", "transactions": 1000, "senders": 9}
        block |= {"block_bytes": 5e6, "validate_ns": 3e7, "verify_ns": 2e4}
        block |= {"public_key_bytes": 1312, "signature_bytes": 2420}
        self.show(save("r.json", document([block], format="wattle-ledger-bench")))
        self.assertIn("30 ms", self.lines("ledger", "ML-DSA-44")[0])
        self.assertEqual((self.picks()[0], self.charts("ledger")[1]), ("ML-DSA-44", [[3e7]]))

    def test_an_estimate_is_hollow(self):
        block = {"scheme": "ML-DSA-44", "layout": "compact", "transactions": 1000}
        saved = document(ledger=[block | {"block_bytes": 2.5e6, "validate_ns": 2e7}])
        self.show(save("r.json", saved))
        colour = "chart.data.datasets[0].backgroundColor[i]"
        fills = f"chart.data.labels.filter((_, i) => {colour} !== 'transparent')"
        self.assertEqual(self.charts("ledger", fills), [["ML-DSA-44"]] * 3)

    def test_a_portable_run_fills_only_the_portable_rows(self):
        self.show(save("r.json", document(backend="portable")))
        ours = {line[1]: line[3] for line in self.lines("published", "Kyber512")}
        self.assertEqual(ours["key generation, reference, cycles"], "2 k")
        self.assertEqual(ours["key generation, AVX2, cycles"], "\N{EN DASH}")

    def merged(self):
        """Three machines under long paths, with long names, and many schemes that have pools."""
        results = usual_rows()
        for name in "HSS-SHA256-H10-W4/H10-W4", "XMSSMT-SHA2_60/12_256", "SLH-DSA-SHAKE-256s":
            results += rows(name, 60, 5000, keygen=1e5, sign=50, verify=70, sign_online=2)
        folder = "results/of/the/machines/in/the/laboratory/on/the/second/floor"
        os.makedirs(folder, exist_ok=True)
        return [save(f"{folder}/{name}.json", document(results)) for name in ("a", "b", "c")]

    def test_merged_results_have_short_names_and_one_meaning_for_a_colour(self):
        self.show(*self.merged())
        self.assertEqual(self.each("#speed .legend", "node.textContent")[0], "a.jsonb.jsonc.json")
        colours = self.charts("report", "chart.data.datasets.flatMap((set) => set.backgroundColor)")
        self.assertNotIn("#2b7a57", sum(colours, []))
        self.assertEqual(max(self.charts("latency", "chart.data.datasets.length")), 6)

    def test_labels_and_names_fit_a_phone(self):
        for width in 320, 390:
            self.show(*self.merged(), width=width)
            self.set_control("level", "all", "change")
            lines = "chart.scales.y.ticks.flatMap((tick) => tick.label)"
            widest = f"Math.max(...{lines}.map((line) => chart.ctx.measureText(line).width))"
            font = "chart.ctx.font = '11px system-ui, sans-serif'"
            spare = self.charts("report", f"({font}, chart.scales.y.width - 8 - {widest})")
            self.assertGreaterEqual(min(spare), 0)
            right = "node.getBoundingClientRect().right"
            self.assertLessEqual(max(self.each(".swatch", right)), width)
            self.each(".scroll", "node.scrollBy(9999, 0)")
            self.assertGreater(min(self.each("tbody th", "node.getBoundingClientRect().left")), 0)
            self.assertLess(max(self.each("tbody th", right)), width * 0.6)

    def test_charts_stay_legible_in_the_dark(self):
        self.addCleanup(self.browser.emulate)
        corner = "node.getContext('2d').getImageData(0, 0, 1, 1).data"
        for features, is_dark in (
            ({"prefers_color_scheme": "light"}, False),
            ({"prefers_color_scheme": "dark"}, True),
            ({"prefers_color_scheme": "dark", "forced_colors": "active"}, True),
        ):
            self.browser.emulate(**features)
            self.show(save("r.json", document()))
            paper = self.each("canvas", f"{corner}[1]")[0]
            ink = int(self.browser.evaluate("Chart.defaults.color").split(",")[1])
            self.assertEqual((paper < 60, ink > 200), (is_dark, is_dark))
            self.assertGreater(abs(ink - paper), 180)

    def test_a_study_has_its_tables_and_charts(self):
        self.wattle("study", "lattice-signatures", "--quick", "--html", "study.html")
        self.browser.open("study.html", NARROW)
        self.assertEqual(self.each("section", "node.id"), ["sizes", "times", "cycles", "method"])
        self.assertEqual(self.lines("sizes", "Dilithium2")[0][2:4], ["1,312", "1,312"])
        self.assertEqual(self.charts("cycles")[0][0][:2], [15653000, 57000])
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), NARROW)

    def test_machines_side_by_side(self):
        other = document(rows("ML-DSA-65", 1952, 3309, keygen=90))
        self.show(save("a.json", document()), save("b.json", other), "--level", "3")
        self.assertEqual(
            self.charts("speed")[0], [[18000, 30000, 50000, 30000000], [None, 90000, None, None]]
        )
        self.assertEqual(
            [line[1:3] for line in self.lines("speed", "ML-DSA-65")],
            [["a.json", "30 µs"], ["b.json", "90 µs"]],
        )

    def test_results_of_a_cluster(self):
        self.show(save("c.json", cluster_document()))
        self.assertEqual(self.each("section", "node.id"), ["cluster", "published"])
        expected = ["ML-DSA-44", "1,234", "50 ms", "2.54 kB", "4 kB", "7 kB", "9 kB"]
        self.assertEqual(self.lines("cluster", "ML-DSA-44"), [expected])
        self.assertEqual(self.charts("cluster")[2], [[20000, 20000]])
        self.show("c.json", save("r.json", document()))
        self.assertEqual(self.lines("cluster", "Hawk")[0][:2], ["Hawk-512broken", "c.json"])
        self.assertIn("r.json", self.each("#advice", "node.textContent")[0])

    def test_text_stays_text_and_nothing_overflows_a_narrow_screen(self):
        results = usual_rows() + rows(MARKUP, 1, 1, sign=1) + rows("__proto__", 1, 1, sign=1)
        saved = document(results, machine={"cpu": MARKUP + "x" * 200}, notes=[MARKUP])
        self.show(save("<i>.json", saved), width=NARROW)
        for place in ("machines", "notes", "speed"):
            self.assertIn(MARKUP, self.each(f"#{place}", "node.textContent")[0])
        self.assertEqual(self.each("img, #machines i", "1"), [])
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), NARROW)


if __name__ == "__main__":
    require_browser()
    unittest.main()
