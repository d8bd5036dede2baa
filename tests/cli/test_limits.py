"""Past a limit comes a refusal, before much memory or time is spent."""

import bz2
import gzip
import math
import resource
import struct
import zlib

import pytest

SQUARE = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"


def dxf(blocks, entities):
    text = f"0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    return "\n".join(text.split())


def block(name, content):
    return f"0 BLOCK 2 {name} {content} 0 ENDBLK "


def chain(depth, copies):
    blocks = [block(f"b{i}", f"0 INSERT 2 b{i + 1} " * copies) for i in range(depth)]
    return dxf("".join(blocks) + block(f"b{depth}", "0 CIRCLE 40 1"), "0 INSERT 2 b0")


def star(corners):
    angles = [2 * math.pi * i * (corners // 2) / corners for i in [*range(corners), 0]]
    return f"POLYGON (({', '.join(f'{99 * math.cos(a)} {99 * math.sin(a)}' for a in angles)}))"


def png_header(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


def scenario(rest):
    return f'format = 1\ngeometry.walkable = "{SQUARE}"\n{rest}'


LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
RING = "0 LWPOLYLINE 70 1 10 0 20 0 10 9 20 0 10 9 20 9 "
TOO_MUCH = {
    "itself.dxf": (
        lambda: dxf(block("a", "0 INSERT 2 b") + block("b", "0 INSERT 2 A"), "0 INSERT 2 a"),
        "includes itself",
    ),
    "deep.dxf": (lambda: chain(50_000, 1), "nested more than 32 deep"),
    "doubling.dxf": (lambda: chain(30, 2), "larger than 1 GiB"),
    "grid.dxf": (lambda: dxf(block("a", ""), "0 INSERT 2 a 70 99999 71 99999"), "than 1 GiB"),
    "circles.dxf": (
        lambda: dxf(block("a", "0 CIRCLE 40 900"), "0 INSERT 2 a 70 999 71 999"),
        "more than 10 million vertices",
    ),
    "stacked.dxf": (lambda: dxf("", RING * 20_000), "more than 100 outlines lie around"),
    "deep.wkt": (lambda: "GEOMETRYCOLLECTION (" * 100_000 + SQUARE + ")" * 100_000, "32 deep"),
    "many.wkt": (lambda: f"POLYGON (({'1 1,' * 5_000_001}1 1))", "may have 5 million"),
    "wide.wkt": (lambda: SQUARE.replace("9", "100001"), "may span 100 km"),
    "tangled.wkt": (lambda: star(20_001), "crosses itself more than 1000 times"),
    "deep.geojson": (lambda: '{"a":' + "[" * 1_000_000, "32 deep"),
    "many.geojson": (lambda: '{"a":[' + "[1,1]," * 10_000_001 + "1]}", "10 million vertices"),
    "deep.osm": (lambda: "<osm>" + "<a>" * 1_000_000, "not valid OpenStreetMap XML"),
    "laughs.osm": (
        lambda: f'<!DOCTYPE osm [<!ENTITY e0 "ha">{LAUGHS}]><osm>&e12;</osm>',
        "DOCTYPE",
    ),
    "bomb.osm.gz": (lambda: gzip.compress(b" " * 2**24) * 200, "over 100 times its size"),
    "bomb.osm.bz2": (lambda: bz2.compress(b" " * 2**27), "over 100 times its size"),
    "huge.png": (lambda: png_header(100_000), "at most 8192 x 8192"),
    "huge.pgm": (lambda: "P5 100000 100000 255\n", "at most 8192 x 8192"),
    "huge.map": (lambda: "type octile\nheight 30000\nwidth 30000\nmap\n", "cells"),
    "lists.toml": (lambda: scenario("a = " + "[" * 1_000_000), "depth"),
    "keys.toml": (lambda: scenario("a." * 1_000_000 + "a = 1"), "more than 200 parts"),
    "crowd.toml": (lambda: scenario("[[group]]\ncount = 250_000_001"), "250000000"),
    "crowds.toml": (lambda: scenario("[[group]]\ncount = 200_000_000\n" * 30), "250000000"),
    "packed.toml": (lambda: scenario("[[group]]\ncount = 200_000_000"), "more people than fit"),
}


@pytest.fixture
def capped_refusal(vrimmel):
    """The caps only stop a runaway. Sanitizers reserve more addresses than this one allows."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return lambda name: vrimmel("check", name, status=2, preexec_fn=cap).stderr


@pytest.mark.long
@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_refused(capped_refusal, tmp_path, name):
    make, message = TOO_MUCH[name]
    content = make()
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert message in capped_refusal(name)
    (tmp_path / name).unlink()


@pytest.mark.long
def test_a_file_that_is_too_large_is_not_read(capped_refusal, tmp_path):
    with (tmp_path / "sparse.wkt").open("w") as file:
        file.truncate(2**31 + 1)
    assert "larger than 2 GiB" in capped_refusal("sparse.wkt")


def test_blocks_within_the_limit_unfold(check, tmp_path):
    (tmp_path / "p.dxf").write_text(chain(31, 1))
    assert check("p.dxf", "--unit", "m")["area_m2"] == pytest.approx(math.pi, rel=0.01)
