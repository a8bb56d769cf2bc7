"""The tabs that pile up in a month: some opened twice, and some that differ only after the question mark."""

SITES = {
    "news.test": "Election night: district {n} declares",
    "recipes.test": "Lentil soup number {n}",
    "docs.test": "asyncio, chapter {n}",
    "tracker.test": "Bug {n}: crash on save",
    "travel.test": "Hotel {n} in Lisbon",
}


def crowd(web):
    """150 addresses, of which 120 differ."""
    urls = [
        web.add(f"/{site}/{n}", f"<title>{title.format(n=n)}</title><p>Story {n}", site)
        for n in range(20)
        for site, title in SITES.items()
    ]
    watch = web.add("/watch", "<title>Video</title><p>Now playing", "video.test")
    urls += [f"{watch}?v={n}" for n in range(20)]
    return urls + urls[::4]
