"""Small files that stand for huge or endless ones, native crashes, and references to a network."""

import os
import socket
import struct
import tracemalloc
import zlib
from pathlib import Path

import pytest

from synoptic.errors import FileError
from synoptic.formats import limits
from synoptic.formats.finding import find_file
from synoptic.formats.gltf import unpacking_process
from synoptic.formats.importing import read_mesh
from tests.formats.test_3mf import group, model, package, sheet
from tests.formats.test_readers import DAE, TRIANGLE, crate, gltf
from tests.formats.test_robots import BOX, joint, link, mesh_visual, mjcf, urdf

LAUGHS = '<!DOCTYPE a [<!ENTITY e0 "ha">{}]>'.format(
    "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
)
FBX = "FBXVersion: 7400\n"


def one_mesh(count, copies=1, **more):
    return gltf(
        nodes=[{"mesh": 0}] * copies,
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}} | more.pop("primitive", {})]}],
        accessors=[{"componentType": 5126, "type": "VEC3", "count": count} | more.pop("at", {})],
        **more,
    )


def packed(kind, count=3):
    view = {"buffer": 0, "byteLength": 6}
    buffers = [{"uri": "data:,AAAAAAAA", "byteLength": 6}]
    if kind == "Draco":
        draco = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
        return one_mesh(3, primitive={"extensions": draco}, bufferViews=[view], buffers=buffers)
    packing = view | {"count": count, "byteStride": 256, "mode": "ATTRIBUTES"}
    views = [view | {"extensions": {"EXT_meshopt_compression": packing}}]
    return one_mesh(3, at={"bufferView": 0}, bufferViews=views, buffers=buffers)


def dae_with(nodes):
    text = DAE.replace("</node></node>", '</node><instance_node url="#k0"/></node>')
    return text.replace("<library_vis", f"<library_nodes>{nodes}</library_nodes><library_vis", 1)


def zip_bomb():
    data = bytearray(package(model(sheet())))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 4_000_000_000)
    return bytes(data)


def doubling(levels):
    uses = (f'<instance_node url="#k{n + 1}"/>' * 2 for n in range(levels))
    return "".join(f'<node id="k{n}">{inside}</node>' for n, inside in enumerate(uses))


