"""The one reader of quantities: amounts, years, dates and times, with their offsets."""

from groundsight.text.quantities.comparing import agrees, same_amount
from groundsight.text.quantities.dates import Date
from groundsight.text.quantities.quantity import Bound, Form, Quantity
from groundsight.text.quantities.reading import directions_in, find_quantities, read_cell
from groundsight.text.quantities.units import stated_scale, stated_unit

__all__ = [
    "Bound",
    "Date",
    "Form",
    "Quantity",
    "agrees",
    "directions_in",
    "find_quantities",
    "read_cell",
    "same_amount",
    "stated_scale",
    "stated_unit",
]
