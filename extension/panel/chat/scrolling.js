// Keeps the end of a conversation in view, until the user scrolls away from it.

import { t } from "../i18n.js";
import { iconButton } from "../ui.js";

const NEAR_PX = 24;

export class Follower {
  button = iconButton("down", t("Scroll to the end"), () => this.toEnd());
  #following = true;
  #lastTop = 0;
  #scroller;

  /** @param {HTMLElement} scroller @param {HTMLElement} content */
  constructor(scroller, content) {
    this.#scroller = scroller;
    this.button.classList.add("to-end");
    this.button.hidden = true;
    scroller.addEventListener("scroll", () => this.#scrolled());
    const observer = new ResizeObserver(() => (this.#following ? this.toEnd() : this.#scrolled()));
    observer.observe(content);
    observer.observe(scroller);
  }

  toEnd() {
    this.#following = true;
    this.#scroller.scrollTop = this.#scroller.scrollHeight;
    this.#lastTop = this.#scroller.scrollTop;
    this.button.hidden = true;
  }

  /** A card taller than the panel is read from its top. @param {Element} element */
  toStartOf(element) {
    element.scrollIntoView({ block: "start" });
    this.#following = false;
    this.#scrolled();
  }

  /** @param {() => void} addAbove */
  keepingPlace(addAbove) {
    const fromEnd = this.#scroller.scrollHeight - this.#scroller.scrollTop;
    addAbove();
    this.#scroller.scrollTop = this.#scroller.scrollHeight - fromEnd;
  }

  #scrolled() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    // Content that grew leaves the end behind too, but only the user scrolls up.
    if (scrollHeight - scrollTop - clientHeight < NEAR_PX) this.#following = true;
    else if (scrollTop < this.#lastTop) this.#following = false;
    this.#lastTop = scrollTop;
    this.button.hidden = this.#following;
  }
}
