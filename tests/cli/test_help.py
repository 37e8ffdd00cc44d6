"""Every help text has one shape, from which the man pages and the completions are made."""

import re
import unittest

from harness import Case

GROUPS = ("", "ledger")
WIDTH = 80
SHAPE = re.compile(
    r"usage: wattle (?P<usage>.+)\n\n"
    r"(?P<description>[A-Z](?:.+\n)+\n(?:\S(?:.+\n)+\n)*?)"
    r"Examples:\n(?P<examples>(?:  .+\n)+)\n"
    r"Options:\n(?P<options>(?:  .+\n)+)"
    r"(?:\n[A-Z][a-z]+:\n(?:  .+\n)+)*"
)
OPTION = re.compile(r"  (?:-(\w),|   ) (--[a-z-]+)(?: ([A-Z]\S*))?  +(\S.*)")
FLAG = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")
# Scripts rely on these, so a later release only adds to them.
PASSPHRASE = "--passphrase-file= --passphrase-env= --passphrase-fd="
NEW_PASSPHRASE = PASSPHRASE.replace("--", "--new-")
ETCD = "--etcd= --etcd-cacert= --etcd-cert= --etcd-key= --etcd-timeout="
READING = f"-s --scheme= {PASSPHRASE}"
MESSAGE = "--lines --context= --context-hex= --prehash="
SPENDING = f"-k --key= --from= --wait= --allow-broken --json {READING}"
SHEET = "--csv= --to-column= --amount-column= --encoding= --as-written"
PROMISED = {
    "list": "--all --json",
    "keygen": f"-o --output= --allow-broken --seed= --seed-file= --force --encrypt {READING}",
    "sign": f"-k --key= -o --output= --pool= --stats --deterministic --allow-broken --force"
    f" --manifest= --comment= --mu {MESSAGE} {READING} {ETCD}",
    "verify": f"-p --public-key= --signature= --manifest= --json -q --quiet {MESSAGE} {READING}",
    "mu": f"-p --public-key= -o --output= --context= --context-hex= --prehash= --allow-broken"
    f" --force {READING}",
    "encap": f"-p --public-key= -o --output= --secret= --test-seed= --force {READING}",
    "decap": f"-k --key= --secret= --force {READING}",
    "encrypt": f"-p --public-key= -o --output= -a --armor --force {READING}",
    "decrypt": f"-k --key= -o --output= --force {READING}",
    "key show": f"--json {READING} {ETCD}",
    "key public": f"-o --output= --format= --name= --force {READING}",
    "key convert": f"-o --output= --format= --form= --force --encrypt --no-passphrase"
    f" {READING} {NEW_PASSPHRASE}",
    "key split": "-o --output= -n --count=",
    "key adopt": f"--only-copy --after= {PASSPHRASE}",
    "key log": "--json",
    "key bind": f"-o --output= -n --count= {ETCD}",
    "key advance": f"--to= {ETCD}",
    "bench": "-s --scheme= --operation= --against= --parts --quick --time= --json --csv",
    "compare": "-s --scheme= --quick --for= --level= --bandwidth= --html= --json --measure --force",
    "study": "--quick --json --csv --html= --force --vectors=",
    "ledger init": f"{SHEET} -s --scheme= --layout= --allow-broken --json",
    "ledger address": f"--json {READING}",
    "ledger send": f"--to= --amount= --dry-run {SHEET} {SPENDING}",
    "ledger rekey": f"--new-key= {SPENDING} {NEW_PASSPHRASE}",
    "ledger seal": "--transactions= --threads= --json",
    "ledger status": "--json",
    "ledger balances": "--json",
    "ledger blocks": "--first= --last= --json",
    "ledger transactions": "--account= --block= --pending --json",
    "ledger export": "-o --output= --first= --last= --force",
    "ledger import": "--threads= --json",
    "ledger verify": "--allow-repeats --threads= --json",
    "ledger node": f"--log= --once --accept-history --leave --transactions= --keep= --poll="
    f" --threads= --json {ETCD}",
    "ledger bench": "-s --scheme= --layout= --key-generations= --transactions= --validations="
    " --senders= --seconds= --threads= --allow-broken --json",
}


def spellings(options):
    letters = {f"-{letter}" for letter, *_ in options if letter}
    return letters | {name + "=" * bool(value) for _, name, value, _ in options}


class Help(Case):
    def help(self, name):
        text = self.wattle(f"help {name}").decode()
        self.assertEqual(self.message, "")
        for line in text.splitlines():
            self.assertLessEqual(len(line), WIDTH, line)
        return text

    def parts(self, name):
        parts = SHAPE.fullmatch(self.help(name))
        self.assertIsNotNone(parts, name)
        options = [OPTION.fullmatch(line) for line in parts["options"].splitlines()]
        self.assertNotIn(None, options, name)
        return parts, [option.groups() for option in options]

    def test_the_overviews_list_every_command(self):
        listed = set()
        for group in GROUPS:
            text = self.help(group)
            self.assertRegex(text, r"(?s)^usage: wattle .*\n\nCommands:\n.*\n\nExamples:\n")
            self.assertRegex(text, r"\nExit status: 0 .*, 1 .*, 2 ")
            names = re.findall(r"^  (\w+(?: \w+)?)  +[a-z]", text, re.M)
            listed |= {f"{group} {name}".strip() for name in names}
        self.assertEqual(listed - set(GROUPS), set(PROMISED))

    def test_each_command(self):
        for name, promised in PROMISED.items():
            with self.subTest(name):
                parts, options = self.parts(name)
                self.assertEqual(spellings(options), set(promised.split()))
                self.assertTrue(parts["usage"].startswith(f"{name} "))
                self.assertEqual(self.wattle(f"{name} --help").decode(), parts[0])
                examples = re.findall(rf"wattle {name}\b([^|\n]*)", parts["examples"])
                self.assertTrue(examples)
                used = set(FLAG.findall(" ".join([parts["usage"], *examples])))
                self.assertLessEqual(used, set(promised.replace("=", "").split()))

    def test_a_letter_stands_for_one_name(self):
        pairs = {option[:2] for name in PROMISED for option in self.parts(name)[1] if option[0]}
        self.assertEqual(len(dict(pairs)), len(pairs))

    def test_every_command_refuses_what_a_later_release_might_give_a_meaning(self):
        for name, promised in PROMISED.items():
            with self.subTest(name):
                longest = max(promised.split(), key=len).rstrip("=")
                self.refused(f"{name} {longest[:-1]}", f"'wattle {name}' has no option")
                repeatable = {"--scheme=", "--operation=", "--against="}
                repeatable |= {"--key="} if name == "decrypt" else set()
                for option in sorted(set(re.findall(r"\S+=", promised)) - repeatable)[:1]:
                    self.refused(f"{name} {option}1 {option}1", "is given twice")


unittest.main()
