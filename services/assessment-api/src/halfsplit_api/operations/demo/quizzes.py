"""A quiz with a passage, matching, ordering and gaps, which the starter bank has none of."""

from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import importing, publishing
from halfsplit_api.catalogue.banks.schemas import NewBankFile

_MOODLE_XML = rb"""<quiz>
<question type="matching">
  <questiontext><text>Match each instrument with what it measures.</text></questiontext>
  <subquestion><text>Thermometer</text><answer><text>Temperature</text></answer></subquestion>
  <subquestion><text>Barometer</text><answer><text>Air pressure</text></answer></subquestion>
  <subquestion><text>Anemometer</text><answer><text>Wind speed</text></answer></subquestion>
</question>
<question type="ordering">
  <questiontext><text>Put these lengths in order, shortest first.</text></questiontext>
  <answer fraction="1"><text>8 mm</text></answer>
  <answer fraction="2"><text>3 cm</text></answer>
  <answer fraction="3"><text>0.2 m</text></answer>
</question>
<question type="description">
  <questiontext format="html"><text><![CDATA[
    <p>A class kept a <b>rain gauge</b> in the yard, and emptied it each evening.</p>
    <table><tr><th>Day<th>Rain (mm)<tr><td>Monday<td>6<tr><td>Tuesday<td>2</table>
  ]]></text></questiontext>
</question>
<question type="cloze">
  <questiontext><text>It rained more on {1:MULTICHOICE:=Monday~Tuesday}, and the two days had
  {1:NUMERICAL:=8} mm in all.</text></questiontext>
</question>
<question type="multichoice">
  <questiontext><text>What share of that rain fell on Tuesday?</text></questiontext>
  <answer fraction="100"><text>\(\frac{1}{4}\)</text></answer>
  <answer fraction="0"><text>\(\frac{1}{3}\)</text></answer>
  <answer fraction="0"><text>\(\frac{3}{4}\)</text></answer>
</question>
</quiz>"""


async def add_sample_quiz(context: Context, teacher: Staff) -> UUID:
    """Returns its bank's id."""
    wanted = NewBankFile(title="Measuring (a model-written example)")
    bank = (await importing.commit_new(context, teacher, _MOODLE_XML, wanted)).bank
    await publishing.publish(context, teacher, bank.id)
    return bank.id
