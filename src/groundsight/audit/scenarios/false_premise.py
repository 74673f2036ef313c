from groundsight.audit.drawing.scenes import absent_thing
from groundsight.audit.scenarios.twins import DrawnTwins


class FalsePremise(DrawnTwins):
    """Asked about a thing that is not in the picture, does it say so?"""

    drawings = (absent_thing,)
