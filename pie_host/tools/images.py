"""Which of the images from outside a model can be shown. A provider refuses the whole request over one bad one."""

import base64
import binascii
import re

from pie_host.protocol.errors import PieError
from pie_host.protocol.messages import Image

# By its first bytes, as its name or stated type may be wrong.
MARK = re.compile(rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF.{4}WEBP)", re.DOTALL)
# The strictest provider takes 5 MB of base64.
LARGEST_IMAGE = 5_000_000


def image_in(encoded: str) -> Image | None:
    """None for what is no PNG, JPEG, GIF or WebP."""
    try:
        mark = MARK.match(base64.b64decode(encoded[:16]))
    except binascii.Error:
        return None
    if mark and len(encoded) > LARGEST_IMAGE:
        raise PieError("(This image is over 3.7 MB, too large to show you. Ask for a smaller copy.)")
    return Image(media_type=f"image/{mark.lastgroup}", base64=encoded) if mark else None
