#!/usr/bin/env python3
"""A second reader of Oath stores, which shares no code with the kernel.

It parses what a store holds, builds the bytes again from the parsed values, and
compares: object hashes (SPEC §1), journal lines, the chain and signatures (§8),
checkpoints (RFC 6962, C2SP signed-note and tlog-checkpoint), campaign digests
(§11) and licence evaluations (§12). It does not typecheck, test or prove.

Each finding is a line "RULE: where: what". The exit code is 1 if there is one.
With --self-test, copies of the given store are damaged in memory, one way at a
time, and each damage must be reported under its rule.
"""

from __future__ import annotations

import argparse
import base64
import binascii
import copy
import functools
import hashlib
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple


class Broken(Exception):
    """A rule that the bytes at hand do not keep."""

    def __init__(self, rule: str, what: str) -> None:
        super().__init__(what)
        self.rule = rule


def need(holds: object, rule: str, what: str) -> None:
    if not holds:
        raise Broken(rule, what)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_hex(text: str, digits: int = 64) -> bool:
    return re.fullmatch(f"[0-9a-f]{{{digits}}}", text) is not None


def b64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def unb64(text: str, rule: str) -> bytes:
    """Decode padded standard base64, in the one spelling that the bytes have."""
    try:
        data = base64.b64decode(text.encode(), validate=True)
    except binascii.Error as e:
        raise Broken(rule, f"not base64: {e}") from e
    need(b64(data) == text, rule, "a second spelling of the same bytes")
    return data


def keyed_lines(tag: str, pairs: list[tuple[str, str]]) -> bytes:
    """The layout that §8.6.1, §8.7.2, §11.2 and §12.4 share."""
    return (tag + "\n" + "".join(f"{k}={v}\n" for k, v in pairs)).encode()


# Ed25519 (RFC 8032 §5.1), with the choices of SPEC §8.6.4a.

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P

Point = tuple[int, int, int]  # projective: (x/z, y/z)
NEUTRAL: Point = (0, 1, 1)


def little(data: bytes) -> int:
    return int.from_bytes(data, "little")


def add(p: Point, q: Point) -> Point:
    """The complete addition law of -x² + y² = 1 + d·x²·y², cleared of fractions."""
    zz = p[2] * q[2] % P
    xx, yy = p[0] * q[0] % P, p[1] * q[1] % P
    twist = D * xx * yy % P
    under_x, under_y = zz * zz + twist, zz * zz - twist
    x = zz * (p[0] * q[1] + p[1] * q[0]) * under_y
    y = zz * (yy + xx) * under_x
    return x % P, y % P, under_x * under_y % P


def times(n: int, p: Point) -> Point:
    total = NEUTRAL
    for bit in f"{n:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, p)
    return total


def pack(p: Point) -> bytes:
    inverse = pow(p[2], -1, P)
    x, y = p[0] * inverse % P, p[1] * inverse % P
    return (y | (x & 1) << 255).to_bytes(32, "little")


