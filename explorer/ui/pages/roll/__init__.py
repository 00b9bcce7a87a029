"""The Roll page."""

from explorer.ui.page import Page
from explorer.ui.pages.roll.form import FORM, show_form
from explorer.ui.pages.roll.marks import RollMarks
from explorer.ui.pages.roll.pictures import TABS

PAGE = Page("small_image_roll", show_form, TABS, RollMarks, FORM)
