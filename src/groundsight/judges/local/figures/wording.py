"""The words of a claim that name nothing in a document."""

from groundsight.judges.local.figures.operations import CHANGE_CUES, FALLS, RISES
from groundsight.judges.local.figures.terms import key_set
from groundsight.text.quantities.units import CURRENCY_SIGNS

# What any answer may say in reporting on a document, whatever the document itself says.
REPORTING = (RISES | FALLS | CHANGE_CUES | key_set(" ".join(CURRENCY_SIGNS))) | key_set(
    """chart graph table figure slide page document report receipt image picture paper source bar
    line pie axis data value number amount total share percent rate level trend category group
    item list show shown see give given state say said note mention describe indicate represent
    display depict illustrate present according based compare versus against around roughly
    approximately nearly almost just over under only not no yes all most least very slightly
    little well far highest lowest largest smallest biggest larger smaller bigger greater best
    worst better worse top bottom peak low high large small big next last other same different
    overall average half point time year month period date follow come came make made go went
    gone get got take took stand stood reach remain stay start began begin end include use per
    out after before since until through across among here however though although still even now
    later earlier significant steady steadily sharply gradually major majority main key detail
    per cent million billion thousand hundred name call issue pay cost price buy bought purchase
    bill customer whereas own every full wide order long rest part whole section answer question
    author reader company field vendor merchant store shop like look seem appear rank combined
    together respectively quite fairly rather some any those
    people slice shortest tallest longest"""
)
