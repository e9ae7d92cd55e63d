"""Reading pictures, fitting them to cells, and encoding their pixels."""

import base64
import io
import re
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from rung.app.common.errors import RungError
from rung.app.render.markdown import render_markdown
from rung.app.render.palette import DARK, PLAIN
from rung.app.render.pictures import protocols, reading
from rung.app.render.pictures.fitting import Graphics, Patch, fitted
from rung.app.render.pictures.reading import File, read_picture
from rung.app.render.references import media_in
from tests.pictures import BLUE, RED, png

WHITE = (255, 255, 255)
SIXEL = Graphics("sixel", 10, 20)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)


@pytest.fixture
def read(tmp_path):
    def from_file(name, data):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_picture(File.at(tmp_path / name)).image

    return from_file


def colours_of(image):
    return {colour for _, colour in image.getcolors(10**6)}


@pytest.mark.parametrize("ink, paper", [((0, 0, 0), WHITE), (WHITE, (24, 24, 24))])
def test_transparent_parts_contrast_with_the_ink(ink, paper):
    picture = read_picture(png((4, 4), (0, 0, 0, 0), "RGBA", dot=(*ink, 255)))
    assert colours_of(picture.image) == {ink, paper}


def test_deep_grey_is_scaled_and_a_photo_stands_upright():
    assert colours_of(read_picture(png((2, 2), 0x8000, "I;16")).image) == {(128, 128, 128)}
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20)).save(photo := io.BytesIO(), "JPEG", exif=exif)
    assert read_picture(photo.getvalue()).image.size == (20, 40)


def test_too_large_or_broken_is_refused_with_the_reason(read):
    header = b"IHDR" + struct.pack(">IIBBBBB", 50_000, 50_000, 8, 2, 0, 0, 0)
    huge = png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + png()[33:]
    Image.new("RGB", (2, 2)).save(tiff := io.BytesIO(), "TIFF")
    for name, data, reason in [
        ("huge.png", huge, "over 40 million pixels"),
        ("heavy.png", bytes(reading.MAX_BYTES + 1), "over 20 MB"),
        ("cut.png", png()[:60], "damaged"),
        ("posing.png", tiff.getvalue(), "not a picture"),
        ("broken.svg", "<svg", "not an SVG"),
    ]:
        with pytest.raises(RungError, match=reason):
            read(name, data)


def test_an_svg_reads_no_other_file(read, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png())

    def svg(*targets):
        size = 'width="9" height="9" preserveAspectRatio="none"'
        images = "".join(f'<image {size} x:href="{target}"/>' for target in targets)
        return f'<svg xmlns:x="http://www.w3.org/1999/xlink" viewBox="0 0 9 9">{images}</svg>'

    def embedded(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    inner = embedded("svg+xml", svg(secret).encode())
    outside = svg(secret, secret.as_uri(), f"#/../../../../../../..{secret}", inner)
    assert colours_of(read("outside.svg", outside)) == {WHITE}
    assert BLUE in colours_of(read("inside.svg", svg(embedded("png", png(colour=BLUE)))))
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{secret.as_uri()}">]><svg><text>&e;</text></svg>'
    with pytest.raises(RungError, match="not an SVG"):
        read("entity.svg", entity)


def test_an_svg_that_takes_too_long_is_given_up(read, monkeypatch):
    monkeypatch.setattr(reading, "SVG_SECONDS", 0)
    with pytest.raises(RungError, match="takes over"):
        read("slow.svg", '<svg viewBox="0 0 9 9"/>')


@seeded
@given(
    st.tuples(st.integers(1, 900), st.integers(1, 900)),
    st.integers(1, 60),
    st.integers(1, 20),
    st.sampled_from([Graphics(), SIXEL]),
    st.booleans(),
)
def test_a_picture_keeps_within_its_cells(size, columns, rows, graphics, fill):
    lines, patch = fitted(png(size), columns, rows, graphics, "black", fill)
    assert 1 <= len(lines) == patch.rows <= rows
    assert {line.cell_len for line in lines} == {patch.columns} and patch.columns <= columns


def from_sixel(text):
    """Each pixel's register, or -1 where nothing is drawn."""
    width, height, data = re.fullmatch(r'\x1bP0;1;0q"1;1;(\d+);(\d+)(.*)\x1b\\', text).groups()
    pixels, x, top, colour = np.full((int(height), int(width)), -1), 0, 0, None
    for register, move, count, dots in re.findall(r"#([\d;]+)|([-$])|(?:!(\d+))?([?-~])", data):
        if register:
            colour = int(register.split(";")[0])
        elif move:
            x, top = 0, top + 6 * (move == "-")
        else:
            for bit in range(6):
                if (ord(dots) - 63) >> bit & 1:
                    pixels[top + bit, x : x + int(count or 1)] = colour
            x += int(count or 1)
    return pixels


@seeded
@given(st.integers(0, 999), st.integers(1, 30), st.integers(1, 60), st.sampled_from([1, 3, 256]))
def test_sixel_gives_back_the_pixels_that_are_shown(seed, height, width, colours):
    rng = np.random.default_rng(seed)
    pixels = rng.integers(0, colours, (height, width)).astype(np.uint8)
    shown = (rng.random((height, 1)) < rng.random()) & (rng.random(width) < 0.9)
    shown[-1, -1] = True
    encoded = protocols.sixel(pixels, shown, [0] * 768)
    assert (from_sixel(encoded) == np.where(shown, pixels.astype(int), -1)).all()


def test_a_wide_sixel_comes_in_tiles():
    patch = Patch(Image.new("RGB", (1500, 40), RED), SIXEL)
    tiles = protocols.sixel_tiles(patch, protocols.whole(patch)[1:])
    assert [(x, y, from_sixel(tile).shape) for x, y, tile in tiles] == [
        (0, 1, (20, 1000)),
        (100, 1, (20, 500)),
    ]
    assert "#0;2;100;0;0" in tiles[0][2]


def test_kitty_gets_the_same_pixels_in_short_pieces():
    noise = np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8)
    sent = protocols.kitty_pixels(Patch(Image.fromarray(noise), SIXEL))
    more, pieces = zip(*re.findall(r"q=2,m=(\d);([^\x1b]{1,4096})\x1b", sent), strict=True)
    assert "".join(more) == "1" * (len(more) - 1) + "0" and len(more) > 1
    assert (np.asarray(Image.open(io.BytesIO(base64.b64decode("".join(pieces))))) == noise).all()


@pytest.mark.parametrize(
    "form", ["*a {} b*", "# {}", "> - {}", "[{}](x.md)", "| h |\n|---|\n| {} |", "{}\n: d"]
)
def test_a_picture_takes_the_place_of_its_name_in_any_block(form):
    palette = DARK._replace(
        draw_picture=lambda _, width, size: fitted(png(), width, 4, Graphics(), "black").lines
    )
    text = form.format("![Peru](lima.png)")
    shown = "\n".join(line.plain for line in render_markdown(text, 40, palette))
    assert shown.count("▀" * 16) == 4 and "Peru" not in shown and "lima" not in shown
    assert any("[image: Peru]" in line.plain for line in render_markdown(text, 40, PLAIN))


def test_sounds_are_found_as_older_imports_wrote_them():
    text = r"![](a.mp3) (sound: data/b\_c.ogg) `(sound: data/d.mp3)` (sound: data/e.exe)"
    found = media_in([text, "![](https://example.org/f.mp3)"])
    assert [link.target for link in found] == ["a.mp3", "data/b_c.ogg"]
