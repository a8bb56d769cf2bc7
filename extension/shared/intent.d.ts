/** What the user opened the panel for. The worker leaves it in session storage, under "intent:<window>". */
type PanelIntent = { startNew?: boolean; selection?: string };
