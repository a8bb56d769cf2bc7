import io
import json

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from pie_host.protocol.framing import MAX_FRAME_BYTES, read_frames
from pie_host.transport.native import NativePort


@seed(1)
@settings(max_examples=20, deadline=None)
@given(st.text(min_size=1, max_size=4), st.integers(200_000, 600_000))
def test_no_frame_exceeds_chromes_limit_and_the_chunks_join_up(unit, repeats):
    wire = io.BytesIO()
    NativePort(io.BytesIO(), wire).send({"text": unit * repeats, "ratio": float("nan")})
    frames = list(read_frames(io.BytesIO(wire.getvalue())))
    assert max(map(len, frames)) <= MAX_FRAME_BYTES
    parts = [json.loads(frame) for frame in frames]
    message = json.loads("".join(part["chunk"] for part in parts)) if "chunk" in parts[0] else parts[0]
    assert message == {"text": unit * repeats, "ratio": None}
