"""The page, in a real browser."""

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
        self.assertEqual(self.lines("ledger", "ML-DSA-44")[0][1:4], ["2.5 MB", "5.14 MB", "20 ms"])
        self.assertEqual(self.lines("vector", "ML-DSA-44")[0][1:3], ["60 µs", "3×"])
        self.assertIn(
            ["ML-DSA-44", "block size", "5.1 MB", "5.14 MB"], self.lines("published", "ML")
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
        self.set_control("bandwidth", 10, "input")
        self.assertIn("500", self.lines("ledger", "ML-DSA-44")[0])
        self.set_control("level", 3, "change")
        self.assertEqual(self.each("#advice .pick", "node.firstChild.data")[0], "ML-DSA-65")
        self.assertEqual(self.charts("speed")[0], [[18000, 30000]])
        self.set_control("unit", "cycles", "change")
        self.assertEqual(self.charts("speed")[0], [[36000, 60000]])

    def test_machines_side_by_side(self):
        other = document(rows("ML-DSA-65", 1952, 3309, keygen=90))
        self.show(save("a.json", document()), save("b.json", other), "--level", "3")
        self.assertEqual(self.charts("speed")[0], [[18000, 30000], [None, 90000]])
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
