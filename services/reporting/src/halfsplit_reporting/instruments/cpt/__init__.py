"""The report of the continuous performance task."""

from halfsplit_reporting import tasks

CATALOGUES = (tasks.__name__, __name__)
sections, brief, caveats = tasks.sections, tasks.brief, tasks.caveats
