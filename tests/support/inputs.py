"""Making files and damaging them, to test what reads them."""

import io
import os
import zipfile

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# FUZZ_EXAMPLES=5000 searches for longer, and in new places each time.
_examples = os.environ.get("FUZZ_EXAMPLES")
fuzz = settings(
    max_examples=int(_examples or 40),
    derandomize=not _examples,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@st.composite
def mutated(draw, content):
    """These bytes, with a few stretches replaced."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        patch = draw(st.sampled_from([b"", b"-", b"9" * 12, b'"', b"\n", b"\\ud83d"]) | st.binary(max_size=3))
        content = content[:at] + patch + content[at + draw(st.integers(0, 4)) :]
    return content


@st.composite
def altered(draw, value):
    """This JSON, with one value somewhere in it replaced or removed."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 5:
        return draw(any_json)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 7)) == 7:
        del copy[key]
    else:
        copy[key] = draw(altered(value[key]))
    return copy
