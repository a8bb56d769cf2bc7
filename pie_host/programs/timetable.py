"""When a schedule runs next."""

from datetime import datetime, time, timedelta

from pie_host.protocol.schedules import Timetable


def next_run(timetable: Timetable, after: float) -> float:
    """Counted from `after`, so that any number of missed runs is made up once."""
    if timetable.minutes:
        return after + timetable.minutes * 60
    today = datetime.fromtimestamp(after).date()
    days = [today + timedelta(days=ahead) for ahead in range(8)]
    # Naive local times, so that 09:00 stays 09:00 when the clocks change.
    moments = [
        datetime.combine(day, time.fromisoformat(timetable.at)) for day in days if day.weekday() in timetable.days
    ]
    return next(moment.timestamp() for moment in moments if moment.timestamp() > after)