def unpack(data: bytes) -> Point:
    odd, y = divmod(little(data), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * pow(2, (P - 1) // 4, P) % P
    need(x * x % P == square, "SIG-POINTS-CANONICAL", "not a point of the curve")
    point = (x if x & 1 == odd else -x % P, y % P, 1)
    need(pack(point) == data, "SIG-POINTS-CANONICAL", "a second encoding of a point")
    return point


BASE = unpack((4 * pow(5, -1, P) % P).to_bytes(32, "little"))


def challenge(commitment: bytes, key: bytes, message: bytes) -> int:
    return little(hashlib.sha512(commitment + key + message).digest()) % L


@functools.cache
def verify(key: bytes, message: bytes, signature: bytes) -> None:
    """Raise Broken unless the signature is valid."""
    need(len(key) == 32 and len(signature) == 64, "SIG-COFACTORLESS", "wrong length")
    a, r, s = unpack(key), unpack(signature[:32]), little(signature[32:])
    need(s < L, "SIG-S-CANONICAL", "S is not below the group order")
    need(pack(times(8, a)) != pack(NEUTRAL), "SIG-SMALL-ORDER", "a key of small order")
    k = challenge(signature[:32], key, message)
    need(pack(times(s, BASE)) == pack(add(r, times(k, a))), "SIG-COFACTORLESS", "[S]B is not R + [k]A")


def verify_hex(rule: str, key: str, message: bytes, signature: str) -> None:
    need(is_hex(key) and is_hex(signature, 128), rule, "the key or the signature is not lowercase hex")
    try:
        verify(bytes.fromhex(key), message, bytes.fromhex(signature))
    except Broken as e:
        raise Broken(f"{rule} {e.rule}", str(e)) from e


# Objects (SPEC §1). A shape is a primitive's name, a key of TAGS, "*shape" for a
# list, or "{shape" for a record's named fields.

TAGS: dict[str, dict[int, list[str]]] = {
    "def": {0x01: ["u32", "**ty"], 0x02: ["u32", "ty", "term", "*prop"]},
    "ty": {
        0x01: [],
        0x02: [],
        0x04: ["u32"],
        0x05: ["ty", "ty"],
        0x06: ["hash", "*ty"],
        0x07: ["*ty"],
        0x08: ["{ty"],
        0x09: [],
        0x0A: [],
    },
    "term": {
        0x10: ["u32"],
        0x11: ["bigint"],
        0x12: ["bool"],
        0x14: ["ty", "term"],
        0x15: ["term", "term"],
        0x16: ["ty", "term", "term"],
        0x17: ["term", "term", "term"],
        0x18: ["str", "*term"],
        0x19: ["hash", "*ty"],
        0x1A: ["*ty"],
        0x1B: ["hash", "u32", "*ty", "*term"],
        0x1C: ["hash", "term", "*term"],
        0x1D: ["{term"],
        0x1E: ["term", "str"],
        0x1F: ["rat"],
        0x20: ["float"],
    },
}
MAGIC = b"O1"
CANONICAL_NAN = 0x7FF8000000000000


class Decoder:
    """Reads values and forgets their spelling, so that `encode` exposes a second one."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0
        self.references: set[str] = set()

    def take(self, count: int) -> bytes:
        need(self.at + count <= len(self.data), "§1.2", "cut short")
        self.at += count
        return self.data[self.at - count : self.at]

    def number(self, width: int) -> int:
        return int.from_bytes(self.take(width), "big")

    def read(self, shape: str) -> Any:
        if shape in TAGS:
            tag = self.number(1)
            need(tag in TAGS[shape], "§1.2", f"unknown {shape} tag {tag:#04x}")
            return tag, [self.read(part) for part in TAGS[shape][tag]]
        if shape[0] == "*":
            return [self.read(shape[1:]) for _ in range(self.number(4))]
        if shape[0] == "{":
            return {self.read("str"): self.read(shape[1:]) for _ in range(self.number(4))}
        match shape:
            case "prop":
                return self.read("*ty"), self.read("term")
            case "u32":
                return self.number(4)
            case "bool":
                return self.number(1) != 0
            case "str":
                return self.take(self.number(4)).decode()
            case "bigint":
                return (-1 if self.number(1) else 1) * self.number(self.number(4))
            case "rat":
                return self.read("bigint"), self.read("bigint")
            case "float":
                return self.number(8)
        reference = self.take(32).hex()
        self.references.add(reference)
        return reference


def encode(shape: str, value: Any) -> bytes:
    if shape in TAGS:
        tag, parts = value
        return bytes([tag]) + b"".join([encode(s, v) for s, v in zip(TAGS[shape][tag], parts, strict=True)])
    if shape[0] == "*":
        return encode("u32", len(value)) + b"".join([encode(shape[1:], v) for v in value])
    if shape[0] == "{":
        fields = [encode("str", name) + encode(shape[1:], value[name]) for name in sorted(value, key=str.encode)]
        return encode("u32", len(value)) + b"".join(fields)
    match shape:
        case "prop":
            return encode("*ty", value[0]) + encode("term", value[1])
        case "u32":
            return int(value).to_bytes(4, "big")
        case "bool":
            return bytes([value])
        case "str":
            return encode("u32", len(value.encode())) + str(value).encode()
        case "bigint":
            width = (abs(value).bit_length() + 7) // 8
            return bytes([value < 0]) + encode("u32", width) + int(abs(value)).to_bytes(width, "big")
        case "rat":
            need(value[1] >= 1, "§1.3", "a denominator below 1")
            return b"".join(encode("bigint", n // math.gcd(*value)) for n in value)
        case "float":
            is_nan = value & (2**63 - 1) > 0x7FF0000000000000
            return int(CANONICAL_NAN if is_nan else value).to_bytes(8, "big")
    return bytes.fromhex(value)


def read_object(name: str, data: bytes) -> set[str]:
    """Check one object, and return the hashes that it refers to."""
    decoder = Decoder(data)
    need(decoder.take(2) == MAGIC, "§1.1", "no O1 magic")
    again = MAGIC + encode("def", decoder.read("def"))
    need(again == data, "§1.2", "not the canonical encoding of what it decodes to")
    need(sha256(again) == name, "§8.1", "does not hash to its filename")
    return decoder.references


# Journal lines (SPEC §8.2.1).

Entry = dict[str, Any]

MEMBERS = (
    "seq time author verifier name kind status hash prev error guarantee termination context "
    "pubkey sig envelope_b64 author_pubkey author_sig parent_rev name_transition chain"
).split()
ALWAYS = {"seq", "time", "author", "verifier", "name", "status"}
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(0x20), 0x2028, 0x2029]} | {
    ord(char): "\\" + letter for char, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt', strict=True)
}


def encode_entry(entry: Entry) -> bytes:
    members = [f'"seq":{entry["seq"]}']
    members += [f'"{m}":"{entry[m].translate(ESCAPES)}"' for m in MEMBERS[1:] if entry[m] or m in ALWAYS]
    return ("{" + ",".join(members) + "}").encode()


def parse_entry(line: bytes) -> Entry:
    found = json.loads(line.decode())
    entry: Entry = {m: found.get(m, "") for m in MEMBERS}
    need(type(entry["seq"]) is int, "§8.2.1", "seq is not an integer")
    need(encode_entry(entry) == line, "§8.2.1", "not the canonical form of its entry")
    return entry


def chain_of(anchor: str, entry: Entry) -> str:
    return sha256(anchor.encode() + b"\n" + encode_entry(entry | {"chain": ""}))


def signed_content(entry: Entry) -> bytes:
    """What an entry's own signature covers (§8.4)."""
    return encode_entry(entry | {"seq": 0, "time": "", "verifier": "", "sig": "", "chain": ""})


# Signed statements (SPEC §8.6.1, §8.7.2, §8.7.7).

Statement = dict[str, str]

HEX, DECIMAL, TEXT = "[0-9a-f]{64}", "0|[1-9][0-9]*", r"[^\x00-\x1f\x7f]+"
PATTERN = r"(?!(key|sys)/)[^*\x00-\x1f\x7f]+/\*"
PUBLICATION = {"op": "put", "name": TEXT, "artifact": HEX, "parent": HEX + "|-", "parent_rev": DECIMAL, "author": HEX}
AUTHORITY = {"authority": HEX + "|-", "authority_rev": DECIMAL, "pubkey": HEX}
FORMATS: dict[str, dict[str, str]] = {
    "oath-publish/1": PUBLICATION,
    "oath-publish/2": PUBLICATION | {"license": TEXT},
    "oath-reserve/1": {"op": "reserve", "namespace": PATTERN} | AUTHORITY,
    "oath-delegate/1": {"op": "delegate|revoke", "namespace": PATTERN, "subject": HEX} | AUTHORITY,
}


def parse_statement(octets: bytes) -> Statement:
    rule = "ENV-VERIFY-DECODE"
    tag, *lines = octets.decode().split("\n")
    need(tag in FORMATS, rule, f"unknown format {tag!r}")
    found = {key: value for key, _, value in (line.partition("=") for line in lines)}
    statement = {key: found.get(key, "") for key in FORMATS[tag]}
    for key, form in FORMATS[tag].items():
        need(re.fullmatch(form, statement[key]), rule, f"malformed {key}")
    need(keyed_lines(tag, list(statement.items())) == octets, rule, "does not re-encode to itself")
    before = "parent" if "parent" in statement else "authority"
    need((statement[before] == "-") == (statement[before + "_rev"] == "0"), rule, f"{before} and revision disagree")
    if "subject" in statement:
        need(statement["subject"] != statement["pubkey"] == statement["authority"], rule, "not a holder's grant")
    return statement


def read_statement(entry: Entry) -> Statement:
    """Clauses 1 to 4 of §8.6.4."""
    text, key, signature = entry["envelope_b64"], entry["author_pubkey"], entry["author_sig"]
    need(text and key and signature, "ENV-VERIFY-PRESENT", "only part of a statement")
    octets = unb64(text, "ENV-VERIFY-DECODE")
    statement = parse_statement(octets)
    need(key == statement.get("author", statement.get("pubkey")), "ENV-VERIFY-AUTHOR", "it names another key")
    verify_hex("ENV-VERIFY-SIGNATURE", key, octets, signature)
    return statement


def transition_of(entry: Entry, bound: str) -> str:
    """One step of §8.6.2's fold. The proof worker's kind `put` binds if it says that it does."""
    binds = entry["kind"] in ("data", "func", "") or (entry["kind"] == "put" and entry["name_transition"])
    if not (binds and entry["hash"] and entry["status"] in ("accepted", "falsified")):
        return "none"
    return "unchanged" if entry["hash"] == bound else "applied"


# Checkpoints.


def merkle_root(leaves: list[bytes]) -> bytes:
    """MTH of RFC 6962 §2.1."""
    if len(leaves) <= 1:
        return hashlib.sha256(b"".join(b"\x00" + leaf for leaf in leaves)).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return hashlib.sha256(b"\x01" + merkle_root(leaves[:split]) + merkle_root(leaves[split:])).digest()


def check_checkpoint(note: str, signer: bytes, lines: list[bytes]) -> None:
    text, _, signatures = note.rpartition("\n\n")
    origin, size, root, *extensions = text.split("\n")
    need(re.fullmatch(DECIMAL, size), "checkpoint", "malformed size")
    need(int(size) <= len(lines), "checkpoint-cut", f"covers {size} entries, and the journal has {len(lines)}")
    derived = b64(merkle_root(lines[: int(size)]))
    need(derived == root, "checkpoint-fork", "the journal starts with other entries")
    body = "".join(line + "\n" for line in [origin, size, derived, *extensions]).encode()
    key_id = hashlib.sha256(origin.encode() + b"\n\x01" + signer).digest()[:4]
    prefix = f"— {origin} "
    blobs = [unb64(s.removeprefix(prefix), "checkpoint") for s in signatures.split("\n") if s.startswith(prefix)]
    own = [blob[4:] for blob in blobs if blob[:4] == key_id]
    need(own, "checkpoint-signature", "not signed by this key")
    verify_hex("checkpoint-signature", signer.hex(), body, own[0].hex())


# Campaigns (SPEC §11) and licences (§12).

CAMPAIGN = {
    "kernel": "oath-kernel/0.7",
    "engine": "mutants-1",
    "cases": "60",
    "fuel": "500000",
    "waiver-policy": "waived-count-as-killed",
}
PERMISSIONS = ["commercial", "redistribute", "modify", "patent_grant"]
LATTICE = ["NO", "UNSTATED", "YES"]

Triple = tuple[str, str, str]  # artifact, publication, expression


def campaign_digest(artifact: str, waivers: list[str]) -> str:
    waived = ",".join(sorted(set(waivers), key=str.encode))
    return sha256(keyed_lines("oath-campaign/1", [("artifact", artifact), *CAMPAIGN.items(), ("waivers", waived)]))


def grants_of(expressions: list[str], table: dict[str, dict[str, str]]) -> dict[str, str]:
    rows = [{} if e == "-" or re.search(" (OR|AND|WITH) ", e) else table.get(e, {}) for e in expressions]

    def column(dimension: str) -> list[int]:
        return [LATTICE.index(row[dimension]) if row.get(dimension) in LATTICE else 1 for row in rows]

    permitted = {d: LATTICE[min(column(d), default=1)] for d in PERMISSIONS}
    return permitted | {"share_alike": LATTICE[max(column("share_alike"), default=1)]}


def license_digest(model: bytes, subject: str, triples: list[Triple]) -> str:
    pairs = [("engine", "oath-license/1"), ("model", json.loads(model)["model"]), ("model-digest", sha256(model))]
    pairs += [("policy", "composition"), ("subject", subject)]
    for triple in sorted(triples, key=lambda t: [part.encode() for part in t]):
        pairs += zip(["input-artifact", "input-publication", "input-license"], triple, strict=True)
    return sha256(keyed_lines("oath-license-eval/1", pairs))


# A whole store.


@dataclass
class Files:
    """A store, and what was said about it, as bytes."""

    objects: dict[str, bytes]
    meta: dict[str, bytes]
    names: bytes
    journal: bytes
    checkpoint: bytes = b""
    signer: bytes = b""
    evaluations: bytes = b"[]"
    model: bytes = b""

    def lines(self) -> list[bytes]:
        return self.journal.split(b"\n")[:-1]


class Publication(NamedTuple):
    """An entry that bound a name, as a licence evaluation consumes it."""

    name: str
    signed: bool
    triple: Triple


@dataclass
class Reading:
    """What the reader has derived from the files, and where they disagree."""

    files: Files
    findings: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    references: dict[str, set[str]] = field(default_factory=dict)
    bound: dict[str, str] = field(default_factory=dict)
    revision: Counter[str] = field(default_factory=Counter)
    publications: list[Publication] = field(default_factory=list)

    @contextmanager
    def checking(self, rule: str, where: str) -> Iterator[None]:
        """Turn a broken rule into a finding. Input of the wrong shape breaks the rule given."""
        try:
            yield
        except Broken as e:
            self.findings.append(f"{e.rule}: {where}: {e}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as e:
            self.findings.append(f"{rule}: {where}: malformed: {e!r}")

    def check(self) -> Reading:
        self.check_objects()
        self.check_journal()
        self.check_names()
        self.check_campaigns()
        if self.files.checkpoint:
            with self.checking("checkpoint", "checkpoint"):
                check_checkpoint(self.files.checkpoint.decode(), self.files.signer, self.files.lines())
                self.counts["checkpoints"] += 1
        with self.checking("§12.4", "evaluations"):
            for evaluation in json.loads(self.files.evaluations):
                with self.checking("§12.4", f"evaluation of {evaluation['name']!r}"):
                    self.check_evaluation(evaluation)
        return self

    def check_objects(self) -> None:
        for name, data in self.files.objects.items():
            with self.checking("§1.2", f"objects/{name}.bin"):
                self.references[name] = read_object(name, data)
                need(self.references[name] <= self.files.objects.keys(), "missing-object", "a dependency is absent")
                self.counts["objects"] += 1

    def check_journal(self) -> None:
        with self.checking("§8.2", "log.jsonl"):
            need(self.files.journal[-1:] in (b"", b"\n"), "§8.2", "the last line is torn")
        prefix, anchor = hashlib.sha256(), ""
        for seq, line in enumerate(self.files.lines(), 1):
            where = f"log.jsonl:{seq}"
            with self.checking("§8.2.1", where):
                entry = parse_entry(line)
                self.counts["entries"] += 1
                with self.checking("§8.2", where):
                    need(entry["seq"] == seq, "§8.2", f"has seq {entry['seq']}")
                with self.checking("§8", where):
                    if anchor or entry["chain"]:
                        need(entry["chain"] == chain_of(anchor or prefix.hexdigest(), entry), "§8", "broken chain")
                anchor = entry["chain"] or anchor
                self.check_entry(entry, where)
            prefix.update(line + b"\n")

    def check_entry(self, entry: Entry, where: str) -> None:
        name = entry["name"]
        transition = transition_of(entry, self.bound.get(name, ""))
        with self.checking("§8.4", where):
            if entry["pubkey"] or entry["sig"]:
                verify_hex("§8.4", entry["pubkey"], signed_content(entry), entry["sig"])
                self.counts["entry signatures"] += 1
        with self.checking("§8.6.2", where):
            need(entry["name_transition"] in ("", transition), "ENV-VERIFY-DERIVED-TRANSITION", f"it was {transition}")
        said: Statement = {}
        with self.checking("ENV-VERIFY-DECODE", where):
            if entry["envelope_b64"] or entry["author_pubkey"] or entry["author_sig"]:
                said = read_statement(entry)
                self.check_statement(said, entry, transition)
        if transition != "none":
            triple = (entry["hash"], sha256(encode_entry(entry)), said.get("license", "-"))
            self.publications.append(Publication(name, bool(said), triple))
        if transition == "applied":
            self.bound[name] = entry["hash"]
            self.revision[name] += 1

    def check_statement(self, said: Statement, entry: Entry, transition: str) -> None:
        """Clause 5 of §8.6.4, and the revision."""
        self.counts[f"{said['op']} statements"] += 1
        if said["op"] != "put":
            agrees = said["namespace"] == entry["name"] and transition == "none"
            need(agrees, "ENV-VERIFY-AGREES", "not the act that was signed")
            return
        recorded = (entry["name"], entry["hash"], entry["prev"] or "-")
        agrees = (said["name"], said["artifact"], said["parent"]) == recorded
        need(agrees or transition != "applied", "ENV-VERIFY-AGREES", "not the transition that was signed")
        if entry["parent_rev"]:
            derived = str(self.revision[entry["name"]])
            need(entry["parent_rev"] == said["parent_rev"] == derived, "ENV-VERIFY-REVISION", f"it was {derived}")

    def check_names(self) -> None:
        with self.checking("names", "names.json"):
            names = json.loads(self.files.names)
            need(set(names.values()) <= self.files.objects.keys(), "missing-object", "a name has no object")
            need(names == self.bound, "names", "not the bindings that the journal derives")
            self.counts["names"] += len(names)

    def check_campaigns(self) -> None:
        for name, data in self.files.meta.items():
            with self.checking("§8.1", f"meta/{name}.json"):
                meta = json.loads(data)
                if "mutation_campaign" in meta:
                    waivers = [waiver["hash"] for waiver in meta.get("waived_mutants", [])]
                    need(meta["mutation_campaign"] == campaign_digest(name, waivers), "§11.3", "the score is STALE")
                    self.counts["campaigns"] += 1

    def closure(self, subject: str) -> set[str]:
        members, waiting = set(), {subject}
        while waiting:
            members |= waiting
            waiting = {reached for member in waiting for reached in self.references[member]} - members
        return members

    def terms(self, artifact: str, name: str = "") -> Triple:
        """The last publication under the name, or under the first name; signed ones prevail."""
        every = [p for p in self.publications if p.triple[0] == artifact and name in ("", p.name)]
        first = [p for p in every if p.name == every[0].name]
        best = [p for p in first if p.signed] or first
        return best[-1].triple if best else (artifact, "-", "-")

    def check_evaluation(self, said: dict[str, Any]) -> None:
        subject, model = said["subject"], self.files.model
        need(said["model_digest"] == sha256(model), "LICENSE-IDENTITY-MODEL-CONTENT", "another model was used")
        triples = [self.terms(member, said["name"] if member == subject else "") for member in self.closure(subject)]
        grants = grants_of([expression for _, _, expression in triples], json.loads(model)["licenses"])
        need(said["digest"] == license_digest(model, subject, triples), "§12.4", "not the digest of its inputs")
        need(said["grants"] == grants, "§12.2", f"the inputs give {grants}")
        self.counts["evaluations"] += 1


# The self-test. Each damage is named by the rule that must report it.

Damage = Callable[[Files], None]


def plant(body: str, head: str = "4f31 02 00000000 01") -> Damage:
    """Store a function with this body under its true hash, so that only strict decoding objects."""
    data = bytes.fromhex(head + body + "00000000")
    return lambda files: files.objects.update({sha256(data): data})


def swap_objects(files: Files) -> None:
    a, b, *_ = files.objects
    files.objects[a] = files.objects[b]


def substitute(part: str, pattern: bytes, replacement: bytes) -> Damage:
    """Replace the first match in one of the files."""
    return lambda files: setattr(files, part, re.sub(pattern, replacement, getattr(files, part), count=1))


def rewrite(member: str, change: Callable[[Entry], Entry]) -> Damage:
    """Change the first entry that has the member, and chain the journal again as a dishonest store would."""

    def damage(files: Files) -> None:
        entries = [parse_entry(line) for line in files.lines()]
        target = next(entry for entry in entries if entry[member])
        target.update(change(target))
        anchor, files.journal = sha256(b""), b""
        for entry in entries:
            anchor = entry["chain"] = chain_of(anchor, entry)
            files.journal += encode_entry(entry) + b"\n"

    return damage


def restate(edit: Callable[[bytes], bytes]) -> Damage:
    return rewrite("parent_rev", lambda e: {"envelope_b64": b64(edit(base64.b64decode(e["envelope_b64"])))})


def overflow_s(entry: Entry) -> Entry:
    signature = bytes.fromhex(entry["sig"])
    return {"sig": (signature[:32] + (little(signature[32:]) + L).to_bytes(32, "little")).hex()}


def sign_with_torsion(entry: Entry) -> Entry:
    """Sign with a point of order 2 added to R, which only the cofactored equation forgives."""
    secret, nonce = 5, 7
    key, commitment = pack(times(secret, BASE)), pack(add(times(nonce, BASE), (0, P - 1, 1)))
    k = challenge(commitment, key, signed_content(entry | {"pubkey": key.hex()}))
    return {"pubkey": key.hex(), "sig": (commitment + ((nonce + k * secret) % L).to_bytes(32, "little")).hex()}


def sign_as_neutral(key: int) -> Damage:
    """Under the neutral point, R = neutral and S = 0 satisfy the equation for every message."""
    forged = {"pubkey": key.to_bytes(32, "little").hex(), "sig": (pack(NEUTRAL) + bytes(32)).hex()}
    return rewrite("sig", lambda _: forged)


def forge_checkpoint(files: Files) -> None:
    head, _, blob = files.checkpoint.rpartition(b" ")
    signature = bytearray(base64.b64decode(blob))
    signature[40] ^= 1
    files.checkpoint = head + b" " + base64.b64encode(signature) + b"\n"


def waive_silently(files: Files) -> None:
    name, meta = next((n, json.loads(m)) for n, m in files.meta.items() if b'"mutation_campaign"' in m)
    meta.setdefault("waived_mutants", []).append({"hash": "0" * 64})
    files.meta[name] = json.dumps(meta).encode()


ONE = "00 00000001 01"
DAMAGES: list[tuple[str, str, Damage]] = [
    ("§8.1", "an object under another's hash", swap_objects),
    ("§1.1", "no magic", plant("1201", head="4f32 02 00000000 01")),
    ("§1.2", "a reserved tag", plant("13")),
    ("§1.2", "a truncated object", plant("20")),
    ("§1.2", "trailing bytes", plant("1201 00000000")),
    ("§1.2", "a bool byte of 2", plant("1202")),
    ("§1.2", "negative zero", plant("11 01 00000000")),
    ("§1.2", "a leading zero", plant("11 00 00000002 0001")),
    ("§1.2", "an unreduced fraction", plant("1f 00 00000001 02 00 00000001 04")),
    ("§1.3", "a zero denominator", plant(f"1f {ONE} 00 00000000")),
    ("§1.2", "a NaN with a payload", plant("20 7ff8000000000001")),
    ("§1.2", "fields out of order", plant("1d 00000002 00000001 62 1201 00000001 61 1201")),
    ("§1.2", "a repeated field", plant("1d 00000002 00000001 61 1201 00000001 61 1201")),
    ("missing-object", "a dangling reference", plant("19" + "00" * 32 + "00000000")),
    ("missing-object", "a name with no object", substitute("names", b"[0-9a-f]{64}", b"0" * 64)),
    ("names", "a renamed binding", substitute("names", b'": "', b'x": "')),
    ("§8.2.1", "a line that is not JSON", substitute("journal", b"{", b"[")),
    ("§8.2.1", "added whitespace", substitute("journal", b',"time"', b', "time"')),
    ("§8.2.1", "an unknown member", substitute("journal", b"}\n", b',"note":"x"}\n')),
    ("§8.2.1", "a repeated member", substitute("journal", b'("seq":1,)', rb"\1\1")),
    ("§8.2.1", "reordered members", substitute("journal", b'("seq":1,)("time":"[^"]*",)', rb"\2\1")),
    ("§8.2.1", "a needless escape", substitute("journal", b'Z"', rb'\\u005a"')),
    ("§8.2", "a dropped line", substitute("journal", b".*\n", b"")),
    ("§8.2", "two lines swapped", substitute("journal", b"(.*\n)(.*\n)", rb"\2\1")),
    ("§8.2", "a torn last line", substitute("journal", rb"..\n\Z", b"")),
    ("§8", "an edited time", substitute("journal", b'"time":"2', b'"time":"1')),
    ("§8", "an unchained last entry", substitute("journal", rb',"chain":"\w+"}\n\Z', b"}\n")),
    ("§8.4", "an edited signed entry", rewrite("sig", lambda _: {"guarantee": "proven"})),
    ("§8.4", "a key with no signature", rewrite("sig", lambda _: {"sig": ""})),
    ("SIG-S-CANONICAL", "S plus the group order", rewrite("sig", overflow_s)),
    ("SIG-COFACTORLESS", "torsion in R", rewrite("sig", sign_with_torsion)),
    ("SIG-SMALL-ORDER", "the neutral point as a key", sign_as_neutral(1)),
    ("SIG-POINTS-CANONICAL", "a key with y above p", sign_as_neutral(P + 1)),
    ("ENV-VERIFY-PRESENT", "a statement with no signature", rewrite("parent_rev", lambda _: {"author_sig": ""})),
    (
        "ENV-VERIFY-DECODE",
        "wrapped base64",
        rewrite("parent_rev", lambda e: {"envelope_b64": e["envelope_b64"] + "\n"}),
    ),
    ("ENV-VERIFY-DECODE", "a statement with no last LF", restate(lambda s: s[:-1])),
    ("ENV-VERIFY-DECODE", "a padded revision", restate(lambda s: s.replace(b"_rev=", b"_rev=0"))),
    ("ENV-VERIFY-AUTHOR", "another key", rewrite("parent_rev", lambda _: {"author_pubkey": pack(BASE).hex()})),
    ("ENV-VERIFY-SIGNATURE", "other terms", restate(lambda s: s.replace(b"license=", b"license=x"))),
    ("ENV-VERIFY-AGREES", "a statement about another name", rewrite("parent_rev", lambda _: {"name": "other"})),
    ("ENV-VERIFY-REVISION", "another revision", rewrite("parent_rev", lambda _: {"parent_rev": "2"})),
    ("ENV-VERIFY-DERIVED-TRANSITION", "a hidden move", rewrite("parent_rev", lambda _: {"name_transition": "none"})),
    ("checkpoint-cut", "a journal cut at its tail", substitute("journal", rb"(?s)\n.*", b"\n")),
    ("checkpoint-fork", "a journal chained again", rewrite("time", lambda _: {"time": "1970-01-01T00:00:00Z"})),
    ("checkpoint-signature", "a forged checkpoint", forge_checkpoint),
    ("checkpoint-signature", "another signer", lambda files: setattr(files, "signer", pack(BASE))),
    ("§11.3", "a waiver outside the campaign", waive_silently),
    ("LICENSE-IDENTITY-MODEL-CONTENT", "an edited model", substitute("model", b'"NO"', b'"YES"')),
    ("§12.4", "an edited evaluation digest", substitute("evaluations", rb'"digest": "\w', b'"digest": "x')),
    ("§12.2", "a grant that nobody made", substitute("evaluations", b'"UNSTATED"', b'"YES"')),
]


def self_test(files: Files) -> list[str]:
    """Return the damages that went unreported. The files must be whole, and hold one of everything."""
    missed = []
    for rule, what, damage in DAMAGES:
        damaged = copy.deepcopy(files)
        damage(damaged)
        findings = Reading(damaged).check().findings
        if not any(rule in finding.partition(": ")[0].split() for finding in findings):
            missed.append(f"self-test: {what}: not reported as {rule}, in {findings}")
    return missed


def load(args: argparse.Namespace) -> Files:
    store: Path = args.store
    files = Files(
        objects={path.stem: path.read_bytes() for path in sorted(store.glob("objects/*.bin"))},
        meta={path.stem: path.read_bytes() for path in sorted(store.glob("meta/*.json"))},
        names=(store / "names.json").read_bytes(),
        journal=(store / "log.jsonl").read_bytes(),
    )
    if args.checkpoint:
        files.checkpoint, files.signer = args.checkpoint[0].read_bytes(), bytes.fromhex(args.checkpoint[1].read_text())
    if args.license:
        files.evaluations, files.model = (path.read_bytes() for path in args.license)
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--checkpoint", nargs=2, type=Path, metavar=("NOTE", "KEY.pub"), help="and who signed it")
    parser.add_argument("--license", nargs=2, type=Path, metavar=("REPORT", "MODEL"), help="of oath license --json")
    parser.add_argument("--self-test", action="store_true", help="needs both of the above, a score and a signed put")
    args = parser.parse_args()
    if args.self_test and not (args.checkpoint and args.license):
        parser.error("--self-test needs --checkpoint and --license")
    try:
        files = load(args)
    except (OSError, ValueError) as e:
        parser.error(str(e))

    sys.setrecursionlimit(2_000_000)  # a string literal nests once for each character
    reading = Reading(files).check()
    if args.self_test and not reading.findings:
        reading.findings = self_test(files)
        reading.counts["damages reported"] = len(DAMAGES) - len(reading.findings)
    for finding in reading.findings:
        print(finding)
    for what, count in sorted(reading.counts.items()):
        print(f"{what}: {count}")
    return 1 if reading.findings else 0


if __name__ == "__main__":
    sys.exit(main())
