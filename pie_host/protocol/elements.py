"""Elements, and finding them in one frame."""

from typing import Literal

from pie_host.protocol.base import PageRequest, Wire
from pie_host.protocol.browser import Url

Secrecy = Literal["password", "payment", "code", "email"]
Purpose = Literal["click", "type", "select", "fill", "any"]


class FieldValue(Wire):
    ref: str
    label: str
    # Masked in the page when the field is a password, a card or a code.
    value: str


class FormFacts(Wire):
    method: str
    action: Url | None
    is_search: bool
    has_password: bool
    fields: list[FieldValue]
    # A digest of its hidden fields, which an approval is bound to as well.
    hidden: str = ""


class ElementFacts(Wire):
    """An element as it is now. The guard reads these, and an approval is bound to them."""

    ref: str
    role: str
    name: str
    # Its row or section, which tells repeated controls apart.
    context: str = ""
    sensitive: Secrecy | None = None
    link: Url | None = None
    # The form that clicking it, or pressing Enter in it, would submit.
    submits: FormFacts | None = None


class Matches(Wire):
    # 0 is an exact label. Higher is looser.
    rank: int
    elements: list[ElementFacts]
    total: int
    title: str
    shimmed: bool
    # Keys of the visible frames inside this one.
    frames: list[str]


class FindElements(PageRequest[Matches]):
    # A ref, a label, or "" for the focused element.
    target: str
    purpose: Purpose
    # Look in this element's form first.
    near: str | None = None
