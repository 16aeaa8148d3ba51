#!/usr/bin/python3
"""Cuts the embedded fonts. Needs Debian's fonts-inter, fonts-jetbrains-mono and python3-fonttools."""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FONTS = Path("/usr/share/fonts")
ASCII = "20-7e,a0,d7"
# Latin with Vietnamese and the usual accents, Greek, Cyrillic, punctuation and the euro.
EUROPEAN = f"{ASCII},a1-17f,1a0-1b0,218-21b,300-30c,323,327-328,386-3ce,400-45f,490-491,1ea0-1ef9,2010-2026,20ac"
FAMILY_NAMES = (1, 4, 6)
COPYRIGHT_AND_LICENCE = (0, 13, 14)

for name, source, characters in [
    ("sans", "opentype/inter/Inter-Regular.otf", EUROPEAN),
    ("heading", "opentype/inter/Inter-SemiBold.otf", ASCII),
    ("mono", "truetype/jetbrains-mono/JetBrainsMono-Regular.ttf", EUROPEAN),
]:
    font = TTFont(FONTS / source, recalcTimestamp=False)
    # No ligatures: a command must show each of its characters.
    options = subset.Options(
        layout_features=["kern", "mark", "mkmk"], hinting=False, name_IDs=FAMILY_NAMES + COPYRIGHT_AND_LICENCE
    )
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(characters))
    cutter.subset(font)
    for record in font["name"].names:
        if record.nameID in FAMILY_NAMES:
            record.string = f"tacit-{name}"
    font["OS/2"].usWeightClass = 400  # Each is a family of its own, chosen by name alone.
    font.save(Path(__file__).with_name(name + Path(source).suffix))
