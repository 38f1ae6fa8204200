"""Hashing a piece at a time gives the digest of the whole text."""

import hashlib

from microchoice.certificate import checksum


def test_the_pieces_do_not_show(monkeypatch):
    monkeypatch.setattr(checksum, "_ITEMS_AT_ONCE", 2)
    fields = {
        "w": (0.0, -0.0, 2.0, 0.5, False, 0.0, 0.0),
        "a": {"é": ("x", '"', None), "b": ("1", "a"), "c": {}},
    }
    text = rb'{"a":{"b":["1","a"],"c":{},"\u00e9":["x","\"",null]},"w":[0,0,2,0.5,false,0,0]}'
    assert checksum.checksum(fields | {"checksum": ""}) == f"sha256:{hashlib.sha256(text).hexdigest()}"
