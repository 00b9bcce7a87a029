"""The Roll page."""

from explorer.ui.page import Page
from explorer.ui.pages.roll.form import show_form
from explorer.ui.pages.roll.pictures import TABS

PAGE = Page("small_image_roll", show_form, TABS)
