"""Which steps commit the user to something."""

import re
import unicodedata

from pie_host.guard.hygiene import visible
from pie_host.protocol.elements import ElementFacts, FormFacts
from pie_host.protocol.facts import Step

VERBS = (
    r"(?:(?:re)?send|pay|buy|purchase|(?:place|confirm|cancel) (?:\w+ )?(?:order|payment|booking)|order now|donate"
    r"|delete|remove|erase|destroy|(?:un)?publish|submit|transfer|unsubscribe|post(?=$| (?:comment|reply|now)))\b"
)
CHINESE_VERBS = "发送|發送|支付|付款|购买|購買|下单|下單|删除|刪除|移除|发布|發布|发表|發表|提交|转账|轉帳|退订"
SAYS_ANYWHERE = re.compile(rf"\b{VERBS}|{CHINESE_VERBS}")
SAYS_FIRST = re.compile(rf"\W*(?:{VERBS}|(?:立即|确认|确定)?(?:{CHINESE_VERBS})(?!记录|历史|时间|日期|方式|者|人))")
CHANGES_THE_VIEW = re.compile(r"\W*(?:remove|submit|delete) (?:\w+ )?(?:filters?|search|sorting)\b|移除筛选")
# A longer link is a headline, such as "Send in the clowns: a history of the circus".
MOST_LINK_WORDS = 4
MOST_LINK_CHARACTERS = 40
BUTTON_ROLES = ("button", "menuitem")
CHOICE_ROLES = ("tab", "checkbox", "radio", "select", "textbox", "searchbox", "combobox", "treeitem")


def why_commit(step: Step) -> str | None:
    if step.verb == "confirm":
        return f'The page asks: "{step.text}"'
    if step.verb == "upload":
        return "It uploads a file."
    if step.verb == "type" and step.text and step.element and step.element.sensitive == "code":
        return "A page may send a code as soon as it is typed."
    if step.verb == "select" and step.element and step.element.role != "select" and opens_with_verb(step.text):
        return f'The control says "{step.text}".'
    if not step.element or not presses(step):
        return None
    form = step.element.submits
    if form and form.method != "dialog" and not _is_search(form, step):
        return "It submits a form."
    if _says_it_commits(step.element):
        return f'The control says "{step.element.name}".'
    if step.place and not step.place.shimmed and not _plainly_reads(step.element):
        return "Pie cannot hold what this page sends, so this may change something."
    return None


def presses(step: Step) -> bool:
    """Whether it clicks its element, or presses a key that does the same."""
    if step.verb != "key":
        return step.verb == "click"
    key = step.text.rsplit("+", 1)[-1].lower()
    on_button = step.element is not None and step.element.role in BUTTON_ROLES
    return key.strip() in ("enter", "return", "numpadenter") or (on_button and key in (" ", "space"))


def _is_search(form: FormFacts, step: Step) -> bool:
    same_origin = form.action and step.place and form.action.origin == step.place.origin
    return bool(form.method == "get" and form.is_search and same_origin and not form.has_password)


def _says_it_commits(element: ElementFacts) -> bool:
    name = _as_read(element.name)
    if element.role in CHOICE_ROLES or CHANGES_THE_VIEW.match(name):
        return False
    if element.role in BUTTON_ROLES:
        return bool(SAYS_ANYWHERE.search(name)) and not (element.submits and name == "submit")
    return opens_with_verb(name)


def _as_read(label: str) -> str:
    return unicodedata.normalize("NFKC", visible(label)).lower()


def opens_with_verb(label: str) -> bool:
    name = _as_read(label)
    return len(name.split()) <= MOST_LINK_WORDS and len(name) <= MOST_LINK_CHARACTERS and bool(SAYS_FIRST.match(name))


def _plainly_reads(element: ElementFacts) -> bool:
    link = element.link
    leads_somewhere = link and link.scheme in ("http", "https") and not link.href.endswith("#")
    return bool(leads_somewhere or element.submits or element.role in ("tab", "searchbox"))
