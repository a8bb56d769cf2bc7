inactive = [
    tab["id"]
    for tab in list_tabs()
    if tab["idle_days"] >= params["days"] and not (tab["pinned"] or tab["active"] or tab["audible"])
]

if inactive:
    close_tabs(inactive)
    print(f"Inactive tabs closed: {len(inactive)}.")
else:
    print("No tab has been unused for that long.")
