from groundsight.audit.drawing.scenes import order_of_pictures
from groundsight.audit.scenarios.twins import DrawnTwins


class PictureOrder(DrawnTwins):
    """Given three pictures, does it know which one came where?"""

    drawings = (order_of_pictures,)
