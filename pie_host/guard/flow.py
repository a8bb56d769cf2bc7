"""Flow: what the model writes must not carry one site's content to another unasked."""

from urllib.parse import unquote_plus

from pie_host.guard.addresses import links_in, site_of
from pie_host.guard.hygiene import strings_in
from pie_host.guard.state import GuardState
from pie_host.guard.verdicts import Reason
from pie_host.protocol.base import Json
from pie_host.protocol.browser import Url
from pie_host.protocol.facts import Step
from pie_host.protocol.permissions import Rule

SEARCHES = Rule(kind="search", label="Web searches that Pie words itself")
MOST_SOURCES_NAMED = 3
# These hold one of the page's own values, whatever the model wrote.
CHOICE_ROLES = ("select", "checkbox", "radio", "switch")


def why_flow(step: Step, state: GuardState) -> Reason | None:
    destination = _destination(step)
    if not destination or (step.verb == "search" and SEARCHES.identity in state.rules):
        return None
    sources = sorted(origin for origin in state.seen if site_of(origin) != site_of(destination))
    grants = tuple(f"flow {source} {site_of(destination)}" for source in sources)
    if state.grants.issuperset(grants) or not written_by_model(step, state):
        return None
    named = ", ".join(sources[:MOST_SOURCES_NAMED])
    if len(sources) > MOST_SOURCES_NAMED:
        named += f" (+{len(sources) - MOST_SOURCES_NAMED})"
    if step.verb == "search":
        return Reason("flow", f"Pie wrote this search after reading {named}.", for_task=grants, for_good=SEARCHES)
    return Reason("flow", f"Pie wrote this for {destination} after reading {named}.", for_task=grants)


def written_by_model(step: Step, state: GuardState) -> str:
    """The text or address in this step that neither the user nor a page supplied, if there is any."""
    if step.verb in ("navigate", "fetch"):
        return "" if not step.url or is_verbatim(step, state) else step.url.href
    if step.verb == "key":
        character = step.text.removeprefix("Shift+")
        return character.strip() if len(character) == 1 else ""
    if step.verb not in ("type", "select", "cdp", "search", "other") or state.is_users(step.text):
        return ""
    if step.element and step.element.role in CHOICE_ROLES:
        return ""
    return "" if any(step.text == secret.placeholder for secret in state.secrets) else step.text


def is_verbatim(step: Step, state: GuardState) -> bool:
    if not step.url:
        return False
    spellings = _spellings(step.url)
    front_page = step.url.href == f"{step.url.origin}/" and step.url.origin in state.granted
    return step.verbatim or front_page or any(each in state.links or state.is_users(each) for each in spellings)


def note_writing(arguments: Json, steps: list[Step], state: GuardState) -> None:
    """Whatever the model writes may come back in a result, where it must not pass for a link that it read."""
    texts = strings_in(arguments)
    addresses = (text for text in texts if "." in text or "//" in text)
    own = (text for text in addresses if text not in state.links and not state.is_users(text))
    state.written.update(form.lower() for text in own for form in (text, unquote_plus(text)))
    state.wrote_on_page |= any(bool(written_by_model(step, state)) for step in steps if step.place)


def note_links(text: str, state: GuardState, *, on_page: bool) -> None:
    # A page can join what was typed piece by piece, so after that none of its links count.
    if not (on_page and state.wrote_on_page):
        for link in links_in(text):
            site = site_of("/".join(link.lower().split("/")[:3]))
            if not any(site in written for written in state.written):
                state.links.add(link)


def _spellings(url: Url) -> set[str]:
    return {url.href, url.href.removesuffix("/"), unquote_plus(url.href)}


def _destination(step: Step) -> str | None:
    if step.verb == "search":
        return "search"
    if step.url and step.verb in ("navigate", "fetch", "other"):
        return step.url.origin
    return step.place.origin if step.place else step.allow_label or step.allow_key