CASES = {
    "count.gltf": (one_mesh(10**9), "limit is 10,000,000"),
    "copies.gltf": (one_mesh(300_000, copies=101), "10,100,000 triangles"),
    "meshopt.gltf": (packed("meshopt", 20_000_000), "limit is 500 MB"),
    "loop.gltf": (gltf(nodes=[{"children": [1]}, {"children": [0]}]), "inside itself"),
    "deep.gltf": (gltf(nodes=[*({"children": [n + 1]} for n in range(300)), {}]), "256 levels"),
    "count.ply": ("ply\nformat ascii 1.0\nelement face 2000000000\nend_header\n1", "triangles"),
    "count.stl": (bytes(80) + struct.pack("<I", 90_000_000) + bytes(50), "truncated"),
    "count.fbx": (FBX + "PolygonVertexIndex: *900000000 {}", "300,000,000 triangles"),
    "loop.fbx": (FBX + 'Model: 1, Model: 2,\nC: "OO",1,2\nC: "OO",2,1', "inside itself"),
    "count.dae": (DAE.replace('polylist count="1"', 'polylist count="99000000"'), "triangles"),
    "loop.dae": (dae_with('<node id="k0"><instance_node url="#k0"/></node>'), "inside itself"),
    "doubling.dae": (dae_with(doubling(40)), "nodes, and the limit"),
    "laughs.dae": (LAUGHS + DAE.replace("Z_UP", "&e10;"), "entities"),
    "laughs.urdf": (LAUGHS + urdf(link("&e10;")), "entities"),
    "laughs.3mf": (package(LAUGHS + model(sheet('name="&e10;"'))), "entities"),
    "outside.xml": ('<!DOCTYPE a [<!ENTITY e SYSTEM "b.txt">]>' + mjcf("&e;"), "entities"),
    "deep.xml": (mjcf("<body>" * 100_000), "256 levels"),
    "copies.xml": (mjcf(f'<replicate count="1e9">{BOX}</replicate>'), "nodes, and the limit"),
    "deep.urdf": (
        urdf(*(link(n, "") for n in range(301)), *(joint(n, n + 1) for n in range(300))),
        "256 levels",
    ),
    "bomb.3mf": (zip_bomb(), "4,000 MB"),
    "doubling.3mf": (
        package(
            model(
                sheet() + "".join(group(n + 1, *[f'objectid="{n}"'] * 2) for n in range(1, 40)),
                'objectid="40"',
            )
        ),
        "nodes, and the limit",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_in_little_memory(file, monkeypatch, name):
    content, message = CASES[name]
    monkeypatch.setattr(limits, "MOST_NODES", 2000)  # tracing makes each node slow
    path = file(name, content)
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match=message):
            read_mesh(path)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_huge_file_is_not_even_read(file, monkeypatch):
    os.truncate(path := file("a.stl", "solid"), limits.MOST_BYTES + 1)
    monkeypatch.delattr(Path, "read_bytes")
    with pytest.raises(FileError, match="the limit is 500 MB"):
        read_mesh(path)


@pytest.mark.parametrize("kind", ["glb", "obj", "stl", "ascii.stl", "ply"])
def test_the_triangle_limit_is_exact(file, monkeypatch, kind):
    monkeypatch.setattr(limits, "MOST_TRIANGLES", 12)
    path = file(f"a.{kind}", crate(kind))
    assert read_mesh(path).triangles == 12
    monkeypatch.setattr(limits, "MOST_TRIANGLES", 11)
    with pytest.raises(FileError, match="12 triangles, and the limit is 11"):
        read_mesh(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(16_385, 1), (12_000, 12_000), (100_000, 100_000)])
def test_a_huge_texture_is_left_out_undecoded(file, size):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 6, 0, 0, 0))
    file("a.png", b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    file("a.mtl", "newmtl m\nmap_Kd a.png\n")
    scene = read_mesh(file("a.obj", f"mtllib a.mtl\n{TRIANGLE}usemtl m\nf 1 2 3\n"))
    assert "'a.png' is over the limit" in scene.warnings[0]


@pytest.mark.parametrize("kind", ["Draco", "meshopt"])
def test_bad_packed_data_and_a_crash_on_it_are_messages(file, monkeypatch, kind):
    with pytest.raises(FileError, match=f"{kind} data cannot be unpacked"):
        read_mesh(path := file("a.gltf", packed(kind)))
    crash = file("crash.py", "import os; os._exit(139)")
    monkeypatch.setattr(unpacking_process, "__file__", str(crash))
    with pytest.raises(FileError, match="crashed"):
        read_mesh(path)


def test_a_url_is_only_a_name(file, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    url = "http://files.invalid/a.bin"
    buffers = {"buffers": [{"uri": url, "byteLength": 36}], "at": {"bufferView": 0}}
    for name, text in {
        "a.gltf": one_mesh(3, bufferViews=[{"buffer": 0, "byteLength": 36}], **buffers),
        "a.urdf": f'<!DOCTYPE robot SYSTEM "{url}">' + urdf(link("a", mesh_visual(url))),
        "a.xml": mjcf("", f'<include file="{url}"/>'),
    }.items():
        with pytest.raises(FileError, match=r"a\.bin', which is missing"):
            read_mesh(file(name, text))


@pytest.mark.parametrize("slash", ["/", "\\", "%5C", "%2F"])
def test_a_path_written_like_a_network_share_is_not_followed(file, tmp_path, slash):
    """Two slashes and a local path reach a local file here, and a server on Windows."""
    owner, image = file("a/a.obj", "v"), file("b/c/a.png", "x")
    assert find_file(owner, image.as_posix()) == image
    assert find_file(owner, f"/{image.as_posix()}".replace("/", slash)) is None
