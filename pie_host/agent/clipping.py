"""Shortening text without cutting through the tags that mark it as untrusted."""

import re

from pie_host.llm.tokens import estimate

UNTRUSTED = re.compile(r"(<untrusted_[^>\n]*>)(.*?)(</untrusted_[^>\n]*>)", re.DOTALL)
LEFT_OUT = "\n[The rest was left out, to fit the model's window.]\n"


def clip(text: str, tokens: int) -> str:
    """For text that holds no tags."""
    size = estimate(text)
    return text if size <= tokens else text[: len(text) * max(0, tokens - estimate(LEFT_OUT)) // size] + LEFT_OUT


def own_words(text: str) -> str:
    """What the user and Pie wrote, without what pages and files did."""
    return UNTRUSTED.sub("[left out]", text).strip()


def clip_untrusted(texts: list[str], tokens: int) -> list[str]:
    """Fit `texts` into `tokens` by shortening their longest untrusted parts. Other words are never cut."""
    sizes = sorted(estimate(block[2]) for text in texts for block in UNTRUSTED.finditer(text))
    room = tokens - (sum(map(estimate, texts)) - sum(sizes))
    while sizes and sizes[0] * len(sizes) <= room:
        room -= sizes.pop(0)
    if not sizes:
        return texts
    share = room // len(sizes)
    return [UNTRUSTED.sub(lambda block: block[1] + clip(block[2], share) + block[3], text) for text in texts]
