"""The report of the SUS."""

from halfsplit_reporting import opinions

CATALOGUES = (opinions.__name__, __name__)

sections = opinions.sections
