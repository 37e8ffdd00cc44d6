"""The formats of docs/formats/ledger.md, written apart from the program, to test it."""

import hashlib
from dataclasses import dataclass, field, replace

COMPACT, FULL_KEYS = 1, 2
PAYMENT, REKEY = 1, 2
MOST_MONEY = 2**63 - 1
NUMBERS = {"ML-DSA-44": 0x0102, "ML-DSA-65": 0x0202, "ML-DSA-87": 0x0302}


def sha(*parts):
    return hashlib.sha256(b"".join(parts)).digest()


def number(value, width):
    return value.to_bytes(width, "big")


def tag(kind):
    return bytes([1, kind])


def root_of(nodes):
    nodes = [sha(tag(7), *nodes[at : at + 16]) for at in range(0, len(nodes), 16)]
    return nodes[0] if len(nodes) == 1 else root_of(nodes)


def address_text(address):
    return "wt" + address.hex() + sha(address)[:4].hex()


@dataclass
class Key:
    scheme: str
    public: bytes
    sign: object = None

    @property
    def id(self):
        return sha(tag(5), number(NUMBERS[self.scheme], 8), sha(self.public))


@dataclass
class Transaction:
    kind: int
    chain: bytes
    sender: bytes
    target: bytes
    amount: int
    nonce: int
    keys: tuple = (b"\0", b"\0")  # each with its scheme's place
    signatures: tuple = ()

    def terms(self):
        numbers = number(self.amount, 8) + number(self.nonce, 8)
        return tag(self.kind) + self.chain + self.sender + self.target + numbers

    @property
    def id(self):
        return sha(b"wattle-ledger-tx", self.terms())

    def signed_by(self, *keys):
        message = b"wattle-ledger-tx" + self.terms()
        return replace(self, signatures=tuple(key.sign(message) for key in keys))

    def __bytes__(self):
        signatures = [number(len(each), 3) + each for each in self.signatures]
        return b"".join([self.terms(), *self.keys, *signatures])


@dataclass
class Block:
    height: int
    parent: bytes
    merkle_root: bytes
    state_root: bytes
    transactions: int
    accounts: int
    body: bytes = field(repr=False)

    def header(self):
        roots = self.parent + self.merkle_root + self.state_root
        counts = number(self.transactions, 4) + number(self.accounts, 8)
        return tag(3) + number(self.height, 8) + roots + counts

    @property
    def hash(self):
        return sha(self.header())

    def __bytes__(self):
        return self.header() + self.body


class Chain:
    """Applies whatever it is given, valid or not."""

    def __init__(self, openings, layout=COMPACT, schemes=NUMBERS, salt=bytes(range(32))):
        self.layout = layout
        self.schemes = list(schemes)
        self.accounts = {address: [address, balance, 0] for address, balance in openings}
        listed = [number(n, 8) + bytes([len(s)]) + s.encode() for s, n in schemes.items()]
        rules = tag(4) + salt + bytes([layout, len(listed)]) + b"".join(listed)
        body = rules + b"".join(address + number(balance, 8) for address, balance in openings)
        self.blocks = [Block(0, bytes(32), sha(rules), self.state_root(), 0, len(openings), body)]
        self.id = self.blocks[0].hash

    def leaves(self):
        return [
            sha(tag(6), address, key, number(balance % 2**64, 8), number(nonce, 8))
            for address, (key, balance, nonce) in self.accounts.items()
        ]

    def state_root(self):
        return root_of(self.leaves())

    def carried(self, key):
        return bytes([self.schemes.index(key.scheme) + 1]) + key.public

    def transaction(self, kind, key, target, amount, nonce, sender):
        everything = self.layout == FULL_KEYS
        keys = (
            self.carried(key) if everything or nonce == 0 else b"\0",
            self.carried(target) if everything or kind == REKEY else b"\0",
        )
        made = Transaction(kind, self.id, sender or key.id, target.id, amount, nonce, keys)
        return made.signed_by(*([key, target] if kind == REKEY else [key]))

    def payment(self, key, recipient, amount, nonce, sender=None):
        return self.transaction(PAYMENT, key, recipient, amount, nonce, sender)

    def rekey(self, key, new_key, nonce, sender=None):
        return self.transaction(REKEY, key, new_key, 0, nonce, sender)

    def seal(self, *transactions):
        for each in transactions:
            sender = self.accounts.setdefault(each.sender, [each.sender, 0, 0])
            sender[2] += 1
            if each.kind == REKEY:
                sender[0] = each.target
            else:
                sender[1] -= each.amount
                self.accounts.setdefault(each.target, [each.target, 0, 0])[1] += each.amount
        encoded = [bytes(each) for each in transactions]
        self.blocks.append(
            Block(
                len(self.blocks),
                self.blocks[-1].hash,
                root_of([sha(each) for each in encoded]),
                self.state_root(),
                len(encoded),
                len(self.accounts),
                b"".join(encoded),
            )
        )
        return self.blocks[-1]

    def export(self, first=0):
        blocks = [bytes(block) for block in self.blocks[first:]]
        heading = b"\1wattle-ledger\r\n" + self.id + number(first, 8) + number(len(blocks), 8)
        return heading + b"".join(number(len(block), 4) + block for block in blocks)
