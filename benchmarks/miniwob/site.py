"""Serves MiniWoB's own pages, seeded, and hears their own rewards."""

import mimetypes
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

from tests.support.web import Hit, Reply, Web

RELEASE = "1.1.0"
PAGES = "miniwob/html"
# The same steps as MiniWoB's own driver. The score board beside the task is no part of it, so it is hidden.
HARNESS = """<style>#reward-display, #click-canvas { display: none }</style><script>
addEventListener("load", () => {
  const { seed, seconds } = core.QueryString;
  const { endEpisode } = core;
  core.endEpisode = (...outcome) => {
    const running = core.EP_TIMER !== null;
    endEpisode(...outcome);
    if (running) fetch(`/reward${location.search}&raw=${WOB_RAW_REWARD_GLOBAL}&reason=${WOB_REWARD_REASON ?? ""}`);
  };
  if (seconds) core.EPISODE_MAX_TIME = seconds * 1000;
  Math.seedrandom(Number(seed));
  core.startEpisodeReal();
});
</script>"""


def fetch_wheel() -> Path:
    folder = user_cache_path("pie-miniwob")
    wheel = folder / f"miniwob-{RELEASE}-py3-none-any.whl"
    if not wheel.exists():
        download = [sys.executable, "-m", "pip", "download", "--no-deps", f"miniwob=={RELEASE}", "--dest", str(folder)]
        subprocess.run(download, check=True)
    return wheel


class Site:
    def __init__(self) -> None:
        self._wheel = zipfile.ZipFile(fetch_wheel())
        self._web = Web()
        self._episodes = 0
        files = [name for name in self._wheel.namelist() if name.startswith(PAGES)]
        for name in files:
            self._web.add(name.removeprefix(PAGES), partial(self._serve, name))
        self._web.add("/reward", "")
        self.tasks = sorted(Path(name).stem for name in files if name.startswith(f"{PAGES}/miniwob/"))

    def episode(self, task: str, seed: int, seconds: int | None) -> str:
        """The address of a new episode. Without `seconds` it has the task's own time limit."""
        self._episodes += 1
        self._web.hits.clear()
        limit = f"&seconds={seconds}" if seconds else ""
        return f"{self._web.origin()}/miniwob/{task}.html?seed={seed}&episode={self._episodes}{limit}"

    def reward(self) -> tuple[float, str] | None:
        """The raw reward of the latest episode and its reason, once it has ended."""
        for hit in self._web.hits:
            if hit.path == "/reward" and hit.query["episode"] == str(self._episodes):
                return float(hit.query["raw"]), hit.query.get("reason", "")
        return None

    def close(self) -> None:
        self._web.close()
        self._wheel.close()

    def _serve(self, name: str, _hit: Hit) -> Reply:
        content = self._wheel.read(name)
        if name.startswith(f"{PAGES}/miniwob/"):
            return Reply(content + HARNESS.encode())
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        return Reply(content, type=kind, headers={"Cache-Control": "max-age=3600"})
